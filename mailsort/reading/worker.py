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
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import msgspec

from mailsort.reading.batches import MAX_MEMORY_BYTES, MAX_SECONDS, OUT_OF_MEMORY, Result, Task
from mailsort.reading.extraction import headers_in, message_in, text_in
from mailsort.reading.source import UnreadableMessageError

_TASKS: dict[Task, Callable[[str], object]] = {"message": message_in, "text": text_in, "headers": headers_in}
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
            results = [_result_of(_TASKS[task], path) for path in paths]
            signal.setitimer(signal.ITIMER_PROF, 0)
            busy.clear()


def _result_of(read: Callable[[str], object], path: str) -> Result:
    # Processor time, so that a busy machine or a slow disk costs no message its turn.
    signal.setitimer(signal.ITIMER_PROF, MAX_SECONDS)
    try:
        return msgspec.msgpack.encode(read(path))
    except (OSError, UnreadableMessageError) as error:
        return error.with_traceback(None)
    except MemoryError:
        os._exit(OUT_OF_MEMORY)  # What the parser has left behind would count against the next message.
    except Exception as error:
        return UnreadableMessageError(f"reading it failed with {type(error).__name__}")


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
