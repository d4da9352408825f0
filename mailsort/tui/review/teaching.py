"""Questions about a proposal, beside the tree that each answer reshapes."""

import asyncio
from collections.abc import Callable
from typing import ClassVar

from mailsort.proposing.editing.answers import GUESSES, Question
from mailsort.proposing.editing.history import Change
from mailsort.proposing.editing.insight import body_of
from mailsort.proposing.editing.places import Target
from mailsort.proposing.editing.review import Review
from mailsort.proposing.proposal import BINNED, STAYS
from mailsort.tui import keys
from mailsort.tui.questions import QuestionScreen
from mailsort.tui.review import menus
from mailsort.tui.review.editor import Editor
from mailsort.tui.review.outline import OutlineRows
from mailsort.tui.widgets.canvas import set_titles
from mailsort.tui.widgets.page import FRAME
from mailsort.tui.widgets.picker import Menu
from mailsort.tui.widgets.reading import ShownMessage
from mailsort.tui.widgets.text import MUTED, line

_ENOUGH = 8
"""Once so many of the last ten first guesses are right, more answers add little."""


class TeachingScreen(QuestionScreen):
    BINDINGS = keys.TEACHING
    LEGEND: ClassVar[dict[str, str]] = {"↑12 ↓3": "The mail that a folder gained or lost by your last answer"}

    def __init__(self, review: Review) -> None:
        self._tree = OutlineRows(review.proposal)
        super().__init__(self._tree, GUESSES)
        self._review, self._editor = review, Editor(review, self, self._show)
        self._question: Question | None = None

    async def on_mount(self) -> None:
        await self._show(Change(""))
        self._tree.fold_to_fit(self.app.size.height - FRAME)
        self.say("Each answer draws in the mail like it. Nothing moves until you accept.", MUTED)

    def menu(self) -> Callable[[str], Menu[Target]]:
        assert self._question
        return menus.place_menu(self._review, self._review.index.thread(self._question.row))

    async def answer(self, target: Target) -> None:
        if self._question:
            await self._editor.apply(self._review.teacher.answer, self._question, target)

    async def action_leave(self) -> None:
        await self.answer(STAYS)

    async def action_miscellaneous(self) -> None:
        await self.answer(BINNED)

    async def action_skip(self) -> None:
        if self._question:
            self._review.teacher.skip(self._question)
            await self._ask_next()
            self.say("Skipped.", MUTED)

    async def action_undo(self) -> None:
        await self._editor.apply(self._review.history.undo)

    async def action_redo(self) -> None:
        await self._editor.apply(self._review.history.redo)

    async def action_unspread(self) -> None:
        await self._editor.apply(self._review.unspread)

    def action_back(self) -> None:
        self.dismiss(None)

    async def _show(self, change: Change) -> None:
        await self._ask_next()
        self._tree.update(self._review.proposal, change.select)
        set_titles(self._tree, self._tree.summary)
        self.set_heading(
            line((self._review.proposal.survey.scope.title, "bold"), ("  teaching", "$accent")),
            self._tree.totals(),
        )

    async def _ask_next(self) -> None:
        proposal, teacher = self._review.proposal, self._review.teacher
        question = self._question = await asyncio.to_thread(teacher.question)
        if question is None:
            self.finish("There is nothing more to ask.")
            return
        file, message = proposal.survey.files[question.row], proposal.survey.messages[question.row]
        shown = ShownMessage(file, message, await asyncio.to_thread(body_of, file), [])
        right, asked = teacher.recent_hits()
        score = f"guessed {right} of the last {asked}" if asked else ""
        guesses = [choice._replace(note="") for choice in menus.folder_choices(proposal, question.guesses)]
        self.ask(
            shown,
            guesses,
            proposal.survey.scope.title,
            f"{score}: you can stop" if right >= _ENOUGH else score,
        )
