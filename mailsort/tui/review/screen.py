"""The review screen: keeps its panes in step, and has the keys that concern the whole proposal."""

import asyncio
from functools import partial
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from mailsort.mailbox.opening import LayoutUnknownError
from mailsort.proposing.editing import controls
from mailsort.proposing.editing.insight import Order, body_of
from mailsort.proposing.editing.review import Review
from mailsort.tui import keys
from mailsort.tui.review.about import About
from mailsort.tui.review.accept import AcceptDialog, Accepted
from mailsort.tui.review.dial import Dial
from mailsort.tui.review.editor import Editor, News, strictness_news
from mailsort.tui.review.folders import FolderPane
from mailsort.tui.review.messages import MessagePane
from mailsort.tui.review.preview import MessagePreview, message_lines
from mailsort.tui.widgets.dialogs import Reader, reporting
from mailsort.tui.widgets.field import Field
from mailsort.tui.widgets.page import TALL, WIDE, Page
from mailsort.tui.widgets.picker import Choice, Menu, Picker, matching
from mailsort.tui.widgets.text import MUTED, line

_SAVE_SECONDS = 1.5


class ReviewScreen(Page[Accepted | None]):
    BINDINGS = keys.REVIEW
    LEGEND: ClassVar[dict[str, str]] = {
        "coh.": "Cohesion: how alike a folder's messages are. A low figure suggests a split",
        "bits": "How much a term tells about being in the folder (mutual information)",
        "strictness": "The certainty that a message needs to be filed. The plot shows the bin at each step",
        "votes": "The folder that each member of the ensemble chose",
        "+12": "A folder that exists already gains this mail",
        "*": "Edited or placed by you",
        "●  !": "Unread, and flagged. Flagged mail never moves",
    }

    def __init__(self, review: Review) -> None:
        super().__init__()
        self.review, self._editor = review, Editor(review, self._edited, partial(self.say, style="$error"))
        self._about, self._dial, self._preview = About(), Dial(), MessagePreview("preview")
        self._folders = FolderPane(self._editor, self._about.description, self._folder_changed)
        self._messages = MessagePane(self._editor, self._message_changed)
        self._search = Field("Search subjects, senders and lists", "search")
        self._side = Vertical(self._folders, self._dial, id="side")

    def compose(self) -> ComposeResult:
        panes = Horizontal(self._side, Vertical(self._about, self._messages, self._preview))
        yield from (self.heading, panes, self.news, self._search, self.footer)

    def on_mount(self) -> None:
        self.set_focus(self._folders)
        self._show()
        if self.review.edited:
            self.say("Resumed your draft. u sets it aside and starts afresh.", "$accent")
        elif self.review.can_redo:
            self.say("You also have a draft: U resumes it. An edit here takes its place.", "$accent")
        elif not self.review.proposal.folders:
            self.say("This mail forms no clear groups. / and then m make a folder from a search.", "$accent")
        else:
            self.say("This is a proposal. Nothing moves until you accept it.", MUTED)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While the user types a search, its field has every key but these."""
        return self.focused is not self._search or action in ("back", "open", "other_pane")

    def on_descendant_focus(self) -> None:
        searching = self.focused is self._search
        self._search.display, self.news.display = searching, not searching
        self.on_resize()

    def on_resize(self) -> None:
        """On a small screen, the messages take room from the folders while they have the focus."""
        (width, height), reading = self.app.size, self.focused is not self._folders
        self._about.display, self._preview.display = height >= TALL or not reading, height >= TALL or reading
        self._side.set_class(reading and width < WIDE, "-aside")

    def on_input_changed(self) -> None:
        """When typing runs ahead, only the latest text is looked for."""
        if (typed := self._search.value.strip()) != self._messages.searched:
            self._messages.searched = typed
            self._messages.update(self._folders.label)

    async def on_rows_chosen(self) -> None:
        await self.action_open()

    def action_to_folders(self) -> None:
        self.set_focus(self._folders)

    def action_to_messages(self) -> None:
        self.on_input_changed()
        self.set_focus(self._messages)

    def action_other_pane(self) -> None:
        (self.action_to_folders if self.focused is self._messages else self.action_to_messages)()

    def action_search(self) -> None:
        self._search.display = True
        self.set_focus(self._search)

    def action_order(self) -> None:
        orders = list(Order)
        self._messages.order = orders[(orders.index(self._messages.order) + 1) % len(orders)]
        self._messages.update(self._folders.label)

    async def action_open(self) -> None:
        proposal, row = self.review.proposal, self._messages.row
        if self.focused is not self._messages:
            self.action_to_messages()
        elif row is not None:
            body = await asyncio.to_thread(body_of, proposal.survey.files[row])
            await self.app.push_screen(
                Reader("Message", lambda width, _: message_lines(proposal, row, body, width, None))
            )

    async def action_back(self) -> None:
        if self._search.value:
            self._folder_changed()
        elif self.focused is self._folders:
            with reporting(self.app):
                await asyncio.to_thread(self.review.save)
                self.dismiss(None)
        self.action_to_folders()

    async def action_suggestion(self, number: int) -> None:
        await self._folders.take_suggestion(number)

    async def action_fewer(self) -> None:
        await self._editor.regroup(controls.fewer)

    async def action_more(self) -> None:
        await self._editor.regroup(controls.more)

    async def action_looser(self) -> None:
        await self._editor.apply(controls.looser, strictness_news)

    async def action_stricter(self) -> None:
        await self._editor.apply(controls.stricter, strictness_news)

    async def action_strictness(self, step: int) -> None:
        await self._editor.apply(partial(controls.set_strictness, step=step), strictness_news)

    def action_undo(self) -> None:
        self._editor.travel(self.review.undo, "Undone")

    def action_redo(self) -> None:
        self._editor.travel(self.review.redo, "Redone")

    async def action_accept(self, alone: bool = False) -> None:
        with reporting(self.app):
            try:
                self.review.require_layout()
            except LayoutUnknownError as error:
                choices = [Choice(example, "", layout) for layout, example in error.choices.items()]
                question = "Where would your other mail programs expect a new folder, Kid?"
                picker = Picker(question, "Find a program", lambda typed: Menu(matching(choices, typed)))
                await picker.ask(partial(self._use_layout, alone))
            else:
                await AcceptDialog(self.review, {self._folders.label} if alone else None).ask(self._leave)

    async def _use_layout(self, alone: bool, layout: str) -> None:
        with reporting(self.app):
            self.review.use_layout(layout)
            await self.action_accept(alone)

    async def _leave(self, accepted: Accepted) -> None:
        self.dismiss(accepted)

    def _edited(self, news: News) -> None:
        self._show(news.select)
        self.say(f"{news.text}.")
        self._save()

    def _show(self, select: str = "") -> None:
        before = self._folders.folder
        self._folders.update(select)
        self._dial.show(self.review.proposal)
        *filed, binned, stay = (tally.size for tally in self._folders.tallies)
        self.set_heading(
            line((self.review.source, "bold"), ("  draft" if self.review.edited else "", "$accent")),
            line(
                (f"{sum(filed):,} filed", "$primary"),
                (f"  {binned:,} in the bin", "$accent"),
                (f"  {stay:,} stay", MUTED),
            ),
        )
        self._show_folder(same_folder=self._folders.folder == before)

    def _folder_changed(self) -> None:
        self._search.value = self._messages.searched = ""
        self._show_folder(same_folder=False)

    def _show_folder(self, *, same_folder: bool) -> None:
        self._about.show(self.review.proposal, self._folders.label, same_folder=same_folder)
        self._messages.update(self._folders.label, keep_place=same_folder or bool(self._messages.searched))

    def _message_changed(self) -> None:
        self._preview.show(self.review.proposal, self._messages.row)

    @work(exclusive=True)
    async def _save(self) -> None:
        await asyncio.sleep(_SAVE_SECONDS)
        with reporting(self.app):
            await asyncio.to_thread(self.review.save)
