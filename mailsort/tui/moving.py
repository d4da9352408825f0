"""Moving mail: the progress, the wait for a sync, the summary and the undo."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from textual.app import App

from mailsort.mailbox.opening import Mailbox
from mailsort.moving.apply import finish_pending, wait_for_sync
from mailsort.moving.outcome import Outcome, combined
from mailsort.moving.plan import UNDO
from mailsort.moving.undo import preview_undo, undo
from mailsort.progress import Progress
from mailsort.reports.status import pending_plans
from mailsort.reports.wording import describe_run, obstacle_lines, outcome_lines, undo_lines
from mailsort.tui.widgets.dialogs import Confirmation, Notice
from mailsort.tui.widgets.job import Job, StoppedError, run_job

_KEPT = "No mail is lost, and the plan is kept. On the home screen, f finishes it and u takes it back."


async def move(
    app: App[Any],
    mailbox: Mailbox,
    title: str,
    work: Callable[[Progress], list[Outcome]],
    advice: Sequence[str] = (),
) -> None:
    """Sees `work` through, and offers to take it back."""
    try:
        outcomes = await run_job(app, Job(title), work)
        for outcome in outcomes:
            if outcome.waiting:
                await _wait(app, mailbox, outcome)
    except StoppedError:
        pending = await asyncio.to_thread(pending_plans, mailbox)
        await app.push_screen_wait(Notice("Stopped", [_KEPT if pending else "No mail was moved."]))
        return
    whole = combined(outcomes)
    undoable = len(outcomes) == 1 and whole.kind != UNDO and whole.total > 0
    lines = [*outcome_lines(whole), *whole.warnings, "", *(advice if whole.total else ())]
    if await app.push_screen_wait(Notice("Done", lines, undo=undoable)):
        await move(app, mailbox, "Undoing", lambda progress: [undo(mailbox, whole.run, progress)])


async def finish(app: App[Any], mailbox: Mailbox) -> None:
    await move(app, mailbox, "Finishing the plan", lambda progress: finish_pending(mailbox, progress))


async def undo_run(app: App[Any], mailbox: Mailbox, run: int) -> None:
    expected = await asyncio.to_thread(preview_undo, mailbox, run)
    lines = [describe_run(expected.run), "", *undo_lines(expected)]
    if await app.push_screen_wait(Confirmation("Undo this run?", lines)):
        await move(app, mailbox, "Undoing", lambda progress: [undo(mailbox, run, progress)])


async def undo_filing(app: App[Any], mailbox: Mailbox, run: int, key: str, lines: Sequence[str]) -> None:
    if await app.push_screen_wait(Confirmation("Put this message back?", lines)):
        await move(app, mailbox, "Undoing", lambda progress: [undo(mailbox, run, progress, keys=[key])])


async def _wait(app: App[Any], mailbox: Mailbox, outcome: Outcome) -> None:
    notes = [
        *outcome.warnings,
        *obstacle_lines(outcome.waiting),
        "The mail will move as soon as that is done. Stopping keeps the plan.",
    ]
    job = Job("Waiting for a sync", notes)
    await run_job(app, job, lambda progress: wait_for_sync(mailbox, outcome, progress))
