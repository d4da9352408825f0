"""The folder tree, the state of filing, and what mailsort has done."""

import asyncio
import time
from functools import partial
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from mailsort.errors import FAILURES, MailsortError, explained
from mailsort.moving.runs import RunSummary
from mailsort.reports.history import Filing
from mailsort.reports.overview import Overview, OverviewPoller
from mailsort.text import counted
from mailsort.tui import keys
from mailsort.tui.flows import Flows
from mailsort.tui.home import panels
from mailsort.tui.home.folders import OwnFolders
from mailsort.tui.moving import MoveFlow
from mailsort.tui.widgets.canvas import Canvas, set_titles
from mailsort.tui.widgets.dialogs import Notice
from mailsort.tui.widgets.page import Page
from mailsort.tui.widgets.rows import Rows
from mailsort.tui.widgets.text import MUTED, line, paragraph

_POLL_SECONDS, _LONGEST_PAUSE = 1, 3
_REST = 10
"""Hundreds of folders take long to look at, so the pause grows to so many times the last look."""


class HomeScreen(Page[None]):
    BINDINGS = keys.HOME
    LEGEND: ClassVar[dict[str, str]] = {
        "◆": "New mail may be filed here",
        "draft": "You have edited a proposal for this folder, and not yet accepted it",
    }

    def __init__(self, flows: Flows) -> None:
        super().__init__()
        self._flows, self._poller = flows, OverviewPoller(flows.mailbox)
        self._tree, self._activity = OwnFolders(flows, self, self._guide), Rows("activity", self._guide)
        self._status, self._story = Canvas("status"), Canvas("story")
        self.overview: Overview | None = None

    def compose(self) -> ComposeResult:
        yield self.heading
        with Horizontal():
            yield self._tree
            with Vertical():
                yield from (self._status, self._activity, self._story)
        yield from (self.news, self.footer)

    def on_mount(self) -> None:
        for widget, title in (
            (self._tree, "Folders"),
            (self._status, "Status"),
            (self._activity, "Activity"),
        ):
            set_titles(widget, title)
        set_titles(self._story, "Details")
        self._tree.show(0, lambda *_: line(), empty="Counting…")
        self.set_heading((self._flows.place, MUTED), "")
        self.set_focus(self._tree)

    def on_screen_resume(self) -> None:
        self._watch()

    def on_descendant_focus(self) -> None:
        self._guide()

    async def on_rows_chosen(self) -> None:
        await self.action_open()

    async def action_open(self) -> None:
        if self.focused is self._tree:
            await self._tree.action_propose()
        elif event := self._event:
            title = "Filing" if isinstance(event, Filing) else f"Run {event.id}"
            notice = Notice(title, panels.event_story(event), undo=_can_undo(event))
            await self.app.push_screen(notice, lambda undo: self._undo(event) if undo else None)

    def action_undo(self) -> None:
        """From the tree, it is the latest thing that can be undone."""
        events = self.overview.activity if self.overview else []
        event = self._event if self.focused is self._activity else next(filter(_can_undo, events), None)
        if event and _can_undo(event):
            self._undo(event)
        else:
            self.refuse("There is nothing to undo here.")

    def action_finish(self) -> None:
        self._flows.move(MoveFlow.finish)

    async def action_questions(self) -> None:
        await self._flows.leftovers()

    async def action_rules(self) -> None:
        await self._flows.rules()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "finish":
            return bool(self.overview and self.overview.status.pending)
        return action != "questions" or bool(self.overview and self.overview.leftovers)

    def _undo(self, event: RunSummary | Filing) -> None:
        if isinstance(event, Filing):
            self._flows.move(lambda moves: moves.undo_filing(event.run, event.key, panels.event_story(event)))
        else:
            self._flows.move(lambda moves: moves.undo_run(event.id))

    @property
    def _event(self) -> RunSummary | Filing | None:
        return (
            self.overview.activity[self._activity.cursor]
            if self.overview and self.overview.activity
            else None
        )

    @work(exclusive=True)
    async def _watch(self) -> None:
        while self.is_active:
            began = time.process_time()
            try:
                overview = await asyncio.to_thread(self._poller.look)
            except FAILURES as error:
                self._show_failure(explained(error))
            else:
                if overview != self.overview:
                    self._show(overview)
            await asyncio.sleep(
                min(max(_POLL_SECONDS, _REST * (time.process_time() - began)), _LONGEST_PAUSE)
            )

    def _show_failure(self, failure: MailsortError) -> None:
        self.overview = None
        self._status.paint(lambda width, _: paragraph(f"{failure.message} {failure.advice}", width, "$error"))

    def _show(self, overview: Overview) -> None:
        first, event, self.overview = self.overview is None, self._event, overview
        self._tree.update(overview)
        following = self._activity.has_focus and event in overview.activity
        self._activity.show(
            len(overview.activity),
            lambda at, width: panels.event_line(overview.activity[at], width),
            overview.activity.index(event) if event and following else None,
            empty="Nothing has been moved yet.",
        )
        self._status.paint(partial(panels.status_lines, overview))
        total, unread = (
            sum(getattr(each, name) or 0 for each in overview.folders) for name in ("total", "unread")
        )
        facts = line(counted(total, "message"), (f"  {unread:,} unread" if unread else "", "$primary"))
        self.set_heading((self._flows.place, MUTED), facts)
        self.refresh_bindings()
        self._guide() if first else self._tell_story()

    def _tell_story(self) -> None:
        story = panels.event_story(self._event) if self._event else []
        self._story.paint(lambda width, _: [part for text in story for part in paragraph(text, width)])
        self._story.set_class(not story, "-empty")

    def _guide(self) -> None:
        self._tell_story()
        if self.focused is self._activity:
            self.say(self._event.reason if isinstance(self._event, Filing) else "", MUTED)
        else:
            self.suggest("rename", "nest", "move", "dissolve", "filing", "select", "search")


def _can_undo(event: RunSummary | Filing) -> bool:
    return isinstance(event, Filing) or event.can_undo
