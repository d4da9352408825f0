"""Carries out the edits that keys ask for, says what they did, and keeps the draft up to date."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from mailsort.progress import Progress
from mailsort.proposing.editing.history import Change
from mailsort.proposing.editing.places import EditError
from mailsort.proposing.editing.review import Review
from mailsort.tui import keys
from mailsort.tui.widgets.dialogs import reporting
from mailsort.tui.widgets.job import Job
from mailsort.tui.widgets.page import Page
from mailsort.tui.widgets.text import KEY, line

_SAVE_SECONDS = 1.5


class Editor:
    def __init__(self, review: Review, page: Page[Any], show: Callable[[Change], Awaitable[None]]) -> None:
        """`show` brings the page up to date after an edit."""
        self.review, self.page, self._show = review, page, show

    async def apply(self, edit: Callable[..., Change], *arguments: Any, **options: Any) -> None:
        """The next key waits for this, but the screen does not."""
        await self._report(await asyncio.to_thread(_tried, edit, *arguments, **options))

    async def apply_slowly(self, title: str, edit: Callable[[Progress], Change]) -> None:
        await Job(title).start(lambda progress: _tried(edit, progress), self._report)

    async def _report(self, change: Change | EditError) -> None:
        if isinstance(change, EditError):
            self.page.refuse(change.message)
            return
        await self._show(change)
        followed = line(
            (f"{change.followed:,} followed", "$success"), "  ", (keys.named("unspread"), KEY), " Take back"
        )
        self.page.say(
            f"{change.text}.", tail=followed.stylize("@click=screen.unspread") if change.followed else ""
        )
        self.page.app.run_worker(self._save, "save", "save", exclusive=True)  # type: ignore[arg-type]

    async def _save(self) -> None:
        await asyncio.sleep(_SAVE_SECONDS)
        with reporting(self.page.app):
            await asyncio.to_thread(self.review.save)


def _tried(edit: Callable[..., Change], *arguments: Any, **options: Any) -> Change | EditError:
    try:
        return edit(*arguments, **options)
    except EditError as refusal:
        return refusal
