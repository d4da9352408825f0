"""Reads files in worker processes, on every core. A message that ends its worker costs nothing but itself."""

import atexit
import os
import pickle
import selectors
import signal
import subprocess
import sys
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from typing import IO, Literal, cast

from mailsort.errors import MailsortError
from mailsort.reading.source import UnreadableMessageError

MAX_SECONDS = 0.6
"""Of processor time for one message."""
MAX_MEMORY_BYTES = 256 * 1024 * 1024
"""Beyond what an idle worker holds."""
TOO_SLOW = "reading it takes too long"
TOO_LARGE = "reading it takes too much memory"
CRASHED = "the parser crashes on it"
LASTING_REASONS = (TOO_SLOW, TOO_LARGE, CRASHED)
"""Other failures may pass, and cost little to meet again."""
OUT_OF_MEMORY = 3
"""A worker's exit code."""
_REASONS = {-signal.SIGPROF: TOO_SLOW, OUT_OF_MEMORY: TOO_LARGE} | dict.fromkeys(
    (-signal.SIGSEGV, -signal.SIGBUS, -signal.SIGABRT), CRASHED
)

BATCH = 250
PER_WORKER = 400
"""Starting a worker takes as long as reading this many messages."""
MAX_WORKERS = 8

Task = Literal["message", "text", "headers"]
Result = bytes | OSError | UnreadableMessageError
"""MessagePack, or why there is none."""

# Not forked, as the progress bar and the UI have threads.
_START = "import sys; sys.path = sys.argv[1:]; from mailsort.reading.worker import serve; serve()"


class _Worker:
    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-c", _START, *sys.path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # Ctrl-C is for the main process to handle.
        )
        self._requests = cast(IO[bytes], self.process.stdin)
        self.answers = cast(IO[bytes], self.process.stdout)
        self._is_fresh = True

    def send(self, task: Task, paths: Sequence[str]) -> None:
        if not self._is_fresh and self.process.poll() is not None:
            self.stop()
            self._start()
        # Without this, a broken installation would pass for a mailbox of bad messages.
        if self._is_fresh and self._answer() is None:
            raise MailsortError("The process that reads mail does not start.", "Install mailsort again.")
        self._task, self._paths, self._was_fresh = task, paths, self._is_fresh
        self._is_fresh = False
        with suppress(BrokenPipeError):
            pickle.dump(
                (task, [path if path[:1] == "/" else os.path.abspath(path) for path in paths]), self._requests
            )
            self._requests.flush()

    def receive(self) -> list[Result]:
        """If the worker dies, its paths are tried one by one, to find the message that is to blame."""
        if (results := self._answer()) is not None:
            return results
        reason = _REASONS.get(self.process.wait(), "the process that was reading it has been stopped")
        # Only time is counted for each message apart, so any other death is tried on a fresh worker too.
        if len(self._paths) == 1 and (self._was_fresh or reason == TOO_SLOW):
            return [UnreadableMessageError(reason)]
        results = []
        for path in self._paths:
            self.send(self._task, [path])
            results += self.receive()
        return results

    def stop(self) -> None:
        with suppress(BrokenPipeError), self.process:
            self.process.kill()

    def _answer(self) -> list[Result] | None:
        try:
            return cast(list[Result], pickle.load(self.answers))
        except (EOFError, pickle.UnpicklingError):
            return None


_spare: list[_Worker] = []
"""One worker outlasts each task, so that the watcher and the UI need not wait for the next to start."""
os.register_at_fork(after_in_child=_spare.clear)


def start_reader() -> None:
    """Starts a worker in the background, for a caller whose first message must not wait."""
    if not _spare:
        _spare.append(_Worker())


@atexit.register
def _stop_spare() -> None:
    while _spare:
        _spare.pop().stop()


def read_batches(paths: Sequence[str]) -> Generator[list[bytes | str]]:
    """For each path in order, its `Message` as MessagePack, or the reason why it cannot be read."""
    with closing(run_task("message", paths)) as batches:
        for batch in batches:
            yield [result if isinstance(result, bytes) else _reason(result) for result in batch]


def run_task(task: Task, paths: Sequence[str]) -> Generator[list[Result]]:
    """The result for each path, in order and in batches."""
    waiting = list(range(0, len(paths), BATCH))[::-1]
    count = max(1, min(len(paths) // PER_WORKER, os.cpu_count() or 1, MAX_WORKERS))
    workers = [_take_worker() for _ in range(count if paths else 0)]
    done: dict[int, list[Result]] = {}
    busy = selectors.PollSelector()

    def employ(worker: _Worker) -> None:
        if waiting:
            start = waiting.pop()
            worker.send(task, paths[start : start + BATCH])
            busy.register(worker.answers, selectors.EVENT_READ, (worker, start))

    try:
        for worker in workers:
            employ(worker)
        for wanted in range(0, len(paths), BATCH):
            while wanted not in done:
                for key, _ in busy.select():
                    busy.unregister(key.fd)
                    worker, start = key.data
                    done[start] = worker.receive()
                    employ(worker)
            yield done.pop(wanted)
        if workers and not _spare:
            _spare.append(workers.pop())
    finally:
        for worker in workers:
            worker.stop()


def _take_worker() -> _Worker:
    try:
        return _spare.pop()
    except IndexError:
        return _Worker()


def _reason(error: OSError | UnreadableMessageError) -> str:
    return f"it cannot be opened: {error.strerror}" if isinstance(error, OSError) else str(error)
