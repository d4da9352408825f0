"""The review screen: keeps its panes in step, and has the keys that concern the whole proposal."""

import asyncio
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from mailsort.mailbox.opening import LayoutUnknownError
from mailsort.proposing.editing import strictness
from mailsort.proposing.editing.history import Change
from mailsort.proposing.editing.insight import Order
from mailsort.proposing.editing.review import Review
from mailsort.proposing.outline import name_of
from mailsort.text import counted
from mailsort.tui import keys
from mailsort.tui.review.about import About
from mailsort.tui.review.accept import AcceptDialog, Accepted
from mailsort.tui.review.dial import Dial, strictness_title
from mailsort.tui.review.editor import Editor
from mailsort.tui.review.folders import FolderPane
from mailsort.tui.review.messages import MessagePane
from mailsort.tui.review.preview import MessagePreview, explained_message
from mailsort.tui.review.teaching import TeachingScreen
from mailsort.tui.widgets.canvas import set_titles
from mailsort.tui.widgets.dialogs import Reader
from mailsort.tui.widgets.field import Field
from mailsort.tui.widgets.page import FRAME, TALL, WIDE, Page
from mailsort.tui.widgets.picker import Choice, Picker, among
from mailsort.tui.widgets.text import MUTED, line

_SIDE_WIDTHS = 32, 44
"""The least and the most for the folders, on a narrow screen."""


class ReviewScreen(Page[Accepted | None]):
    BINDINGS = keys.REVIEW
    LEGEND: ClassVar[dict[str, str]] = {
        "+12": "A folder that exists already gains this mail",
        "↑12 ↓3": "The mail that a folder gained or lost by your last edit",
        "▸3": "Folded subfolders",
        "*  ~": "Edited or placed by you, and drawn in by mail that you placed",
        "●  !": "Unread, and flagged. Flagged mail moves only if you ask",
        "cohesion": "How alike a folder's messages are. A low figure suggests a split",
        "bits": "How much a term tells about being in the folder (mutual information)",
        "strictness": "The certainty that mail needs to be filed. The rest goes to miscellaneous",
        "votes": "The folder that each member of the ensemble chose",
        "search": 'Words, "a phrase", from: to: list: subject: body: is:unread is:flagged since:3m '
        "before:2020 date:2023-01..2023-06. A - before any of them reverses it",
    }

    def __init__(self, review: Review) -> None:
        super().__init__()
        self.review, self._editor = review, Editor(review, self, self._show)
        self._about, self._dial, self._preview = About(), Dial(), MessagePreview("preview")
        self._folders = FolderPane(self._editor, self._about.description, self._folder_changed)
        self._messages = MessagePane(self._editor, self._message_changed)
        self._search = Field("words  from:  to:  list:  subject:  is:unread  since:1y  before:2020", "search")
        self._side = Vertical(self._folders, self._dial, classes="side")

    def compose(self) -> ComposeResult:
        panes = Horizontal(self._side, Vertical(self._about, self._messages, self._preview))
        yield from (self.heading, panes, self.news, self._search, self.footer)

    async def on_mount(self) -> None:
        self.set_focus(self._folders)
        await self._show(Change(""))
        height = self.app.size.height
        self._folders.fold_to_fit(height - FRAME - (Dial.HEIGHT if height >= TALL else 0))
        named, history = keys.named, self.review.history
        if history.edited:
            self.say(f"Resumed your draft. {named('undo')} sets it aside and starts afresh.", "$accent")
        elif history.can_redo:
            self.say(
                f"You also have a draft: {named('redo')} resumes it. An edit takes its place.", "$accent"
            )
        elif len(self._folders.nodes) == 2:
            self.say(
                f"This mail forms no clear groups. {named('questions')} asks you where it belongs.", "$accent"
            )
        else:
            self.say(
                f"Nothing moves until you accept. {named('questions')} teaches it your own scheme.", MUTED
            )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While the user types a search, its field has every key but these."""
        return self.focused is not self._search or action in ("back", "open", "other_pane")

    def on_descendant_focus(self) -> None:
        searching = self.focused is self._search
        self._search.display, self.news.display = searching, not searching
        self.on_resize()

    def on_resize(self) -> None:
        """On a short screen, the message takes the place of the folder's details while it has the focus."""
        (width, height), reading = self.app.size, self.focused is not self._folders
        self._about.display, self._preview.display = height >= TALL or not reading, height >= TALL or reading
        least, most = _SIDE_WIDTHS
        self._side.styles.width = None if width >= WIDE else min(max(self._folders.needed_width, least), most)

    def on_input_changed(self) -> None:
        """When typing runs ahead, only the latest text is looked for."""
        if (typed := self._search.value.strip()) != self._messages.searched:
            self._messages.searched = typed
            self._messages.update(self._folders.node.label)

    async def on_rows_chosen(self) -> None:
        await self.action_open()

    def action_left(self) -> None:
        if self.focused is self._folders:
            self._folders.fold()
        else:
            self._focus(self._folders)

    def action_right(self) -> None:
        if self.focused is self._folders and not self._folders.unfold():
            self._focus(self._messages)

    def action_other_pane(self) -> None:
        self._focus(self._folders if self.focused is self._messages else self._messages)

    async def action_jump(self) -> None:
        async def jump(label: int) -> None:
            self._folders.reveal(label)
            self._folder_changed()
            self._focus(self._folders)

        proposal, nodes = self.review.proposal, self._folders.nodes
        choices = [
            Choice(name_of(proposal, each.label), counted(each.total, "message"), each.label)
            for each in nodes
        ]
        await Picker("Jump to", "Find a folder", among(choices)).ask(jump)

    def action_search(self) -> None:
        self._search.display = True
        self.set_focus(self._search)

    def action_order(self) -> None:
        orders = list(Order)
        self._messages.order = orders[(orders.index(self._messages.order) + 1) % len(orders)]
        self._messages.update(self._folders.node.label)

    async def action_open(self) -> None:
        if self.focused is not self._messages:
            self._focus(self._messages)
        elif (row := self._messages.row) is not None:
            shown = await explained_message(self.review.proposal, row, name_members=True)
            await self.app.push_screen(Reader("Message", shown.whole))

    async def action_back(self) -> None:
        if self._messages.unselect() or self._folders.unselect():
            return
        if self._search.value:
            self._folder_changed()
        elif self.focused is self._folders:
            await asyncio.to_thread(self.review.save)
            self.dismiss(None)
            return
        self._focus(self._folders)

    async def action_questions(self) -> None:
        async def returned(_: None) -> None:
            await self._show(Change(""))
            self._suggest_keys()

        await self.app.push_screen(TeachingScreen(self.review), returned)

    async def action_choose(self, number: int) -> None:
        await self._folders.take_suggestion(number)

    async def action_fewer(self) -> None:
        await self._editor.apply(self.review.fewer)

    async def action_more(self) -> None:
        await self._editor.apply(self.review.more)

    async def action_looser(self) -> None:
        await self._editor.apply(self.review.adjust, strictness.looser)

    async def action_stricter(self) -> None:
        await self._editor.apply(self.review.adjust, strictness.stricter)

    async def action_strictness(self, step: int) -> None:
        await self._editor.apply(self.review.adjust, partial(strictness.set_strictness, step=step))

    async def action_undo(self) -> None:
        await self._editor.apply(self.review.history.undo)

    async def action_redo(self) -> None:
        await self._editor.apply(self.review.history.redo)

    async def action_unspread(self) -> None:
        await self._editor.apply(self.review.unspread)

    async def action_accept(self, alone: bool = False) -> None:
        try:
            self.review.require_layout()
        except LayoutUnknownError as error:
            choices = [Choice(example, "", layout) for layout, example in error.choices.items()]
            question = "Where would your other mail programs expect a new folder, Kid?"
            picker = Picker(question, "Find a program", among(choices))
            await picker.ask(partial(self._use_layout, alone))
        else:
            await AcceptDialog(self.review, self._folders.chosen if alone else None).ask(self._leave)

    async def _use_layout(self, alone: bool, layout: str) -> None:
        self.review.use_layout(layout)
        await self.action_accept(alone)

    async def _leave(self, accepted: Accepted) -> None:
        self.dismiss(accepted)

    def _focus(self, pane: FolderPane | MessagePane) -> None:
        self.on_input_changed()
        self.set_focus(pane)
        self._suggest_keys()

    def _suggest_keys(self) -> None:
        if self.focused is self._messages:
            self.suggest("select", "miscellaneous", "open", "order", "back")
        else:
            self.suggest(
                "nest", "split", "recluster", "dissolve", "select", "jump", "fold_all", "fewer", "more"
            )

    async def _show(self, change: Change) -> None:
        proposal, before = self.review.proposal, self._folders.node.label
        self._folders.update(proposal, change.select)
        self._folders.unselect()
        self._messages.unselect()
        self._dial.show(proposal)
        set_titles(
            self._folders,
            self._folders.summary,
            strictness_title(proposal) if self.app.size.height < TALL else "",
        )
        draft = "  draft" if self.review.history.edited else ""
        self.set_heading(
            line((proposal.survey.scope.title, "bold"), (draft, "$accent")), self._folders.totals()
        )
        self._show_folder(same_folder=self._folders.node.label == before)
        self.on_resize()

    def _folder_changed(self) -> None:
        self._search.value = self._messages.searched = ""
        self._messages.unselect()
        self._show_folder(same_folder=False)
        self._suggest_keys()

    def _show_folder(self, *, same_folder: bool) -> None:
        label = self._folders.node.label
        self._about.show(self.review.proposal, label, same_folder=same_folder)
        self._messages.update(label, keep_place=same_folder or bool(self._messages.searched))

    def _message_changed(self) -> None:
        self._preview.show(self.review.proposal, self._messages.row)
