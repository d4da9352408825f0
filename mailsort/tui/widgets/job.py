"""A dialog that shows the stages of slow work, and lets the user stop it."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from textual.app import ComposeResult
from textual.widgets import ProgressBar

from mailsort.progress import Progress
from mailsort.tui import keys
from mailsort.tui.widgets.canvas import Canvas
from mailsort.tui.widgets.dialogs import Dialog, Text, reporting
from mailsort.tui.widgets.text import MUTED, apart, line

_Result = TypeVar("_Result")
_FRAME_SECONDS = 0.125


class StoppedError(Exception):
    """The user stopped the work."""


class Job(Dialog[None]):
    FRAME = 9
    BINDINGS = keys.JOB

    def __init__(self, title: str, notes: Sequence[str] = (), stages: int = 1) -> None:
        """There is room for the last few `stages`."""
        super().__init__(title)
        self._notes, self._canvas = notes, Canvas("stages").set_class(bool(notes), "-noted")
        self._canvas.styles.height = stages
        self._bar = ProgressBar(show_percentage=False, show_eta=False)
        self._stages: dict[str, tuple[int, int]] = {"Starting": (0, 0)}
        self._stopping, self._began = threading.Event(), time.monotonic()

    async def run(self, work: Callable[[Progress], _Result]) -> _Result:
        """Does `work` in a thread, behind the dialog. Only a worker may wait for this."""
        app = self.app
        if self not in app.screen_stack:
            await app.push_screen(self)
        try:
            return await asyncio.to_thread(work, self.report)
        finally:
            # If the app is closing, this is what ends the thread.
            self.action_stop()
            if app.is_running and self in app.screen_stack:
                while app.screen is not self:
                    app.pop_screen()
                await app.pop_screen()

    async def start(
        self, work: Callable[[Progress], _Result], then: Callable[[_Result], Awaitable[None]]
    ) -> None:
        """Returns once the dialog is up. `then` has the result, unless the work is stopped or fails."""

        async def see_through() -> None:
            with reporting(self.app), suppress(StoppedError):
                await then(await self.run(work))

        await self.app.push_screen(self)
        self.app.run_worker(see_through())

    def content(self) -> ComposeResult:
        yield from (Text(self._notes), self._canvas, self._bar)

    def on_mount(self) -> None:
        self._advance()
        self.set_interval(_FRAME_SECONDS, self._advance)

    def report(self, stage: str, done: int, total: int) -> None:
        """Called by the working thread, which must never wait for the screen."""
        if self._stopping.is_set():
            raise StoppedError
        if stage not in self._stages:
            self._began = time.monotonic()
        earlier = {name: steps for name, steps in self._stages.items() if name not in (stage, "Starting")}
        self._stages = earlier | {stage: (done, total)}

    def action_stop(self) -> None:
        self._stopping.set()

    def _advance(self) -> None:
        *finished, (stage, (done, total)) = self._stages.items()
        ticked = [line(("✓ ", "$success"), (name, MUTED)) for name, _ in finished]
        name = line(("▸ ", "$primary"), ("Stopping" if self._stopping.is_set() else stage, "bold"))
        seconds = int(time.monotonic() - self._began)
        count = (f"{done:,} of {total:,}" if total else f"{seconds} s" if seconds > 1 else "", MUTED)
        self._canvas.paint(lambda width, height: [*ticked, apart(name, count, width)][-height:])
        self._bar.update(total=total or None, progress=done)
