"""The messages of a folder or a search, and the keys that move them."""

import time
from collections.abc import Callable

import numpy as np
from textual.content import Content

from mailsort.arrays import Labels
from mailsort.proposing.editing.insight import Order, ordered
from mailsort.proposing.editing.places import EditError, Target
from mailsort.proposing.outline import name_of
from mailsort.proposing.proposal import BINNED, STAYS
from mailsort.text import counted
from mailsort.tui import keys
from mailsort.tui.review import menus
from mailsort.tui.review.editor import Editor
from mailsort.tui.review.outline import style_of
from mailsort.tui.widgets.canvas import set_titles
from mailsort.tui.widgets.dialogs import Confirmation
from mailsort.tui.widgets.picker import Picker
from mailsort.tui.widgets.reading import subject_of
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
        return self.identity(self.cursor) if len(self._listed) else None

    def identity(self, index: int) -> int:
        return int(self._listed[index])

    def update(self, label: int, *, keep_place: bool = False) -> None:
        """Lists what was searched for, or else the mail of a folder with its subfolders."""
        self._proposal, searched = self._review.proposal, self.searched
        empty = "Nothing matches." if searched else ""
        try:
            rows = self._review.index.search(searched) if searched else self._proposal.rows(label, deep=True)
        except EditError as error:
            rows, empty = self._listed[:0], error.message
        self._listed = ordered(self._proposal, rows, self.order)
        self.show(len(rows), self._row, None if keep_place else 0, empty=empty)
        title = counted(len(rows), "message")
        set_titles(
            self,
            f"{title} with “{searched}”" if searched else title,
            f"{keys.named('order')} {self.order.value}",
        )
        self._moved()

    async def action_move(self) -> None:
        if scopes := self._scopes():
            tabs = [f"{name} ({len(rows):,})" for name, rows in scopes.items()]
            rows = next(iter(scopes.values()))
            now = np.unique(self._proposal.labels[rows]).tolist()
            menu = menus.place_menu(self._review, rows, now if len(now) == 1 else ())
            picker = Picker("Move to", "Find a folder, or name a new one", menu, tabs)
            await picker.ask(lambda target: self._send(list(scopes.values())[picker.tab], target))

    async def action_leave(self) -> None:
        await self._send_threads(STAYS)

    async def action_miscellaneous(self) -> None:
        await self._send_threads(BINNED)

    async def _send_threads(self, label: int) -> None:
        if rows := list(self.selected) or ([] if self.row is None else [self.row]):
            await self._send(self._proposal.survey.whole_threads(np.array(rows)), label)

    async def _send(self, rows: Labels, target: Target) -> None:
        survey = self._proposal.survey
        if target == STAYS or not survey.held[rows].all():
            await self._editor.apply(self._review.move, rows, target)
            return
        why = f"{counted(len(rows), 'message')} {survey.holds.reasons[survey.holds.causes[rows[0]]]}."
        question = Confirmation("Move this mail all the same?", [why, "Such mail stays unless you say so."])
        await question.ask(lambda _: self._editor.apply(self._review.move, rows, target, insist=True))

    def _scopes(self) -> dict[str, Labels]:
        """The mail that a move may be meant for, the likeliest first."""
        index, row = self._review.index, self.row
        if self.selected:
            ticked = np.sort(np.array(list(self.selected)))
            threads = self._proposal.survey.whole_threads(ticked)
            return ({"Ticked threads": threads} if len(threads) > len(ticked) else {}) | {"Ticked": ticked}
        if row is None:
            return {}
        scopes = {"Results": np.sort(self._listed)} if self.searched else {}
        if len(thread := index.thread(row)) > 1:
            scopes["Thread"] = thread
        return scopes | {"Message": np.array([row]), "Sender": index.sender(row)}

    def _row(self, index: int, width: int) -> Content:
        proposal, survey, row = self._proposal, self._proposal.survey, self.identity(index)
        message, file, label = survey.messages[row], survey.files[row], int(proposal.labels[row])
        sender = fit((message.sender_name or message.sender, MUTED), min(width // 4, 22)) + " "
        left = line(
            ("! ", "$error") if file.flagged else ("● " if file.unread else "  ", "$secondary"),
            sender if width >= 42 else "",
            (subject_of(message), "bold" if file.unread else ""),
        )
        if self.searched:
            verdict = fit(
                (name_of(proposal, label).rpartition("/")[2], style_of(proposal, label)), min(width // 4, 20)
            )
        elif not proposal.guessed[row]:
            verdict = line(("   *" if proposal.by_hand[row] else "   ~", "$accent"))
        else:
            sure = f"{proposal.confidence[row]:.0%}" if proposal.homes[row] >= 0 else "–"
            verdict = line((f"{sure:>4}", "$accent" if label == BINNED else MUTED))
        date = time.strftime("%Y-%m-%d ", time.localtime(int(survey.dates[row]))) if width >= 76 else ""
        return apart(left, line((date, MUTED), verdict), width)
