"""A dialog that shows the stages of slow work, and lets the user stop it."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from textual.app import App, ComposeResult
from textual.content import Content
from textual.widgets import ProgressBar

from mailsort.progress import Progress
from mailsort.tui import keys
from mailsort.tui.widgets.canvas import Canvas
from mailsort.tui.widgets.dialogs import Dialog, Text
from mailsort.tui.widgets.text import MUTED, apart, line

_Result = TypeVar("_Result")
_FRAME_SECONDS = 0.125


class StoppedError(Exception):
    """The user stopped the work."""


async def run_job(app: App[Any], job: "Job", work: Callable[[Progress], _Result]) -> _Result:
    """Does `work` in a thread, behind the dialog."""
    await app.push_screen(job)
    try:
        return await asyncio.to_thread(work, job.report)
    finally:
        # If the app is closing, this is what ends the thread.
        job.action_stop()
        if app.is_running and job in app.screen_stack:
            while app.screen is not job:
                app.pop_screen()
            await app.pop_screen()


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
        self._stopping = threading.Event()

    def content(self) -> ComposeResult:
        yield from (Text(self._notes), self._canvas, self._bar)

    def on_mount(self) -> None:
        self._advance()
        self.set_interval(_FRAME_SECONDS, self._advance)

    def report(self, stage: str, done: int, total: int) -> None:
        """Called by the working thread, which must never wait for the screen."""
        if self._stopping.is_set():
            raise StoppedError
        earlier = {name: steps for name, steps in self._stages.items() if name not in (stage, "Starting")}
        self._stages = earlier | {stage: (done, total)}

    def action_stop(self) -> None:
        self._stopping.set()

    def _advance(self) -> None:
        *finished, (stage, (done, total)) = self._stages.items()
        ticked = [line(("✓ ", "$success"), (name, MUTED)) for name, _ in finished]
        name = line(("▸ ", "$primary"), ("Stopping" if self._stopping.is_set() else stage, "bold"))
        count = Content.styled(f"{done:,} of {total:,}" if total else "", MUTED)
        self._canvas.paint(lambda width, height: [*ticked, apart(name, count, width)][-height:])
        self._bar.update(total=total or None, progress=done)
