"""Runs `after_move` beside the watcher, so that a slow one holds up neither filing nor stopping."""

import threading
from collections.abc import Callable

from mailsort.mailbox.opening import Mailbox
from mailsort.moving.commands import run_command


class Hook:
    """One run at a time. Moves made meanwhile get one more, after a restart if need be."""

    def __init__(self, mailbox: Mailbox, wake: Callable[[], None], log: Callable[[str], None]) -> None:
        self._owed, self._wake, self._log = mailbox.state_path.with_name("after_move.owed"), wake, log
        self._running = threading.Event()

    def run_if_owed(self, command: tuple[str, ...], *, moved: bool) -> None:
        if moved and command:
            self._owed.touch()
        if self._owed.exists() and not self._running.is_set():
            self._owed.unlink()
            if command:
                self._running.set()
                threading.Thread(target=self._run, args=(command,), daemon=True).start()

    def close(self) -> None:
        if self._running.is_set():
            self._log("Leaving `after_move` to finish by itself.")

    def _run(self, command: tuple[str, ...]) -> None:
        try:
            if warning := run_command("after_move", command):
                self._log(warning)
        finally:
            self._running.clear()
            self._wake()
