"""Kills `mailsort apply` and `mailsort undo` with SIGKILL, and checks every message after each kill.

    python benchmarks/kills.py [KILLS] [--server]

Half the kills come at a random time in the life of the command. The others come a random moment after
it has begun to move mail, as that is a small part of its life.

Every other Maildir has Dovecot keywords. With --server, a Dovecot on loopback moves the mail instead, over
TLS and every other time without MOVE, and a kill ends the mbsync that mailsort is running too.
"""

import argparse
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mailsort.mailbox.opening import open_mailbox
from mailsort.maildir.dovecot import read_keywords
from mailsort.maildir.files import list_mail
from mailsort.maildir.layouts import walk_folders
from mailsort.moving.plan import Destination, Plan, PlannedMessage, save_plan
from mailsort.reading.identity import content_key

# The tests import this file as part of a package.
sys.path.insert(0, str(Path(__file__).parent.parent))
from benchmarks.loopback import WITHOUT_MOVE, Dovecot, SyncedAccount, running_dovecot

FOLDERS = 5
Mail = Counter[tuple[object, ...]]


@dataclass
class Tally:
    kills: int = 0
    with_mail_half_moved: int = 0


class Trial(ABC):
    """A Maildir, a plan for all its mail, and what that mail must look like whatever happens."""

    inbox: Path
    watched: Path
    """A directory that changes when mail begins to move, in either direction."""

    def __init__(self, home: Path, messages: int) -> None:
        self.root, self.plan, self.messages = home / "Mail", home / "plan.json", messages
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        self.environment |= {"HOME": str(home), "MAILDIR": str(self.root)}

    @abstractmethod
    def check(self, *, finished: bool) -> int:
        """How many messages are in the inbox."""

    def write_plan(self) -> None:
        planned = [PlannedMessage(file, content_key(file.path)) for file in list_mail(self.inbox)]
        destinations = [Destination(f"INBOX/Part {part}", planned[part::FOLDERS]) for part in range(FOLDERS)]
        save_plan(Plan("INBOX", destinations), open_mailbox(self.root).tree, self.plan)

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        command, quiet = [sys.executable, "-m", "mailsort", *arguments], subprocess.DEVNULL
        return subprocess.Popen(
            command, env=self.environment, stdin=quiet, stdout=quiet, stderr=subprocess.PIPE, process_group=0
        )

    def run(self, *arguments: str) -> float:
        """The seconds that it took."""
        started, process = time.monotonic(), self.start(*arguments)
        errors = process.communicate()[1]
        if process.returncode and b"nothing to undo" not in errors:
            raise AssertionError(errors.decode())
        return time.monotonic() - started

    def kill(self, delay: float, *arguments: str, once_moving: bool) -> bool:
        """Whether the command was still running."""
        before = self.watched.stat().st_mtime_ns
        with self.start(*arguments) as process:
            while once_moving and process.poll() is None and self.watched.stat().st_mtime_ns == before:
                time.sleep(0.001)
            time.sleep(delay)
            if process.poll() is None:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        return process.returncode == -signal.SIGKILL

    def expect_in_inbox(self, count: int) -> None:
        if (found := self.check(finished=True)) != count:
            raise AssertionError(f"The inbox of {self.root} has {found} messages instead of {count}.")


class LocalTrial(Trial):
    def __init__(self, home: Path, messages: int, *, dovecot: bool) -> None:
        super().__init__(home, messages)
        self.inbox, self.watched = self.root, self.root / "cur"
        for part in ("tmp", "new", "cur", ".Sent/cur"):
            (self.root / part).mkdir(parents=True)
        if dovecot:
            (self.root / "dovecot-keywords").write_text("0 Work\n1 Later\n")
        for number in range(messages):
            flags = ("S", "RS", "Sb" if dovecot else "")[number % 3]
            name = f"cur/1.{number}.trial:2,{flags}" if number % 7 else f"new/1.{number}.trial"
            (self.root / name).write_bytes(b"Subject: %d\n\nText\n" % number)
        self.original = self.mail()

    def mail(self) -> Mail:
        found: Mail = Counter()
        for folder in [self.root, *self.root.glob(".*")]:
            keywords = read_keywords(folder)
            for file in list_mail(folder):
                flags = frozenset(keywords.get(letter, letter) for letter in file.flags)
                found[Path(file.path).read_bytes(), file.side, flags, file.mtime_ns] += 1
        return found

    def check(self, *, finished: bool) -> int:
        if self.mail() != self.original:
            raise AssertionError(f"Mail in {self.root} is lost, duplicated or changed.")
        return len(list_mail(self.root))


class ServerTrial(Trial):
    def __init__(self, home: Path, messages: int, dovecot: Dovecot) -> None:
        super().__init__(home, messages)
        self.account = SyncedAccount(dovecot, home)
        self.inbox, self.watched = self.root / "INBOX", self.account.maildir / "cur"
        for number in range(messages):
            # Every seventh has no Message-ID, and so nothing but its content to be known by.
            header = b"Message-ID: <%d@trial>\n" % number if number % 7 else b""
            self.account.append(b"Subject: %d\n%b\nText\n" % (number, header), flags=self._flags(number))
        self.account.sync()
        self.account.connect()
        self.original = sum(self.mail().values(), Counter())

    @staticmethod
    def _flags(number: int) -> str:
        return (r"\Seen", r"\Answered \Seen", "Later")[number % 3]

    def mail(self) -> dict[str, Mail]:
        """The subject, flags and arrival date of each folder's messages, over IMAP."""
        found: dict[str, Mail] = {}
        with self.account.sign_in() as imap:
            for folder in [line.decode().split(' "." ')[1] for line in imap.list()[1]]:
                found[folder] = Counter()
                if int(imap.select(folder, readonly=True)[1][0] or 0):
                    parts = imap.fetch("1:*", "(FLAGS INTERNALDATE BODY.PEEK[HEADER.FIELDS (SUBJECT)])")[1]
                    for facts, subject in (part for part in parts if isinstance(part, tuple)):
                        flags, arrived = re.findall(rb'FLAGS \((.*?)\) INTERNALDATE "(.*?)"', facts)[0]
                        found[folder][subject, frozenset(flags.split()) - {rb"\Recent"}, arrived] += 1
        return found

    def check(self, *, finished: bool) -> int:
        """Until the run is `finished`, a server without MOVE may have a message in two folders."""
        # The server may still be at work on the last command of a killed client.
        for _ in range(5):
            folders = self.mail()
            everything = sum(folders.values(), Counter())
            if everything == self.original or not (finished or self.original.keys() - everything.keys()):
                break
        else:
            lost, extra = list(self.original - everything), list(everything - self.original)
            raise AssertionError(
                f"The server lacks {len(lost)}: {lost[:3]}; and has {len(extra)} more: {extra[:3]}"
            )
        if finished and not self._mirrors(folders):
            # A kill may have come between the last move and its sync.
            self.account.sync()
            if not self._mirrors(folders) or self.mail() != folders:
                raise AssertionError(f"{self.root} does not mirror the server.")
        return len(folders["INBOX"])

    def _mirrors(self, folders: dict[str, Mail]) -> bool:
        here = (len(list_mail(folder)) for folder in walk_folders(self.root))
        return sorted(filter(None, here)) == sorted(filter(None, map(len, folders.values())))


def survive_kills(trials: Sequence[Trial], kills: int) -> Tally:
    chooser, tally = random.Random(0), Tally()
    trials[0].write_plan()
    lifetime = trials[0].run("apply", str(trials[0].plan))
    trials[0].run("undo", "--yes")

    def kill(trial: Trial, *arguments: str) -> int:
        once_moving = chooser.random() < 0.5
        moving = 0.1 if isinstance(trial, ServerTrial) else lifetime / 8
        delay = chooser.uniform(0, moving if once_moving else lifetime)
        killed = tally.kills < kills and trial.kill(delay, *arguments, once_moving=once_moving)
        in_inbox = trial.check(finished=False)
        tally.kills += killed
        tally.with_mail_half_moved += killed and 0 < in_inbox < trial.messages
        return in_inbox

    while tally.kills < kills:
        for trial in trials:
            trial.write_plan()
            if kill(trial, "apply", str(trial.plan)) < trial.messages and chooser.random() < 0.5:
                trial.run("apply")
                trial.expect_in_inbox(0)
            kill(trial, "undo", "--yes")
            trial.run("undo", "--yes")
            trial.expect_in_inbox(trial.messages)
    return tally


def kill_locally(directory: Path, kills: int, messages: int) -> Tally:
    names = ("plain", "dovecot")
    return survive_kills(
        [LocalTrial(directory / name, messages, dovecot=name == "dovecot") for name in names], kills
    )


def kill_on_servers(directory: Path, kills: int, messages: int, servers: Sequence[Dovecot]) -> Tally:
    trials = [ServerTrial(directory / str(server.port), messages, server) for server in servers]
    try:
        return survive_kills(trials, kills)
    finally:
        for trial in trials:
            trial.account.imap.logout()


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("kills", type=int, nargs="?", default=200)
    parser.add_argument("--server", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.server:
            with running_dovecot() as one, running_dovecot(settings=WITHOUT_MOVE) as other:
                result = kill_on_servers(Path(scratch).resolve(), options.kills, 300, [one, other])
        else:
            result = kill_locally(Path(scratch).resolve(), options.kills, 5000)
    print(f"{result.kills} kills, {result.with_mail_half_moved} with mail half moved: none lost or doubled.")
