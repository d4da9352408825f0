"""The dialog that shows what accepting would do, for all folders or for chosen ones."""

import asyncio
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import BindingType

from mailsort.moving.preview import FolderPreview, Preview, preview
from mailsort.proposing.editing.review import Review
from mailsort.proposing.proposal import BINNED, bin_of
from mailsort.proposing.summary import staying
from mailsort.reports.wording import preview_lines
from mailsort.text import counted
from mailsort.tui.dialogs import YES_OR_NO, Buttons, Dialog, Text
from mailsort.tui.hints import Hint
from mailsort.tui.lines import Line, Span, fit, short_path, wrapped
from mailsort.tui.tasks import task
from mailsort.tui.widgets import Rows, key, set_titles

_WIDTH = 110
"""As in the stylesheet."""


class Accepted(NamedTuple):
    only: set[int] | None
    """The chosen labels, or None for everything."""


class AcceptDialog(Dialog[Accepted | None]):
    FRAME = 8
    AUTO_FOCUS = "#no"
    BINDINGS: ClassVar[list[BindingType]] = [
        *YES_OR_NO,
        key("down,j", "step(1)"),
        key("up,k", "step(-1)"),
        key("space", "tick"),
        key("a", "tick_all"),
        key("pagedown,ctrl+d", "scroll(5)"),
        key("pageup,ctrl+u", "scroll(-5)"),
    ]

    def __init__(self, review: Review, only: set[int] | None) -> None:
        hints = [Hint("space", "Tick or untick", "tick"), Hint("a", "All or none", "tick_all")]
        super().__init__("Checking…", hints)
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
        needed = sum(len(wrapped(line, width)) for line in self._notes.lines)
        notes = min(needed, max(room - min(folders, 4), 1))
        self.box.border_subtitle = "pgdn scrolls the notes" * (notes < needed)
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

    def action_no(self) -> None:
        self.answer(None)

    @property
    def _ticked(self) -> set[int]:
        return {label for label in self._folders or () if self._only is None or label in self._only}

    def _choose(self, labels: set[int]) -> None:
        self._only, self.ready = None if labels == set(self._folders or ()) else labels, False
        self._rows.refresh()
        set_titles(self.box, "Checking…")
        self._check()

    @task
    async def _check(self) -> None:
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

    def _paint(self, index: int, width: int) -> Line:
        folders = self._folders or {}
        label, folder = list(folders.items())[index]
        ticked, role = ("[x]", "") if label in self._ticked else ("[ ]", "muted")
        names = min(max(len(each.name) for each in folders.values()), width // 2)
        room, path = width - names - 23, short_path(folder.path) if folder.path else ""
        return [
            Span(ticked, role or "primary"),
            Span(f"{folder.count:>8,}  {fit(folder.name, names)}  ", role),
            Span("new     " if folder.new else "exists  ", role or ("primary" if folder.new else "success")),
            Span(path if len(path) <= room else f"…{path[1 - room :]}", "muted"),
        ]
