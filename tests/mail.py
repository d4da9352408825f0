"""Helpers for every test: make a Maildir, put mail in it, look at it and run the command."""

import itertools
import os
import subprocess
import sys
from email.message import EmailMessage
from pathlib import Path

LONG_AGO = 1_000_000_000
_numbers = itertools.count(1)
message_numbers = itertools.count(1)


def make_folder(path):
    for part in ("tmp", "new", "cur"):
        (path / part).mkdir(parents=True, exist_ok=True)
    return path


def make_maildir(root, *folders):
    """A tree with INBOX and `folders`, each given as its path below `root`."""
    for folder in ("INBOX", *folders):
        make_folder(root / folder)
    return root


def compose(subject="Hello", body="Some words.", sender="ada@example.org", **headers):
    """A message as bytes, unlike any other. `list_id="x"` sets the header List-Id."""
    message = EmailMessage()
    defaults = {
        "from": sender,
        "to": "me@example.org",
        "subject": subject,
        "date": "Sun, 09 Sep 2001 01:46:40 +0000",
        "message_id": f"<{next(message_numbers)}@example.org>",
    }
    for name, value in (defaults | headers).items():
        if value is not None:
            message[name.replace("_", "-").title()] = value
    message.set_content(body)
    return message.as_bytes()


def deliver(folder, content=None, *, flags="S", new=False, name=None, mtime=None):
    """Adds a message through `tmp` and returns its path. It is old and read unless it is `new`."""
    unique = f"{LONG_AGO}.R{next(_numbers)}P{os.getpid()}.test"
    path = folder / ("new" if new else "cur") / (name or (unique if new else f"{unique}:2,{flags}"))
    draft = folder / "tmp" / unique
    draft.write_bytes(compose() if content is None else content)
    if mtime or not new:
        os.utime(draft, (mtime or LONG_AGO,) * 2)
    return draft.rename(path)


def mail_files(root):
    return sorted(
        Path(directory, name)
        for directory, _, names in os.walk(root)
        if os.path.basename(directory) in ("new", "cur")
        for name in names
    )


def snapshot(root):
    """For each message's bytes: its directory below `root`, side, flags and mtime. Copies are an error."""
    found = {}
    for path in mail_files(root):
        content = path.read_bytes()
        assert content not in found, f"{path} is a duplicate"
        folder = str(path.parent.parent.relative_to(root))
        found[content] = (folder, path.parent.name, path.name.partition(":2,")[2], path.stat().st_mtime_ns)
    return found


def counts(root):
    """How many messages each directory below `root` holds, leaving out the empty ones."""
    folders = [str(path.parent.parent.relative_to(root)) for path in mail_files(root)]
    return {folder: folders.count(folder) for folder in set(folders)}


def run(*arguments, maildir=None, check=True, **options):
    """Runs the real command without a terminal."""
    command = [sys.executable, "-m", "mailsort", *map(str, arguments)]
    environment = os.environ | ({"MAILDIR": str(maildir)} if maildir else {})
    done = subprocess.run(
        command,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert not check or done.returncode == 0, done.stderr
    return done
