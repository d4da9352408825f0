"""Moving mail: the progress, the consent to connect, the wait for a sync, the summary and the undo."""

import asyncio
from collections.abc import Callable, Sequence

from textual.app import App

from mailsort.errors import FAILURES, explained
from mailsort.filing.undoing import undo_previews
from mailsort.mailbox.opening import Mailbox
from mailsort.moving.apply import finish_pending, finish_run, wait_for_sync
from mailsort.moving.outcome import Outcome, combined
from mailsort.moving.plan import UNDO
from mailsort.moving.undo import undo
from mailsort.progress import Progress
from mailsort.reports.status import pending_plans
from mailsort.reports.wording import describe_run, obstacle_lines, outcome_lines, undo_lines
from mailsort.server import consent
from mailsort.tui import keys
from mailsort.tui.widgets.dialogs import Confirmation, Notice
from mailsort.tui.widgets.job import Job, StoppedError

_STAGES = 3
"""On a server: signing in, syncing and moving."""


class MoveFlow:
    """Each method leads through several dialogs, so only a worker may wait for it."""

    def __init__(self, app: App[None], mailbox: Mailbox) -> None:
        self._app, self._mailbox = app, mailbox

    async def carry_out(
        self, title: str, work: Callable[[Progress], list[Outcome]], advice: Sequence[str] = ()
    ) -> None:
        """Sees `work` through, and offers to take it back."""
        try:
            outcomes = await Job(title, stages=_STAGES).run(work)
            for outcome in outcomes:
                if not await self._completed(outcome):
                    return
        except StoppedError:
            pending = await asyncio.to_thread(pending_plans, self._mailbox)
            await self._app.push_screen_wait(
                Notice("Stopped", [_kept() if pending else "No mail was moved."])
            )
            return
        whole = combined(outcomes)
        undoable = len(outcomes) == 1 and whole.kind != UNDO and whole.total > 0
        lines = [*outcome_lines(whole), *whole.warnings, "", *(advice if whole.total else ())]
        if await self._app.push_screen_wait(Notice("Done", lines, undo=undoable)):
            await self.carry_out("Undoing", lambda progress: [undo(self._mailbox, whole.run, progress)])

    async def finish(self) -> None:
        await self.carry_out("Finishing the plan", lambda progress: finish_pending(self._mailbox, progress))

    async def undo_run(self, run: int) -> None:
        [expected] = await asyncio.to_thread(undo_previews, self._mailbox, run)
        lines = [describe_run(expected.run), "", *undo_lines(expected)]
        if await self._app.push_screen_wait(Confirmation("Undo this run?", lines)):
            await self.carry_out("Undoing", lambda progress: [undo(self._mailbox, run, progress)])

    async def undo_filing(self, run: int, key: str, lines: Sequence[str]) -> None:
        if await self._app.push_screen_wait(Confirmation("Put this message back?", lines)):
            await self.carry_out("Undoing", lambda progress: [undo(self._mailbox, run, progress, keys=[key])])

    async def _completed(self, outcome: Outcome) -> bool:
        """Offers to connect if that is what the run waits for, and waits for anything else."""
        for offer in await asyncio.to_thread(consent.offers_for, self._mailbox, outcome.waiting):
            if reasons := await self._connect(offer, outcome):
                await self._app.push_screen_wait(Notice("The plan waits", [*reasons, "", _kept()]))
                return False
        if outcome.waiting:
            notes = [
                *outcome.warnings,
                *obstacle_lines(outcome.waiting),
                "",
                "The mail moves as soon as that is done. Stopping keeps the plan.",
            ]
            await Job("Waiting", notes).run(lambda progress: wait_for_sync(self._mailbox, outcome, progress))
        return True

    async def _connect(self, offer: consent.Offer, outcome: Outcome) -> list[str]:
        """Returns why it did not, if so."""

        def sign_in(progress: Progress) -> list[str]:
            progress("Signing in", 0, 0)
            return consent.connect(self._mailbox, offer)

        if not await self._app.push_screen_wait(Confirmation(offer.question, offer.lines)):
            return list(obstacle_lines(outcome.waiting))
        try:
            findings = await Job("Connecting").run(sign_in)
        except FAILURES as error:
            return [explained(error).message, explained(error).advice]
        await Job("Moving mail on the server", findings, _STAGES).run(
            lambda progress: finish_run(self._mailbox, outcome, progress)
        )
        return []


def _kept() -> str:
    ways = f"{keys.named('finish')} finishes it and {keys.named('undo')} takes it back"
    return f"No mail is lost, and the plan is kept. On the home screen, {ways}."
