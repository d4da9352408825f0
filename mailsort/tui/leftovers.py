"""The mail that filing left in the inbox, to be filed with a key each."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from concurrent.futures import wait as wait_for_all
from contextlib import suppress
from typing import Any

from textual import work
from textual.content import Content

from mailsort.errors import FAILURES, explained
from mailsort.filing import leftovers as filing
from mailsort.filing.leftovers import Leftover
from mailsort.maildir.names import name_problem
from mailsort.progress import Progress
from mailsort.proposing.editing.insight import body_of
from mailsort.text import counted
from mailsort.tui import keys
from mailsort.tui.flows import Flows
from mailsort.tui.questions import QuestionScreen
from mailsort.tui.rules import RuleMaker
from mailsort.tui.widgets.canvas import set_titles
from mailsort.tui.widgets.job import Job
from mailsort.tui.widgets.picker import Choice, Menu, or_new
from mailsort.tui.widgets.reading import ShownMessage, subject_of
from mailsort.tui.widgets.rows import Rows
from mailsort.tui.widgets.text import MUTED, line

_PAUSE_SECONDS = 0.5
"""The guesses are made again once no choice has come for this long."""


class LeftoverScreen(QuestionScreen):
    BINDINGS = keys.LEFTOVERS

    def __init__(self, flows: Flows, left: list[Leftover]) -> None:
        self._list = Rows("queue", self._clicked)
        super().__init__(self._list, guesses=3)
        self._flows, self._left = flows, left
        # A move can take seconds on a server, so choices queue up here while the questions go on.
        self._mover = ThreadPoolExecutor(1)
        self._chosen: list[tuple[int, Leftover, Future[filing.FolderChoice]]] = []
        self._last: Future[Any] = self._mover.submit(lambda: None)

    async def on_mount(self) -> None:
        await self._show(0)
        self.say("Each choice moves the message now, and teaches the watcher.", MUTED)

    def menu(self) -> Callable[[str], Menu[str]]:
        current = self._left[self._list.cursor]
        choices = self._flows.folder_choices([folder for folder, _ in current.likely])
        return lambda typed: or_new(choices, typed, _checked_name)

    async def answer(self, target: str | None) -> None:
        if self._left:
            leftover = self._left.pop(at := self._list.cursor)
            self._chosen.append(
                (at, leftover, self._queue(leftover, filing.choose, self._flows.mailbox, leftover, target))
            )
            await self._show(at)
            fate = f"Filed in {target}" if target else f"Left in {leftover.inbox}"
            self.say(f"{fate}: {subject_of(leftover.message)}")

    async def action_leave(self) -> None:
        await self.answer(None)

    async def action_skip(self) -> None:
        await self._show((self._list.cursor + 1) % max(len(self._left), 1))

    async def action_undo(self) -> None:
        if not self._chosen:
            self.refuse("There is no choice to take back.")
            return
        at, leftover, choice = self._chosen.pop()
        self._queue(None, lambda: filing.take_back(self._flows.mailbox, choice.result()))
        self._left.insert(at := min(at, len(self._left)), leftover)
        await self._show(at)
        self.say(f"Taken back: {subject_of(leftover.message)}")

    async def action_rules(self) -> None:
        if self._left:
            current = self._left[self._list.cursor]
            await RuleMaker(self._flows, self, current.message).start(
                [folder for folder, _ in current.likely]
            )

    async def action_back(self) -> None:
        def finish(progress: Progress) -> None:
            while wait_for_all([self._last], 0.1).not_done:
                progress("Moving", sum(choice.done() for *_, choice in self._chosen), len(self._chosen))

        async def leave(_: None) -> None:
            self.dismiss(None)

        if not self._last.done():
            await Job("Filing your choices").start(finish, leave)
        else:
            await leave(None)

    @property
    def waits(self) -> bool:
        """Whether any choice is a pending plan, as when mailsort may not connect yet."""
        return any(
            each.done() and not each.exception() and each.result().outcome.waiting
            for *_, each in self._chosen
        )

    def _queue(self, leftover: Leftover | None, task: Callable[..., Any], *arguments: Any) -> Future[Any]:
        self._last = self._mover.submit(task, *arguments)
        self._check(self._last, leftover)
        self._guess_again(self._last)
        return self._last

    @work(description="check")
    async def _check(self, task: Future[Any], leftover: Leftover | None) -> None:
        """A message whose move fails comes back into the list."""
        try:
            done = await asyncio.shield(asyncio.wrap_future(task))
        except FAILURES as error:
            self.refuse(f"{explained(error).message} {explained(error).advice}")
            if leftover and (failed := [each for each in self._chosen if each[2] is task]):
                self._chosen.remove(failed[0])
                self._left.append(leftover)
                await self._show(self._list.cursor)
        else:
            outcome = done.outcome if leftover else done
            if outcome.skipped:
                self.refuse(f"A message did not move: {outcome.skipped[0].reason}.")
            elif outcome.waiting:
                self.say(f"The move waits: {outcome.waiting[0].text}", "$accent")

    @work(exclusive=True, group="guess", description="guess")
    async def _guess_again(self, last: Future[Any]) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        with suppress(*FAILURES):
            await asyncio.shield(asyncio.wrap_future(last))
            fresh = {
                each.message.key: each
                for each in await asyncio.to_thread(filing.leftovers, self._flows.mailbox)
            }
            # The numbers of the question on the screen must not change under the user's finger.
            self._left = [
                each if at == self._list.cursor else fresh.get(each.message.key, each)
                for at, each in enumerate(self._left)
            ]

    def _clicked(self) -> None:
        self.call_next(self._show, self._list.cursor)

    async def _show(self, at: int) -> None:
        left = list(self._left)
        self._list.show(len(left), lambda index, _: _row(left[index]), at)
        set_titles(self._list, f"{counted(len(left), 'message')} to go")
        self.set_heading(("The rest of the inbox", "bold"), (f"{len(self._chosen):,} done", "$primary"))
        if not left:
            self.finish("That was all of it.")
            return
        current = left[self._list.cursor]
        body = await asyncio.to_thread(body_of, current.file)
        guesses = [Choice(folder, f"{chance:.0%}", folder) for folder, chance in current.likely]
        self.ask(
            ShownMessage(current.file, current.message, body, [line((current.reason, MUTED))]),
            guesses,
            current.inbox,
        )


def _checked_name(typed: str) -> tuple[str, str]:
    problem = next(filter(None, (name_problem(level.strip()) for level in typed.strip("/").split("/"))), "")
    return "" if problem else typed, problem


def _row(leftover: Leftover) -> Content:
    return line((subject_of(leftover.message), "bold" if leftover.file.unread else ""))
