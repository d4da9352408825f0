"""Trains in a process of its own, so that the watcher goes on filing and never holds a training's memory."""

import os
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

from mailsort.errors import MailsortError
from mailsort.filing.destinations import train_accounts
from mailsort.mailbox.opening import open_mailbox

_REST_FACTOR = 5
"""A training that is useful but not needed waits so many times as long as the last one took."""
_RETRY_SECONDS = 60


class Trainer:
    def __init__(self, root: Path, wake: Callable[[], None], log: Callable[[str], None]) -> None:
        self._root, self._wake, self._log = root, wake, log
        self._process: subprocess.Popen[bytes] | None = None
        self._waiter: threading.Thread | None = None
        self._rested = self._recovered = 0.0

    def request(self, *, needed: bool) -> None:
        """Starts a training, unless one is running or it is too soon."""
        if self._process and self._process.poll() is None:
            return
        if self._waiter:
            # The request may predate the model that has just been written. The next turn asks afresh.
            self._waiter.join()
            self._waiter = None
            self._wake()
        elif time.monotonic() >= (self._recovered if needed else max(self._rested, self._recovered)):
            if needed:
                self._log("Learning your folders. New mail waits for that.")
            command = [sys.executable, "-P", "-m", __name__, str(self._root)]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE)
            self._waiter = threading.Thread(target=self._await, args=(self._process, needed))
            self._waiter.start()

    def close(self) -> None:
        if self._process and self._waiter:
            self._process.terminate()
            self._waiter.join()

    def _await(self, process: subprocess.Popen[bytes], needed: bool) -> None:
        started = time.monotonic()
        code = process.wait()
        if process.stdin:
            process.stdin.close()
        ended = time.monotonic()
        self._rested = ended + _REST_FACTOR * (ended - started)
        self._recovered = ended + (_RETRY_SECONDS if code else 1)
        if code and code != -signal.SIGTERM:
            self._log(f"Learning failed with status {code}, and will be tried again.")
        elif needed and not code:
            self._log("Learned your folders.")
        self._wake()


def main() -> None:
    def follow_watcher() -> None:
        os.read(0, 1)  # The pipe closes when the watcher ends, even by a kill.
        os.kill(os.getpid(), signal.SIGTERM)

    # Ctrl-C reaches both processes, and is the watcher's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_watcher, daemon=True).start()
    try:
        train_accounts(open_mailbox(Path(sys.argv[1])))
    except (MailsortError, OSError, sqlite3.Error) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
