"""Looking at a syncer's lock. Taking it would make the sync fail."""

import fcntl
import os
import struct
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from mailsort.maildir.syncers.syncer import read_text

# struct flock: its format, and the positions of l_type and l_pid.
_FLOCK, _TYPE, _PID = ("qqihh", 3, 2) if sys.platform == "darwin" else ("hhqqi4x", 0, 4)
UNKNOWN_PROCESS = -1


def lock_holder(path: str | Path) -> int | None:
    """The process that holds `path`, UNKNOWN_PROCESS if the system does not say, or None if it is free."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return None
    try:
        question = [fcntl.F_WRLCK if position == _TYPE else 0 for position in range(5)]
        answer = struct.unpack(_FLOCK, fcntl.fcntl(descriptor, fcntl.F_GETLK, struct.pack(_FLOCK, *question)))
        if answer[_TYPE] != fcntl.F_UNLCK:
            return int(answer[_PID]) if answer[_PID] > 0 else UNKNOWN_PROCESS
        # With portalocker, OfflineIMAP uses flock instead. That kind can only be tested by trying it.
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return UNKNOWN_PROCESS
    finally:
        os.close(descriptor)
    return None


def is_locked(path: str | Path) -> bool:
    return lock_holder(path) is not None


def ancestors() -> Iterator[tuple[int, list[str]]]:
    """The processes that led to this one, as a syncer does to its hook, each with its command line."""
    process = os.getppid()
    while process > 0:
        parent, words = _describe(process)
        yield process, words
        process = parent


def _describe(process: int) -> tuple[int, list[str]]:
    """Its parent and its command line, or 0 and nothing."""
    if fields := read_text(Path(f"/proc/{process}/stat")).rpartition(")")[2].split():
        return int(fields[1]), read_text(Path(f"/proc/{process}/cmdline")).split("\0")
    import subprocess

    # macOS and the BSDs have no /proc.
    with suppress(OSError, ValueError):
        command = ["ps", "-ww", "-o", "ppid=", "-o", "args=", "-p", str(process)]
        parent, *words = os.fsdecode(subprocess.run(command, capture_output=True).stdout).split()
        return int(parent), words
    return 0, []
