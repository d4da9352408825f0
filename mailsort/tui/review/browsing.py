"""Getting around a proposal: focus, search, order and reading."""

import asyncio
from functools import partial

from textual.widgets import Input

from mailsort.proposing.editing.insight import Order, body_of
from mailsort.tui.dialogs import Reader
from mailsort.tui.review import keys
from mailsort.tui.review.message_list import preview_lines
from mailsort.tui.review.view import ReviewView
from mailsort.tui.tasks import reporting


class ReviewBrowser(ReviewView):
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While the user types a search, its field has every key but these."""
        return self.focused is not self.search or action in ("back", "to_other")

    def on_descendant_focus(self) -> None:
        searching = self.focused is self.search
        self.search.display, self.news.display = searching, not searching
        self.side.set_class(self.on_messages, "-aside")
        hints = keys.ON_MESSAGES if self.on_messages else keys.ON_FOLDERS
        self.set_hints(keys.ON_SEARCH if searching else hints, typing=searching)
        self.show_details()

    def on_input_changed(self, event: Input.Changed) -> None:
        # When typing runs ahead, only the latest text is looked for.
        if event.value == self.search.value:
            self.found = self.review.index.search(event.value) if event.value.strip() else None
            self.show_messages()

    def on_input_submitted(self) -> None:
        self.action_to_messages()

    async def on_rows_chosen(self) -> None:
        await self.action_open()

    def action_to_folders(self) -> None:
        self.set_focus(self.folders)

    def action_to_messages(self) -> None:
        self.set_focus(self.messages)

    def action_to_other(self) -> None:
        self.set_focus(self.folders if self.focused is self.messages else self.messages)

    def action_search(self) -> None:
        self.search.display = True
        self.set_focus(self.search)

    def action_order(self) -> None:
        orders = list(Order)
        self.order = orders[(orders.index(self.order) + 1) % len(orders)]
        self.show_messages()

    async def action_open(self) -> None:
        if not self.on_messages:
            self.action_to_messages()
        elif (row := self.row) is not None:
            body = await asyncio.to_thread(body_of, self.proposal.survey.files[row])
            await self.app.push_screen(Reader("Message", partial(preview_lines, self.proposal, row, body)))

    async def action_back(self) -> None:
        if self.found is not None or self.on_messages:
            searched = self.found is not None
            self.end_search()
            self.show_messages(keep_place=not searched)
            self.action_to_folders()
            return
        with reporting(self.app):
            await asyncio.to_thread(self.review.save)
            self.dismiss(None)
