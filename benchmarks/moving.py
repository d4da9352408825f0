"""Times `mailsort apply` and `mailsort undo` against a bare loop of renames, all as whole processes.

    python benchmarks/moving.py [MESSAGES [FOLDERS]] [--server]

It also times the commands that must start quickly, against an interpreter that does nothing.

With --server, a Dovecot on loopback moves the mail over TLS, and the baseline is bare batched UID MOVE
commands. Both are timed within this process, from signing in to signing out.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from loopback import running_dovecot
from moving_on_server import compare_on_server

from mailsort.mailbox.opening import open_mailbox
from mailsort.maildir.files import list_mail
from mailsort.moving.plan import Destination, Plan, PlannedMessage, save_plan
from mailsort.reading.identity import content_key

BARE_OUT = """
import os, sys
folders = int(sys.argv[1])
for number in range(folders):
    os.makedirs(f"bare/{number}")
for number, name in enumerate(os.listdir("Mail/INBOX/cur")):
    os.rename(f"Mail/INBOX/cur/{name}", f"bare/{number % folders}/{name}")
"""
BARE_BACK = """
import argparse
import os
for folder in os.listdir("bare"):
    for name in os.listdir(f"bare/{folder}"):
        os.rename(f"bare/{folder}/{name}", f"Mail/INBOX/cur/{name}")
"""


def seconds(*arguments: str) -> tuple[float, float]:
    """The wall and CPU time of one Python process."""
    started, before = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *arguments], stdin=subprocess.DEVNULL, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.monotonic() - started, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def prepare(inbox: Path, messages: int, folders: int) -> None:
    for part in ("tmp", "new", "cur"):
        (inbox / part).mkdir(parents=True)
    for number in range(messages):
        (inbox / f"cur/1700000000.M{number}P4242.host:2,S").write_bytes(b"Subject: %d\n\nText\n" % number)
    planned = [
        PlannedMessage(file, content_key(file.path), "Re: a subject of an ordinary length", "Ada Fenwick")
        for file in list_mail(inbox)
    ]
    destinations = [Destination(f"INBOX/Part {part}", planned[part::folders]) for part in range(folders)]
    save_plan(Plan("INBOX", destinations), open_mailbox().tree, Path("plan.json"))
    os.sync()


def compare(inbox: Path, messages: int, folders: int) -> None:
    def move(bare: tuple[float, float], left: int, *arguments: str) -> None:
        wall, cpu = seconds("-m", "mailsort", *arguments, "--yes")
        if len(list_mail(inbox)) != left:
            sys.exit(f"{arguments[0]} did not move every message.")
        print(
            f"{arguments[0]}: {wall:.2f} s, {wall / bare[0]:.1f}x bare; CPU {cpu:.2f} s, {cpu / bare[1]:.1f}x"
        )

    out, back = seconds("-c", BARE_OUT, str(folders)), seconds("-c", BARE_BACK)
    move(out, 0, "apply", "plan.json")
    idle = min(seconds("-c", "pass") for _ in range(5))
    for command in ("--help", "status", "history"):
        wall, cpu = min(seconds("-m", "mailsort", command) for _ in range(5))
        print(f"{command}: {wall - idle[0]:.2f} s over an idle Python; CPU {cpu - idle[1]:.2f} s")
    move(back, messages, "undo")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("messages", type=int, nargs="?")
    parser.add_argument("folders", type=int, nargs="?", default=20)
    parser.add_argument("--server", action="store_true")
    options = parser.parse_args()
    sizes = options.messages or (10_000 if options.server else 100_000), options.folders
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in [name for name in os.environ if name.startswith("XDG_") or name == "MAILDIR"]:
            del os.environ[name]
        os.environ["HOME"] = scratch
        if options.server:
            with running_dovecot() as dovecot:
                compare_on_server(dovecot, Path(scratch).resolve(), *sizes)
        else:
            prepare(Path("Mail/INBOX").resolve(), *sizes)
            compare(Path("Mail/INBOX").resolve(), *sizes)
