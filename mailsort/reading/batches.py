"""Reads many files, on every core."""

import os
import signal
from collections.abc import Generator, Sequence

import msgspec

from mailsort.reading.parse import read_message
from mailsort.reading.source import UnreadableMessageError

BATCH = 250
PER_WORKER = 1500
"""Starting a process takes as long as reading this many messages."""
MAX_WORKERS = 16


def read_batches(paths: Sequence[str]) -> Generator[list[bytes | str]]:
    """For each path in order, its `Message` as MessagePack, or the reason why it cannot be read."""
    batches = [paths[start : start + BATCH] for start in range(0, len(paths), BATCH)]
    workers = min(len(paths) // PER_WORKER, os.cpu_count() or 1, MAX_WORKERS)
    if workers < 2:
        yield from map(_read, batches)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Not forked, as the progress bar and the UI have threads.
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start_worker)
    try:
        # Workers inherit the mask. So Ctrl-C, which the terminal sends to them too, is ours alone to handle.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            results = pool.map(_read, batches)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        yield from results
    finally:
        pool.shutdown(cancel_futures=True)


def _read(paths: Sequence[str]) -> list[bytes | str]:
    results: list[bytes | str] = []
    for path in paths:
        try:
            results.append(msgspec.msgpack.encode(read_message(path)))
        except UnreadableMessageError as error:
            results.append(str(error))
        except OSError as error:
            results.append(f"it cannot be opened: {error.strerror}")
    return results


def _start_worker() -> None:
    from multiprocessing import parent_process
    from threading import Thread

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    # A worker whose parent was killed would otherwise wait for work for ever.
    Thread(target=follow_parent, daemon=True).start()
