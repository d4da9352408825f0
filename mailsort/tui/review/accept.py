"""The dialog that shows what accepting would do, for all folders or for chosen ones."""

import asyncio
from collections.abc import Iterable
from typing import NamedTuple

from textual import work
from textual.app import ComposeResult
from textual.content import Content

from mailsort.moving.preview import FolderPreview, Preview, preview
from mailsort.proposing.editing.review import Review
from mailsort.proposing.outline import outline
from mailsort.proposing.proposal import BINNED
from mailsort.proposing.summary import staying
from mailsort.reports.wording import preview_lines
from mailsort.text import counted
from mailsort.tui import keys
from mailsort.tui.widgets.canvas import set_titles
from mailsort.tui.widgets.dialogs import Buttons, Dialog, Text, reporting
from mailsort.tui.widgets.rows import Rows
from mailsort.tui.widgets.text import MUTED, guides, line, paragraph, short_path, tree_name

_WIDTH = 110
"""As in the stylesheet."""


class Accepted(NamedTuple):
    only: set[int] | None
    """The chosen labels, or None for everything."""


class AcceptDialog(Dialog[Accepted]):
    FRAME = 8
    AUTO_FOCUS = "#no"
    BINDINGS = keys.ACCEPT

    def __init__(self, review: Review, chosen: Iterable[int] | None) -> None:
        """`chosen` folders start out ticked, with their subfolders. None is all."""
        super().__init__("Checking…")
        self._review, self._proposal = review, review.proposal
        self._targets = set(self._proposal.targets())
        self._outline = [node for node in outline(self._proposal) if self._below(node.label)]
        self._guides = guides([node.depth for node in self._outline])
        self._ticked = self._targets if chosen is None else set[int]().union(*map(self._below, chosen))
        self._rows, self._notes = Rows("destinations", menu=True), Text()
        self._previews: dict[int, FolderPreview] = {}
        self._longest_path = 0
        self._ready = False
        """The dialog shows what the present ticks would do. Until then, a yes does not count."""

    def content(self) -> ComposeResult:
        yield from (self._rows, self._notes, Buttons())

    def on_mount(self) -> None:
        first = next((at for at, node in enumerate(self._outline) if node.label in self._ticked), 0)
        self._rows.show(
            len(self._outline), self._row, 0 if self._only is None else first, empty="No mail would move."
        )
        self.call_after_refresh(self._check)

    def share_height(self, room: int) -> None:
        """The notes may hold warnings, so they get all but a few lines if they need them."""
        width, folders = min(self.app.size.width, _WIDTH) - 7, max(len(self._outline), 1)
        needed = sum(len(paragraph(note, width)) for note in self._notes.lines)
        notes = min(needed, max(room - min(folders, 4), 1))
        self.box.border_subtitle = "pgdn scrolls the notes" if notes < needed else ""
        self._notes.styles.max_height, self._rows.styles.height = notes, min(folders, room - notes)

    def on_rows_chosen(self) -> None:
        self.action_tick()

    def action_step(self, rows: int) -> None:
        self._rows.action_step(rows)

    def action_tick(self) -> None:
        if self._outline:
            below = self._below(self._outline[self._rows.cursor].label)
            self._choose(self._ticked - below if below <= self._ticked else self._ticked | below)

    def action_tick_all(self) -> None:
        self._choose(set() if self._only is None else self._targets)

    def action_yes(self) -> None:
        if self._ready and (self._only is None or self._ticked):
            self.answer(Accepted(self._only))

    @property
    def _only(self) -> set[int] | None:
        return None if self._ticked == self._targets else self._ticked

    def _below(self, label: int) -> set[int]:
        """The folders that get mail, among this one and its subfolders."""
        return self._targets.intersection(self._proposal.folders.subtree(label) if label >= 0 else [label])

    def _choose(self, labels: set[int]) -> None:
        self._ticked, self._ready = labels, False
        self._rows.refresh()
        set_titles(self.box, "Checking…")
        self._check()

    @work(exclusive=True)
    async def _check(self) -> None:
        with reporting(self.app):
            expected, previews, notes = await asyncio.to_thread(self._preview, self._only)
            self._previews |= previews
            self._longest_path = max(
                (len(short_path(each.path)) for each in self._previews.values() if each.path), default=0
            )
            self._rows.refresh()
            self._notes.set_lines(notes)
            question = (
                f"Move {counted(expected.total, 'message')} to {counted(len(expected.folders), 'folder')}?"
            )
            set_titles(self.box, question if self._outline else "Accept, and move nothing?")
            self.on_resize()
            self._ready = True

    def _preview(self, only: set[int] | None) -> tuple[Preview, dict[int, FolderPreview], list[str]]:
        """What would move, the same for each label, and the lines on all else."""
        proposal, mailbox = self._proposal, self._review.mailbox.refreshed()
        tree, expected = mailbox.tree, preview(mailbox, proposal.plan(mailbox.tree, only))
        labels = {tree.destination(proposal.whole_name(label, tree)): label for label in self._targets}
        reasons = staying(proposal, tree)
        reasons["fitting no folder"] = len(proposal.rows(BINNED)) if proposal.keep_misc else 0
        reasons["not ticked"] = sum(len(proposal.rows(label)) for label in self._targets - self._ticked)
        notes = list(preview_lines(expected))
        notes += [
            f"Staying in {proposal.survey.scope.title}: {count:,} {why}."
            for why, count in reasons.items()
            if count
        ]
        if unreadable := proposal.survey.unreadable:
            notes.append(f"{counted(len(unreadable), 'file')} cannot be read, and will stay in place.")
        return expected, {labels[folder.name]: folder for folder in expected.folders}, notes

    def _row(self, index: int, width: int) -> Content:
        node = self._outline[index]
        below, folder = self._below(node.label), self._previews.get(node.label)
        box = "[x]" if below <= self._ticked else "[-]" if below & self._ticked else "[ ]"
        style = MUTED if box == "[ ]" else ""
        names = min(max(2 * each.depth + len(each.name) for each in self._outline), width // 2)
        path = short_path(folder.path) if folder and folder.path else ""
        if self._longest_path > width - names - 22:
            # With no room for paths, it still matters where the new branches hang.
            above = self._proposal.whole_name(node.label, self._review.mailbox.tree).rpartition("/")[0]
            path = f"in {above}" if above and not node.depth else ""
        count = f"{folder.count:,}" if folder else f"{node.own:,}" if node.label in below else ""
        exists = not folder.new if folder else node.folder and node.folder.exists
        return line(
            (f"{box} ", style or "$primary"),
            tree_name(self._guides[index], node.name, style, line(), names),
            (f"{count:>8}", style),
            ("  exists  ", style or "$success") if exists else ("  new     ", style or "$primary"),
            (path, MUTED),
        )
