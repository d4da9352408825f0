"""The folder tree, the state of filing, and what mailsort has done."""

import asyncio
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical

from mailsort.errors import FAILURES, explained
from mailsort.mailbox.opening import Mailbox
from mailsort.moving.runs import RunSummary
from mailsort.reports.history import Filing
from mailsort.reports.overview import Overview, OverviewPoller
from mailsort.text import counted
from mailsort.tui import moving
from mailsort.tui.dialogs import Notice
from mailsort.tui.flows import Flows
from mailsort.tui.hints import Hint
from mailsort.tui.home import panels
from mailsort.tui.lines import Span, paragraph
from mailsort.tui.page import Page
from mailsort.tui.tasks import task
from mailsort.tui.widgets import Canvas, Rows, Sheet, key, set_titles

_POLL_SECONDS = 1


class HomeScreen(Page[None]):
    AUTO_FOCUS = "#tree"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("enter", "open", "Open", "Propose subfolders for a folder, or show a run or filing in full"),
        key("u", "undo", "Undo", "Take back the selected run or filing, after asking"),
        key("f", "finish", "Finish the plan", "Go on with a plan that was stopped or waits for a sync"),
        key("left,h", "app.focus('tree')"),
        key("right,l", "app.focus('activity')"),
    ]
    LEGEND: ClassVar[dict[str, str]] = {
        "◆": "New mail may be filed here",
        "draft": "You have edited a proposal for this folder, and not yet accepted it",
    }

    def __init__(self, mailbox: Mailbox, flows: Flows) -> None:
        super().__init__()
        self._mailbox, self._flows, self._lookout = mailbox, flows, OverviewPoller(mailbox)
        self._tree, self._activity = Rows("tree", self._guide), Rows("activity", self._guide)
        self._status, self._story = Sheet(id="status"), Canvas(id="story")
        self.overview: Overview | None = None

    def compose(self) -> ComposeResult:
        yield self.heading
        with Horizontal():
            yield self._tree
            with Vertical():
                yield from (self._status, self._activity, self._story)
        yield from (self.news, self.hints)

    def on_mount(self) -> None:
        for widget, title in (
            (self._tree, "Folders"),
            (self._status, "Status"),
            (self._activity, "Activity"),
        ):
            set_titles(widget, title)
        set_titles(self._story, "Details")
        self._tree.show(0, lambda *_: [], empty="Counting…")
        self._show_heading([])
        self._guide()

    def on_screen_resume(self) -> None:
        self._watch()

    def on_descendant_focus(self) -> None:
        self._guide()

    async def on_rows_chosen(self) -> None:
        await self.action_open()

    async def action_open(self) -> None:
        if self.overview and self._tree.has_focus and self.overview.folders:
            self._flows.review(self.overview.folders[self._tree.cursor].name)
        elif event := self._event:
            title = "Filing" if isinstance(event, Filing) else f"Run {event.id}"
            notice = Notice(title, panels.event_story(event), undo=_can_undo(event))
            await self.app.push_screen(notice, lambda undo: self._undo(event) if undo else None)

    def action_undo(self) -> None:
        """From the tree, it is the latest thing that can be undone."""
        events = self.overview.activity if self.overview else []
        event = self._event if self._activity.has_focus else next(filter(_can_undo, events), None)
        if event and _can_undo(event):
            self._undo(event)
        else:
            self.say("There is nothing to undo here.", "error")

    def action_finish(self) -> None:
        if self.overview and self.overview.status.pending:
            self._flows.start(lambda: moving.finish(self.app, self._mailbox))
        else:
            self.say("No plan is pending.", "error")

    def _undo(self, event: RunSummary | Filing) -> None:
        if isinstance(event, Filing):
            story = panels.event_story(event)
            self._flows.start(
                lambda: moving.undo_filing(self.app, self._mailbox, event.run, event.key, story)
            )
        else:
            self._flows.start(lambda: moving.undo_run(self.app, self._mailbox, event.id))

    @property
    def _event(self) -> RunSummary | Filing | None:
        return (
            self.overview.activity[self._activity.cursor]
            if self.overview and self.overview.activity
            else None
        )

    @task
    async def _watch(self) -> None:
        while self.is_active:
            try:
                overview = await asyncio.to_thread(self._lookout.look)
            except FAILURES as error:
                failure = explained(error)
                self.overview = None
                self._status.write(partial(paragraph, f"{failure.message} {failure.advice}", role="error"))
            else:
                if overview != self.overview:
                    self._show(overview)
            await asyncio.sleep(_POLL_SECONDS)

    def _show(self, overview: Overview) -> None:
        # The cursors keep to their folder and event when others come or go.
        before, event, self.overview = self.overview, self._event, overview
        names = [folder.name for folder in overview.folders]
        selected = next(iter(overview.drafts), "")
        if before and before.folders:
            selected = before.folders[self._tree.cursor].name
        branches = panels.branches(names)
        self._tree.show(
            len(names),
            lambda at, width: panels.folder_line(overview, overview.folders[at], branches[at], width),
            names.index(selected) if selected in names else None,
            heading=panels.folder_heading,
        )
        following = self._activity.has_focus and event in overview.activity
        self._activity.show(
            len(overview.activity),
            lambda at, width: panels.event_line(overview.activity[at], width),
            overview.activity.index(event) if event and following else None,
            empty="Nothing has been moved yet.",
        )
        self._status.write(partial(panels.status_lines, overview))
        total, unread = (
            sum(getattr(each, name) or 0 for each in overview.folders) for name in ("total", "unread")
        )
        self._show_heading(
            [Span(counted(total, "message")), Span(f"  {unread:,} unread" * bool(unread), "primary")]
        )
        self._guide()

    def _show_heading(self, facts: list[Span]) -> None:
        self.set_heading([Span(self._flows.place, "muted")], facts)

    def _guide(self) -> None:
        overview, on_tree = self.overview, not self._activity.has_focus
        hints = [Hint("enter", "Propose folders" if on_tree else "Details", "open")]
        hints += [Hint("f", "Finish the plan", "finish")] * bool(overview and overview.status.pending)
        hints += [Hint("u", "Undo", "undo")] * bool(overview and any(map(_can_undo, overview.activity)))
        self.set_hints([*hints, Hint("tab", "Activity" if on_tree else "Folders", "app.focus_next")])
        story = panels.event_story(self._event) if self._event else []
        self._story.paint(lambda width, _: [line for text in story for line in paragraph(text, width)])
        self._story.set_class(not story, "-empty")
        if overview and on_tree and overview.folders:
            name = overview.folders[self._tree.cursor].name
            what = "resumes your draft" if name in overview.drafts else "proposes subfolders"
            self.say(f"Enter {what} for {name}. Nothing moves until you accept.", "muted")
        elif overview:
            event = self._event
            self.say(event.reason if isinstance(event, Filing) else "", "muted")


def _can_undo(event: RunSummary | Filing) -> bool:
    return isinstance(event, Filing) or event.can_undo
