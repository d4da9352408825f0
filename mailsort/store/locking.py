"""The lock by which several mailsorts take turns. Not even a kill leaves it behind."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mailsort.errors import MailsortError
from mailsort.progress import Progress, silently

USUAL_WAIT_SECONDS = 300
_POLL_SECONDS = 0.01


class LockedError(MailsortError):
    """Another mailsort held the lock for as long as this one would wait."""


@contextmanager
def locked(
    path: Path, progress: Progress = silently, *, seconds: float = USUAL_WAIT_SECONDS
) -> Iterator[int]:
    """Locks a directory, or a file that is made if need be, and gives its descriptor.

    It polls, so that `progress` can show the wait and cancel it.
    """
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR | os.O_CREAT, 0o600)
    try:
        deadline = time.monotonic() + seconds
        while True:
            with suppress(BlockingIOError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            if time.monotonic() > deadline:
                raise LockedError(f"Another mailsort is at work on {path}.", "Try again later.")
            progress("Waiting for another mailsort", 0, 0)
            time.sleep(_POLL_SECONDS)
        yield descriptor
    finally:
        os.close(descriptor)
