"""The paths that lead through several screens: to a review and its moves, the rules and the inbox."""

import asyncio
import gc
import shlex
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from textual.app import App

from mailsort.mailbox.opening import Mailbox, open_mailbox
from mailsort.mailbox.roles import account_roles
from mailsort.moving.apply import apply
from mailsort.moving.outcome import Outcome
from mailsort.progress import Progress
from mailsort.proposing.scope import draft_request, find_scope
from mailsort.proposing.settings import Settings
from mailsort.reading.batches import start_reader
from mailsort.tui import keys
from mailsort.tui.moving import MoveFlow
from mailsort.tui.widgets.dialogs import Confirmation, Notice, reporting
from mailsort.tui.widgets.job import Job
from mailsort.tui.widgets.picker import Choice
from mailsort.tui.widgets.text import short_path

if TYPE_CHECKING:
    from mailsort.filing.leftovers import Leftover
    from mailsort.filing.rulebook import RuleMatches
    from mailsort.proposing.editing.review import Review
    from mailsort.proposing.proposal import Proposal
    from mailsort.tui.review.accept import Accepted


class Flows:
    """What needs numpy is imported in a job's thread, so that the screen is alive while it loads."""

    def __init__(self, app: App[None], mailbox: Mailbox, *, demo: bool) -> None:
        self._app, self.mailbox, self._demo, self._busy = app, mailbox, demo, False
        self.latest: Review | None = None
        """Its last edits may be unsaved when the app closes."""

    @property
    def place(self) -> str:
        return "a throwaway copy of the sample" if self._demo else short_path(self.mailbox.root)

    def save(self) -> None:
        if self.latest:
            self.latest.save()

    def folder_choices(self, likely: Sequence[str]) -> list[Choice[str]]:
        """The folders that take mail, after the `likely` ones."""
        others = (name for roles in account_roles(self.mailbox) for name in roles.ordinary)
        return [Choice(name, "", name) for name in dict.fromkeys([*likely, *others])]

    def move(self, flow: Callable[[MoveFlow], Awaitable[None]], mailbox: Mailbox | None = None) -> None:
        """One at a time: a key that is pressed twice must not move mail twice."""

        async def run() -> None:
            try:
                with reporting(self._app):
                    await flow(MoveFlow(self._app, mailbox or self.mailbox))
            finally:
                self._busy = False

        if not self._busy:
            self._busy = True
            self._app.run_worker(run())

    async def review(self, folders: Sequence[str], settings: Settings) -> None:
        """Proposes folders and opens the review, after a word on Sent or an archive.

        A draft is resumed with the folders and settings that it was made with.
        """

        async def propose(_: bool = True) -> None:
            job = Job(
                f"{'Dissolving' if settings.dissolve else 'Proposing folders for'} {', '.join(folders)}",
                stages=7,
            )
            await job.start(partial(self._propose, folders, settings), self._open_review)

        with reporting(self._app):
            if len(folders) == 1 and not settings.dissolve:
                resumed = await asyncio.to_thread(draft_request, self.mailbox, folders[0])
                folders, settings = resumed or (folders, settings)
            scope = await asyncio.to_thread(find_scope, self.mailbox.refreshed(), folders, settings)
            notice = [*scope.notices, "", "Nothing moves until you accept."]
            await (Confirmation("Sort this mail?", notice).ask(propose) if scope.notices else propose())

    async def review_made(self, proposal: "Proposal") -> None:
        await Job("Opening the proposal").start(partial(self._prepare, proposal, False), self._open_review)

    async def leftovers(self) -> None:
        def find(progress: Progress) -> "list[Leftover]":
            from mailsort.filing.leftovers import leftovers

            return leftovers(self.mailbox, progress)

        async def show(left: "list[Leftover]") -> None:
            from mailsort.tui.leftovers import LeftoverScreen

            screen = LeftoverScreen(self, left)
            await self._app.push_screen(
                screen, lambda _: self.move(MoveFlow.finish) if screen.waits else None
            )

        await Job("Looking at the inbox", stages=3).start(find, show)

    async def rules(self) -> None:
        def count(progress: Progress) -> "list[RuleMatches]":
            from mailsort.filing.rulebook import count_matches

            self.mailbox = open_mailbox(self.mailbox.root)
            return count_matches(self.mailbox, self.mailbox.config.rules, progress)

        async def show(rules: "list[RuleMatches]") -> None:
            from mailsort.tui.rules import RulesScreen

            await self._app.push_screen(RulesScreen(self, rules))

        await Job("Trying the rules on past mail", stages=2).start(count, show)

    def _propose(self, folders: Sequence[str], settings: Settings, progress: Progress) -> "Review | str":
        from mailsort.proposing.propose import NothingToProposeError, propose

        gc.unfreeze()
        self.save()
        self.latest = None
        try:
            proposal = propose(self.mailbox.refreshed(), folders, settings, progress)
        except NothingToProposeError as nothing:
            return nothing.message
        return self._prepare(proposal, True, progress)

    def _prepare(self, proposal: "Proposal", resume: bool, progress: Progress) -> "Review | str":
        from mailsort.proposing.editing.review import Review

        progress("Preparing the review", 0, 0)
        start_reader()
        review = Review(self.mailbox.refreshed(), proposal, resume=resume)
        # A full collection that had to walk the survey would stall a key now and then.
        gc.collect()
        gc.freeze()
        progress("Preparing the review", 0, 0)
        return review

    async def _open_review(self, review: "Review | str") -> None:
        if isinstance(review, str):
            await self._app.push_screen(Notice("Nothing to propose", [review]))
            return
        from mailsort.tui.review.screen import ReviewScreen

        self.latest = review
        await self._app.push_screen(ReviewScreen(review), partial(self._accept, review))

    def _accept(self, review: "Review", answer: "Accepted | None") -> None:
        if answer is None:
            return

        def work(progress: Progress) -> list[Outcome]:
            review.save()
            return [apply(review.mailbox, review.accept(answer.only), progress)]

        advice = self._keep_filing()
        for drawer in review.proposal.survey.unthemed[:1]:
            advice += [
                "",
                f"{drawer} has no theme. On the home screen, {keys.named('dissolve')} dissolves it.",
            ]
        if answer.only is not None:
            advice.insert(0, "The other folders are kept as a draft.")
        self.move(lambda moves: moves.carry_out("Moving mail", work, advice), review.mailbox)

    def _keep_filing(self) -> list[str]:
        if self._demo:
            return ["That was only a copy. For your own mail, run `mailsort`, and then `mailsort watch`."]
        place = f"--maildir {shlex.quote(str(self.mailbox.root))}"
        return [
            "To file new mail into these folders as it arrives:",
            f"    mailsort watch {place}",
            "Or run `mailsort sort` after each sync.",
        ]
