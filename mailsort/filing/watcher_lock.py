"""Whether a watcher is at work on a Maildir. It holds a lock, which not even a kill leaves behind."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import Mailbox
from mailsort.store.locking import LockedError, locked

# `watcher_state` holds the lock for an instant, which a starting watcher must wait out.
_PROBE_SECONDS = 1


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
    """Holds the watcher's lock, or raises if another watcher does."""
    path = _lock_file(mailbox)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            file = stack.enter_context(locked(path, seconds=_PROBE_SECONDS))
        except LockedError:
            other = watcher_state(mailbox)
            raise MailsortError(
                f"Another watcher{f' (process {other.pid})' if other else ''} is at work on {mailbox.root}.",
                "One is enough. Stop it first if you want to start afresh.",
            ) from None
        os.ftruncate(file, 0)
        os.write(file, msgspec.json.encode(WatcherState(os.getpid(), time.time(), dry_run)))
        stack.callback(os.ftruncate, file, 0)
        yield


def _lock_file(mailbox: Mailbox) -> Path:
    return mailbox.state_path.with_name("watcher.lock")
