"""Looking at a syncer's lock. Taking it would make the sync fail."""

import fcntl
import os
import re
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

from mailsort.maildir.syncers.syncer import read_text

# struct flock: its format, and the positions of l_type and l_pid.
_FLOCK, _TYPE, _PID = ("qqihh", 3, 2) if sys.platform == "darwin" else ("hhqqi4x", 0, 4)


def is_locked(path: str | Path) -> bool:
    """Whether a process holds `path`, other than one that waits for us as its hook."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        return False
    try:
        question = [fcntl.F_WRLCK if position == _TYPE else 0 for position in range(5)]
        answer = struct.unpack(_FLOCK, fcntl.fcntl(descriptor, fcntl.F_GETLK, struct.pack(_FLOCK, *question)))
        if answer[_TYPE] != fcntl.F_UNLCK:
            return answer[_PID] not in _ancestors()
        # With portalocker, OfflineIMAP uses flock instead. That kind can only be tested by trying it.
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        holders = re.findall(
            rf"FLOCK .* (\d+) \w+:\w+:{os.fstat(descriptor).st_ino} ", read_text(Path("/proc/locks"))
        )
        return set(map(int, holders)).isdisjoint(_ancestors())
    finally:
        os.close(descriptor)
    return False


def _ancestors() -> Iterator[int]:
    """Without /proc, only the parent is known."""
    process = os.getppid()
    while process > 0:
        yield process
        fields = read_text(Path(f"/proc/{process}/stat")).rpartition(")")[2].split()
        process = int(fields[1]) if fields else 0
