"""The dialog that shows what accepting would do, for all folders or for chosen ones."""

import asyncio
from typing import NamedTuple

from textual import work
from textual.app import ComposeResult
from textual.content import Content

from mailsort.mailbox.roles import bin_of
from mailsort.moving.preview import FolderPreview, Preview, preview
from mailsort.proposing.editing.review import Review
from mailsort.proposing.proposal import BINNED
from mailsort.proposing.summary import staying
from mailsort.reports.wording import preview_lines
from mailsort.text import counted
from mailsort.tui import keys
from mailsort.tui.widgets.canvas import set_titles
from mailsort.tui.widgets.dialogs import Buttons, Dialog, Text, reporting
from mailsort.tui.widgets.rows import Rows
from mailsort.tui.widgets.text import MUTED, fit, line, paragraph, short_path

_WIDTH = 110
"""As in the stylesheet."""


class Accepted(NamedTuple):
    only: set[int] | None
    """The chosen labels, or None for everything."""


class AcceptDialog(Dialog[Accepted]):
    FRAME = 8
    AUTO_FOCUS = "#no"
    BINDINGS = keys.ACCEPT

    def __init__(self, review: Review, only: set[int] | None) -> None:
        super().__init__("Checking…")
        self._review, self._only = review, only
        self._rows, self._notes = Rows("destinations", menu=True), Text()
        self._folders: dict[int, FolderPreview] | None = None
        self.ready = False
        """The dialog shows what the present ticks would do. Until then, a yes does not count."""

    def content(self) -> ComposeResult:
        yield from (self._rows, self._notes, Buttons())

    def on_mount(self) -> None:
        self._rows.show(0, self._paint, empty="Checking…")
        self.call_after_refresh(self._check)

    def share_height(self, room: int) -> None:
        """The notes may hold warnings, so they get all but a few lines if they need them."""
        width = min(self.app.size.width, _WIDTH) - 7
        folders = (
            len(self._review.proposal.folders) + 1 if self._folders is None else max(len(self._folders), 1)
        )
        needed = sum(len(paragraph(note, width)) for note in self._notes.lines)
        notes = min(needed, max(room - min(folders, 4), 1))
        self.box.border_subtitle = "pgdn scrolls the notes" if notes < needed else ""
        self._notes.styles.max_height, self._rows.styles.height = notes, min(folders, room - notes)

    def on_rows_chosen(self) -> None:
        self.action_tick()

    def action_step(self, rows: int) -> None:
        self._rows.action_step(rows)

    def action_tick(self) -> None:
        if self._folders:
            self._choose(self._ticked ^ {list(self._folders)[self._rows.cursor]})

    def action_tick_all(self) -> None:
        if self._folders:
            self._choose(set() if self._only is None else set(self._folders))

    def action_yes(self) -> None:
        if self.ready and (self._only is None or self._ticked):
            self.answer(Accepted(self._only))

    @property
    def _ticked(self) -> set[int]:
        return {label for label in self._folders or () if self._only is None or label in self._only}

    def _choose(self, labels: set[int]) -> None:
        self._only, self.ready = None if labels == set(self._folders or ()) else labels, False
        self._rows.refresh()
        set_titles(self.box, "Checking…")
        self._check()

    @work(exclusive=True)
    async def _check(self) -> None:
        with reporting(self.app):
            await self._show_preview()

    async def _show_preview(self) -> None:
        expected = None
        if self._folders is None:
            expected = await asyncio.to_thread(self._preview, None)
            self._folders = await asyncio.to_thread(self._by_label, expected)
            first = next((at for at, label in enumerate(self._folders) if label in self._ticked), 0)
            self._rows.show(len(self._folders), self._paint, first, empty="No mail would move.")
        if expected is None or self._only is not None:
            expected = await asyncio.to_thread(self._preview, self._only)
        self._notes.set_lines([*preview_lines(expected), *await asyncio.to_thread(self._staying)])
        question = f"Move {counted(expected.total, 'message')} to {counted(len(expected.folders), 'folder')}?"
        set_titles(self.box, question if expected.total or self._folders else "Accept, and move nothing?")
        self.on_resize()
        self.ready = True

    def _preview(self, only: set[int] | None) -> Preview:
        mailbox = self._review.mailbox
        return preview(mailbox, self._review.proposal.plan(mailbox.tree, only))

    def _by_label(self, expected: Preview) -> dict[int, FolderPreview]:
        tree, source = self._review.mailbox.refreshed().tree, self._review.source
        names = dict(enumerate(folder.whole_name(tree, source) for folder in self._review.proposal.folders))
        labels = {
            tree.destination(name): label for label, name in (names | {BINNED: bin_of(tree, source)}).items()
        }
        return {labels[folder.name]: folder for folder in expected.folders}

    def _staying(self) -> list[str]:
        proposal, folders = self._review.proposal, self._folders or {}
        reasons = staying(proposal, self._review.mailbox.tree)
        reasons["fitting no folder"] = len(proposal.rows(BINNED)) * proposal.keep_misc
        reasons["not ticked"] = sum(
            each.count for label, each in folders.items() if label not in self._ticked
        )
        lines = [
            f"Staying in {self._review.source}: {count:,} {why}." for why, count in reasons.items() if count
        ]
        if unreadable := proposal.survey.unreadable:
            lines.append(f"{counted(len(unreadable), 'file')} cannot be read, and will stay in place.")
        return lines

    def _paint(self, index: int, width: int) -> Content:
        folders = self._folders or {}
        label, folder = list(folders.items())[index]
        ticked, style = ("[x]", "") if label in self._ticked else ("[ ]", MUTED)
        names = min(max(len(each.name) for each in folders.values()), width // 2)
        room, path = width - names - 23, short_path(folder.path) if folder.path else ""
        return line(
            (ticked, style or "$primary"),
            line(f"{folder.count:>8,}  ", fit(folder.name, names)).stylize(style),
            ("  new     ", style or "$primary") if folder.new else ("  exists  ", style or "$success"),
            (path if len(path) <= room else f"…{path[1 - room :]}", MUTED),
        )
