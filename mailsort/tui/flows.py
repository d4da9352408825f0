"""The paths that lead through several screens: from a folder to its review, and on to the moves."""

import gc
import shlex
import sys
from collections.abc import Awaitable, Callable
from contextlib import redirect_stderr
from multiprocessing import resource_tracker
from typing import TYPE_CHECKING, Any

from textual.app import App

from mailsort.mailbox.opening import Mailbox
from mailsort.moving.apply import apply
from mailsort.moving.outcome import Outcome
from mailsort.progress import Progress
from mailsort.proposing.settings import Settings
from mailsort.tui import moving
from mailsort.tui.widgets.dialogs import Notice, reporting
from mailsort.tui.widgets.job import Job, StoppedError, run_job
from mailsort.tui.widgets.text import short_path

if TYPE_CHECKING:
    from mailsort.proposing.editing.review import Review
    from mailsort.proposing.proposal import Proposal


class Flows:
    def __init__(self, app: App[Any], mailbox: Mailbox, *, demo: bool) -> None:
        self._app, self._mailbox, self._demo, self._busy = app, mailbox, demo, False
        self.latest: Review | None = None
        """Its last edits may be unsaved when the app closes."""

    @property
    def place(self) -> str:
        return "a throwaway copy of the sample" if self._demo else short_path(self._mailbox.root)

    def start(self, flow: Callable[[], Awaitable[None]]) -> None:
        """One at a time: a key that is pressed twice must not move mail twice."""

        async def run() -> None:
            try:
                with reporting(self._app):
                    await flow()
            finally:
                self._busy = False

        if not self._busy:
            self._busy = True
            self._app.run_worker(run())

    def review(self, folder: str, proposal: "Proposal | None" = None) -> None:
        self.start(lambda: self._review(folder, proposal))

    async def _review(self, folder: str, proposal: "Proposal | None") -> None:
        job = Job(f"Proposing folders for {folder}", stages=7)
        try:
            review = await run_job(self._app, job, lambda progress: self._prepare(folder, proposal, progress))
        except StoppedError:
            return
        if isinstance(review, str):
            await self._app.push_screen(Notice("Nothing to propose", [review]))
            return
        from mailsort.tui.review.screen import ReviewScreen

        self.latest = review
        answer = await self._app.push_screen_wait(ReviewScreen(review))
        if answer:
            await self._accept(review, answer.only)

    def _prepare(self, folder: str, proposal: "Proposal | None", progress: Progress) -> "Review | str":
        """In a thread, so that the screen is alive while numpy and scipy load."""
        from mailsort.proposing.editing.review import Review
        from mailsort.proposing.propose import NothingToProposeError, propose

        # The pool that reads mail needs this helper, which cannot start with Textual's stand-in for stderr.
        with redirect_stderr(sys.__stderr__):
            resource_tracker.ensure_running()
        gc.unfreeze()
        mailbox, self.latest = self._mailbox.refreshed(), None
        try:
            made = proposal or propose(mailbox, folder, Settings(), progress)
        except NothingToProposeError as nothing:
            return nothing.message
        progress("Preparing the review", 0, 0)
        review = Review(mailbox, made, resume=proposal is None)
        # A full collection that had to walk the survey would stall a key now and then.
        gc.collect()
        gc.freeze()
        progress("Preparing the review", 0, 0)
        return review

    async def _accept(self, review: "Review", only: set[int] | None) -> None:
        def work(progress: Progress) -> list[Outcome]:
            review.save()
            return [apply(review.mailbox, review.accept(only), progress)]

        advice = self._keep_filing()
        if only is not None:
            advice.insert(0, "The other folders are kept as a draft.")
        await moving.move(self._app, review.mailbox, "Moving mail", work, advice)

    def _keep_filing(self) -> list[str]:
        if self._demo:
            return ["That was only a copy. For your own mail, run `mailsort`, and then `mailsort watch`."]
        place = f"--maildir {shlex.quote(str(self._mailbox.root))}"
        return [
            "To file new mail into these folders as it arrives:",
            f"    mailsort watch {place}",
            "Or run `mailsort sort` after each sync.",
        ]
