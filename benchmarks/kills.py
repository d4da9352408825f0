"""Kills `mailsort apply` and `mailsort undo` with SIGKILL, and checks every message after each kill.

    python benchmarks/kills.py [KILLS]

Half the kills come at a random time in the life of the command. The others come a random moment after
it has begun to move mail, as that is a small part of its life. Every other Maildir has Dovecot keywords.
"""

import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from mailsort.mailbox.opening import open_mailbox
from mailsort.maildir.dovecot import read_keywords
from mailsort.maildir.files import list_mail
from mailsort.moving.plan import Destination, Plan, PlannedMessage, save_plan
from mailsort.reading.identity import content_key

FOLDERS = 5


@dataclass
class Tally:
    kills: int = 0
    with_mail_half_moved: int = 0


class Trial:
    """A Maildir, a plan for all its mail, and what that mail must look like whatever happens."""

    def __init__(self, home: Path, messages: int, *, dovecot: bool) -> None:
        self.root, self.plan = home / "Mail", home / "plan.json"
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        self.environment |= {"HOME": str(home), "MAILDIR": str(self.root)}
        for part in ("tmp", "new", "cur", ".Sent/cur"):
            (self.root / part).mkdir(parents=True)
        if dovecot:
            (self.root / "dovecot-keywords").write_text("0 Work\n1 Later\n")
        for number in range(messages):
            flags = ("S", "RS", "Sb" if dovecot else "")[number % 3]
            name = f"cur/1.{number}.trial:2,{flags}" if number % 7 else f"new/1.{number}.trial"
            (self.root / name).write_bytes(b"Subject: %d\n\nText\n" % number)
        planned = [PlannedMessage(file, content_key(file.path)) for file in list_mail(self.root)]
        destinations = [Destination(f"INBOX/Part {part}", planned[part::FOLDERS]) for part in range(FOLDERS)]
        save_plan(Plan("INBOX", destinations), open_mailbox(self.root).tree, self.plan)
        self.messages, self.original = messages, self.mail()

    def mail(self) -> Counter[tuple[object, ...]]:
        found: Counter[tuple[object, ...]] = Counter()
        for folder in [self.root, *self.root.glob(".*")]:
            keywords = read_keywords(folder)
            for file in list_mail(folder):
                flags = frozenset(keywords.get(letter, letter) for letter in file.flags)
                found[Path(file.path).read_bytes(), file.side, flags, file.mtime_ns] += 1
        return found

    def check(self) -> int:
        """How many messages are in the inbox."""
        if self.mail() != self.original:
            raise AssertionError(f"Mail in {self.root} is lost, duplicated or changed.")
        return len(list_mail(self.root))

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        command, quiet = [sys.executable, "-m", "mailsort", *arguments], subprocess.DEVNULL
        return subprocess.Popen(
            command, env=self.environment, stdin=quiet, stdout=quiet, stderr=subprocess.PIPE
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
        before = (self.root / "cur").stat().st_mtime_ns
        with self.start(*arguments) as process:
            while once_moving and process.poll() is None and (self.root / "cur").stat().st_mtime_ns == before:
                time.sleep(0.001)
            time.sleep(delay)
            process.kill()
        return process.returncode == -signal.SIGKILL

    def expect_in_inbox(self, count: int) -> None:
        if (found := self.check()) != count:
            raise AssertionError(f"The inbox of {self.root} has {found} messages instead of {count}.")


def survive_kills(directory: Path, kills: int, messages: int) -> Tally:
    chooser, tally = random.Random(0), Tally()
    trials = [Trial(directory / name, messages, dovecot=name == "dovecot") for name in ("plain", "dovecot")]
    lifetime = trials[0].run("apply", str(trials[0].plan))
    trials[0].run("undo", "--yes")

    def kill(trial: Trial, *arguments: str) -> int:
        once_moving = chooser.random() < 0.5
        delay = chooser.uniform(0, lifetime / 8 if once_moving else lifetime)
        killed = tally.kills < kills and trial.kill(delay, *arguments, once_moving=once_moving)
        in_inbox = trial.check()
        tally.kills += killed
        tally.with_mail_half_moved += killed and 0 < in_inbox < messages
        return in_inbox

    while tally.kills < kills:
        trials.reverse()
        trial = trials[0]
        if kill(trial, "apply", str(trial.plan)) < messages and chooser.random() < 0.5:
            trial.run("apply")
            trial.expect_in_inbox(0)
        kill(trial, "undo", "--yes")
        trial.run("undo", "--yes")
        trial.expect_in_inbox(messages)
    return tally


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        result = survive_kills(Path(scratch).resolve(), int(sys.argv[1]) if sys.argv[1:] else 200, 5000)
    print(f"{result.kills} kills, {result.with_mail_half_moved} with mail half moved: none lost or doubled.")
