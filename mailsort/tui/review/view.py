"""The review screen's panels, kept in step with the proposal and the cursors."""

import asyncio
from functools import partial

import numpy as np
from textual.app import ComposeResult
from textual.cache import LRUCache
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from mailsort.arrays import Labels
from mailsort.naming.descriptions import Description
from mailsort.proposing.editing import insight
from mailsort.proposing.editing.insight import Order
from mailsort.proposing.editing.review import Review
from mailsort.proposing.proposal import Proposal
from mailsort.text import counted
from mailsort.tui.lines import Span
from mailsort.tui.page import Page
from mailsort.tui.review.about import about_lines
from mailsort.tui.review.accept import Accepted
from mailsort.tui.review.dial import dial_lines
from mailsort.tui.review.folder_list import FolderList, name_of
from mailsort.tui.review.message_list import message_line, preview_lines
from mailsort.tui.tasks import task
from mailsort.tui.widgets import Canvas, Rows, field, set_titles

_SETTLE_SECONDS = 0.06
"""Slow details wait this long, so that a key that is held down does not queue them up."""


class ReviewView(Page[Accepted | None]):
    AUTO_FOCUS = "#folders"

    def __init__(self, review: Review) -> None:
        super().__init__()
        self.review, self.order = review, Order.TYPICAL
        self.folders = Rows("folders", self._folder_changed, pinned=2)
        self.messages = Rows("messages", self._show_message)
        self.search = field("Search subjects, senders and lists", "search")
        self.listed: Labels = np.empty(0, int)
        """The rows in the list of messages."""
        self.found: Labels | None = None
        """The rows that match the search, while there is one."""
        self._about, self._dial, self._preview = Canvas(id="about"), Canvas(id="dial"), Canvas(id="preview")
        self.side = Vertical(self.folders, self._dial, id="side")
        self._tallies = insight.tallies(review.proposal)
        self._descriptions: LRUCache[bytes, Description] = LRUCache(64)
        self._described: tuple[str, Description | None] = "", None
        self._body: tuple[int | None, str] = None, ""

    def compose(self) -> ComposeResult:
        yield self.heading
        with Horizontal():
            yield self.side
            yield Vertical(self._about, self.messages, self._preview)
        yield from (self.news, self.search, self.hints)

    def on_resize(self) -> None:
        self.call_after_refresh(self.show_details)

    @property
    def proposal(self) -> Proposal:
        return self.review.proposal

    @property
    def label(self) -> int:
        return self._tallies[self.folders.cursor].label

    @property
    def row(self) -> int | None:
        return int(self.listed[self.messages.cursor]) if len(self.listed) else None

    @property
    def on_messages(self) -> bool:
        return self.focused is not self.folders

    def show_proposal(self, select: int | None = None) -> None:
        """Keeps to the selected folder by name, unless told which label to `select`."""
        proposal, before = self.proposal, self._described[0]
        self._tallies = tallies = insight.tallies(proposal)
        names = [name_of(proposal, tally.label) for tally in tallies]
        kept = names.index(before) if before in names else min(self.folders.cursor, max(len(names) - 3, 0))
        table = FolderList(proposal, tallies)
        self.folders.show(len(tallies), table.line, kept if select is None else select, heading=table.heading)
        set_titles(self.folders, counted(len(proposal.folders), "folder"), "- fewer  + more")
        filed, binned, stay = sum(tally.size for tally in tallies[:-2]), tallies[-2].size, tallies[-1].size
        source = [Span(self.review.source, "strong"), Span("  draft" * self.review.edited, "accent")]
        facts = [Span(f"{filed:,} filed", "primary"), Span(f"  {binned:,} in the bin", "accent")]
        self.set_heading(source, [*facts, Span(f"  {stay:,} stay", "muted")])
        self._dial.paint(partial(dial_lines, proposal))
        set_titles(self._dial, f"Strictness {min(proposal.threshold, 1):.0%}", "[ less  more ]")
        self._show_folder(keep_place=names[self.folders.cursor] == before)

    def show_messages(self, *, keep_place: bool = False) -> None:
        proposal, searching = self.proposal, self.found is not None
        rows = proposal.rows(self.label) if self.found is None else self.found
        self.listed = listed = insight.ordered(proposal.survey, rows, self.order)
        self.messages.show(
            len(listed),
            lambda at, width: message_line(proposal, int(listed[at]), width, with_folder=searching),
            None if keep_place else 0,
            empty="Nothing matches." if searching else "",
        )
        title = counted(len(listed), "message")
        set_titles(
            self.messages,
            f"{title} with “{self.search.value}”" if searching else title,
            f"o {self.order.value}",
        )
        self._show_message()

    def show_details(self) -> None:
        """On a short screen, the message takes the folder's place while its list has the focus."""
        proposal, row, short = self.proposal, self.row, self.has_class("-short")
        if not (short and self.on_messages and row is not None):
            name, about = self._described
            self._about.paint(partial(about_lines, proposal, self.label, about))
            set_titles(self._about, name)
            if short:
                return
        # The last message stays up while the next is read, which is calmer than a blank.
        if row is None or row == self._body[0]:
            canvas, body = self._about if short else self._preview, self._body[1]
            canvas.paint(lambda *size: [] if row is None else preview_lines(proposal, row, body, *size))
            set_titles(canvas, "Message")

    async def description(self) -> Description:
        """Of the selected folder."""
        proposal, label = self.proposal, self.label
        members = self._members()
        if members not in self._descriptions:
            self._descriptions[members] = await asyncio.to_thread(proposal.describe, label)
        return self._descriptions[members]

    def end_search(self) -> None:
        with self.search.prevent(Input.Changed):
            self.search.value, self.found = "", None

    def _members(self) -> bytes:
        return np.packbits(self.proposal.labels == self.label).tobytes()

    def _folder_changed(self) -> None:
        self.end_search()
        self._show_folder(keep_place=False)

    def _show_folder(self, *, keep_place: bool) -> None:
        # After a small edit, the description from before it stands in until the new one is ready.
        stand_in = self._described[1] if keep_place else None
        self._described = (
            name_of(self.proposal, self.label),
            self._descriptions.get(self._members()) or stand_in,
        )
        self.show_messages(keep_place=keep_place or self.found is not None)
        self._describe()

    def _show_message(self) -> None:
        self.show_details()
        self._read()

    @task
    async def _describe(self) -> None:
        await asyncio.sleep(_SETTLE_SECONDS)
        about = await self.description()
        if about is not self._described[1]:
            self._described = self._described[0], about
            self.show_details()

    @task
    async def _read(self) -> None:
        if (row := self.row) is not None and row != self._body[0]:
            self._body = row, await asyncio.to_thread(insight.body_of, self.proposal.survey.files[row])
            self.show_details()
