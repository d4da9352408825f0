"""Whether a watcher is at work on a Maildir. It holds a lock, which not even a kill leaves behind."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import Mailbox

# Whoever asks for the state holds the lock for an instant.
_ATTEMPTS = 20
_POLL_SECONDS = 0.05


class WatcherState(msgspec.Struct, frozen=True):
    pid: int
    since: float
    dry_run: bool


def watcher_state(mailbox: Mailbox) -> WatcherState | None:
    """None if no watcher is running."""
    with suppress(FileNotFoundError, NotADirectoryError), _lock_file(mailbox).open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            with suppress(msgspec.DecodeError):  # It is only just starting.
                return msgspec.json.decode(file.read(), type=WatcherState)
    return None


@contextmanager
def as_only_watcher(mailbox: Mailbox, *, dry_run: bool) -> Iterator[None]:
    path = _lock_file(mailbox)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with path.open("ab", buffering=0) as file:
        for _ in range(_ATTEMPTS):
            with suppress(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            time.sleep(_POLL_SECONDS)
        else:
            other = watcher_state(mailbox)
            raise MailsortError(
                f"Another watcher{f' (process {other.pid})' if other else ''} is at work on {mailbox.root}.",
                "One is enough. Stop it first if you want to start afresh.",
            )
        file.truncate(0)
        file.write(msgspec.json.encode(WatcherState(os.getpid(), time.time(), dry_run)))
        try:
            yield
        finally:
            file.truncate(0)


def _lock_file(mailbox: Mailbox) -> Path:
    return mailbox.state_path.with_name("watcher.lock")
