"""The process in which mail is parsed. The system ends it if one message takes too much time or memory.

It answers each pickled request on stdin, a task and a list of paths, with a pickled list on stdout.
"""

import os
import pickle
import resource
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from mailsort.reading.batches import MAX_MEMORY_BYTES, MAX_SECONDS, OUT_OF_MEMORY, Result, Task
from mailsort.reading.extraction import headers_in, messages_in, text_in
from mailsort.reading.source import UnreadableMessageError

_Reader = Callable[[list[str]], Iterable[object]]
_TASKS: dict[Task, _Reader] = {
    "message": messages_in,
    "text": partial(map, text_in),
    "headers": partial(map, headers_in),
}
_GROUP = 25
_GROUP_SECONDS = MAX_SECONDS / 2
_WATCH_SECONDS = 0.02


def serve() -> None:
    """Says that it is ready, and then works until its input ends."""
    busy = threading.Event()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Unhandled, the timer's signal ends the process even in the middle of a library's C code.
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    if not _limit_address_space():
        threading.Thread(target=_watch_memory, args=[busy], daemon=True).start()
    results: list[Result] = []
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(results, sys.stdout.buffer)
            sys.stdout.buffer.flush()
            task, paths = pickle.load(sys.stdin.buffer)
            busy.set()
            groups = (paths[start : start + _GROUP] for start in range(0, len(paths), _GROUP))
            results = [result for group in groups for result in _results_of(_TASKS[task], group)]
            signal.setitimer(signal.ITIMER_PROF, 0)
            busy.clear()


def _results_of(read: _Reader, paths: list[str]) -> list[Result]:
    """A group that fails is read again one by one, here or after this process has ended."""
    # Processor time, so that a busy machine or a slow disk costs no message its turn.
    signal.setitimer(signal.ITIMER_PROF, MAX_SECONDS if len(paths) == 1 else _GROUP_SECONDS)
    try:
        return [msgspec.msgpack.encode(each) for each in read(paths)]
    except MemoryError:
        os._exit(OUT_OF_MEMORY)  # What the parser has left behind would count against the next message.
    except (OSError, UnreadableMessageError) as error:
        failure = error.with_traceback(None)
    except Exception as error:
        failure = UnreadableMessageError(f"reading it failed with {type(error).__name__}")
    return [failure] if len(paths) == 1 else [_results_of(read, [path])[0] for path in paths]


def _limit_address_space() -> bool:
    """Says whether it could. Only Linux enforces the limit, and only Linux has this file."""
    try:
        limit = (
            int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + MAX_MEMORY_BYTES
        )
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
    except (OSError, ValueError):
        return False
    return True


def _watch_memory(busy: threading.Event) -> None:
    limit = _peak_bytes() + MAX_MEMORY_BYTES
    while busy.wait() and _peak_bytes() < limit:
        time.sleep(_WATCH_SECONDS)
    os._exit(OUT_OF_MEMORY)


def _peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
