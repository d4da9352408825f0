"""A dialog that shows the stages of slow work, and lets the user stop it."""

import asyncio
import threading
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, TypeVar

from textual.app import App, ComposeResult
from textual.binding import BindingType

from mailsort.progress import Progress
from mailsort.tui.charts import bar
from mailsort.tui.dialogs import SCROLLING, Dialog, Text
from mailsort.tui.hints import Hint
from mailsort.tui.lines import Line, Span, apart
from mailsort.tui.widgets import Canvas, key

_Result = TypeVar("_Result")
_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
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
    BINDINGS: ClassVar[list[BindingType]] = [*SCROLLING, key("escape,q", "stop")]

    def __init__(self, title: str, stop: str, notes: Sequence[str] = (), stages: int = 1) -> None:
        """There is room for the last few `stages`."""
        super().__init__(title, [Hint("esc", stop, "stop")])
        self._notes, self._canvas = notes, Canvas(id="stages", classes="-noted" if notes else "")
        self._canvas.styles.height = stages + 1
        self._stages: dict[str, tuple[int, int]] = {"Starting": (0, 0)}
        self._stopping, self._frame = threading.Event(), 0

    def content(self) -> ComposeResult:
        yield Text(self._notes)
        yield self._canvas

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
        self._frame += 1
        self._canvas.paint(self._paint)

    def _paint(self, width: int, height: int) -> list[Line]:
        *finished, (stage, (done, total)) = self._stages.items()
        lines = [[Span("✓ ", "success"), Span(name, "muted")] for name, _ in finished]
        spinner = Span(f"{_SPINNER[self._frame % len(_SPINNER)]} ", "primary")
        name = Span("Stopping" if self._stopping.is_set() else stage, "strong")
        lines.append(
            apart([spinner, name], [Span(f"{done:,} of {total:,}" if total else "", "muted")], width)
        )
        filled = bar(done, total, width - 2).rstrip() if total else ""
        lines.append(
            [Span(f"  {filled}", "primary"), Span("─" * (width - 2 - len(filled)) * bool(total), "faint")]
        )
        return lines[-height:]
