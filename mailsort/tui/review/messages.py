"""The messages of a folder or a search, and the keys that move them."""

from collections.abc import Callable
from functools import partial

import numpy as np
from textual.content import Content

from mailsort.arrays import Labels
from mailsort.proposing.editing import insight, messages
from mailsort.proposing.editing.insight import Order
from mailsort.proposing.proposal import BINNED, STAYS
from mailsort.text import counted
from mailsort.tui import keys
from mailsort.tui.review import menus
from mailsort.tui.review.editor import Editor, News, Target, name_of, style_of
from mailsort.tui.review.preview import date_of
from mailsort.tui.widgets.canvas import set_titles
from mailsort.tui.widgets.picker import Picker
from mailsort.tui.widgets.rows import Rows
from mailsort.tui.widgets.text import MUTED, apart, fit, line


class MessagePane(Rows):
    BINDINGS = keys.MESSAGES

    def __init__(self, editor: Editor, moved: Callable[[], None]) -> None:
        super().__init__("messages", moved)
        self._editor, self._review, self._proposal = editor, editor.review, editor.review.proposal
        self._listed: Labels = np.empty(0, int)
        self.order, self.searched = Order.TYPICAL, ""

    @property
    def row(self) -> int | None:
        return int(self._listed[self.cursor]) if len(self._listed) else None

    def update(self, label: int, *, keep_place: bool = False) -> None:
        """Lists what was searched for, or else the mail with that label."""
        self._proposal, searched = self._review.proposal, self.searched
        rows = self._review.index.search(searched) if searched else self._proposal.rows(label)
        self._listed = insight.ordered(self._proposal.survey, rows, self.order)
        self.show(
            len(rows), self._row, None if keep_place else 0, empty="Nothing matches." if searched else ""
        )
        title = counted(len(rows), "message")
        set_titles(self, f"{title} with “{searched}”" if searched else title, f"o {self.order.value}")
        self._moved()

    async def action_move(self) -> None:
        if (row := self.row) is not None:
            scopes, likeness = self._scopes(row), insight.likeness(self._proposal, np.array([row]))
            tabs = [f"{name} ({len(rows):,})" for name, rows in scopes.items()]
            menu = partial(menus.move_menu, self._review, row, likeness)
            picker = Picker("Move to", "Find a folder, or name a new one", menu, tabs)
            await picker.ask(lambda target: self._send(list(scopes.values())[picker.tab], target))

    async def action_leave(self) -> None:
        if self.row is not None:
            await self._send(self._review.index.thread(self.row), STAYS)

    async def action_miscellaneous(self) -> None:
        if self.row is not None:
            await self._send(self._review.index.thread(self.row), BINNED)

    async def _send(self, rows: Labels, target: Target) -> None:
        moving = len(messages.movable(self._proposal, rows))
        where = (
            f"left in {self._review.source}"
            if target == STAYS
            else f"sent to {name_of(self._proposal, target)}"
        )
        held = (
            f"; {len(rows) - moving:,} flagged or put here by you cannot move" if moving < len(rows) else ""
        )
        news = News(f"{counted(moving, 'message')} {where}{held}")
        await self._editor.send(partial(messages.reassign, rows=rows), target, news)

    def _scopes(self, row: int) -> dict[str, Labels]:
        index = self._review.index
        scopes = {"Results": self._listed} if self.searched else {}
        if len(thread := index.thread(row)) > 1:
            scopes["Thread"] = thread
        return scopes | {"Message": np.array([row]), "Sender": index.sender(row)}

    def _row(self, index: int, width: int) -> Content:
        proposal, survey, row = self._proposal, self._proposal.survey, int(self._listed[index])
        message, file, label = survey.messages[row], survey.files[row], int(proposal.labels[row])
        sender = fit((message.sender_name or message.sender, MUTED), min(width // 4, 22)) + " "
        left = line(
            ("! ", "$error") if file.flagged else ("● " if file.unread else "  ", "$secondary"),
            sender if width >= 48 else "",
            (message.subject or "(no subject)", "bold" if file.unread else ""),
        )
        if self.searched:
            verdict = fit((name_of(proposal, label), style_of(proposal, label)), min(width // 4, 20))
        elif proposal.by_hand[row]:
            verdict = line(("   *", "$accent"))
        else:
            sure = f"{survey.confidence[row]:.0%}" if proposal.homes[row] >= 0 else "–"
            verdict = line((f"{sure:>4}", "$accent" if label == BINNED else MUTED))
        return apart(left, line((f"{date_of(proposal, row)} " if width >= 76 else "", MUTED), verdict), width)
