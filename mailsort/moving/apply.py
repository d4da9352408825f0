"""Carrying out a plan, and finishing one that had to wait or was cut short."""

import time
from collections import Counter
from sqlite3 import Connection

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import Mailbox
from mailsort.maildir.tree import Tree
from mailsort.moving.clearing import clear_away
from mailsort.moving.commands import run_command
from mailsort.moving.lookup import CLOCK_SLACK_SECONDS
from mailsort.moving.outcome import Outcome
from mailsort.moving.plan import FILING, Plan
from mailsort.moving.preview import Preview, preview, route
from mailsort.moving.runner import Runner, record
from mailsort.progress import Progress, silently
from mailsort.store import journal
from mailsort.store.journal import Batch, Run
from mailsort.store.locking import locked

__all__ = ["Outcome", "Preview", "apply", "finish_pending", "preview", "wait_for_sync"]

_POLL_SECONDS = 0.5


def apply(mailbox: Mailbox, plan: Plan, progress: Progress = silently) -> Outcome:
    """Makes the folders, and moves what is safe to move now.

    What has to wait is named in `Outcome.waiting` and stays pending, except in a FILING plan, which the
    caller makes again later. A newer plan for a folder takes the place of a pending one. If `progress`
    raises, the rest stays pending until the user finishes or undoes it.
    """
    tree = mailbox.refreshed().tree
    routes, staying = route(tree, plan)
    for _, target in routes:
        tree.require_layout(target)
    outcome = Outcome(kind=plan.kind, skipped=staying)
    if not routes:
        return outcome
    with locked(tree.root, progress), mailbox.state() as state:
        for earlier in journal.pending_runs(state):
            if earlier.kind == FILING or (plan.kind != FILING and earlier.source == plan.source):
                abandon(tree, state, earlier)
        run = journal.begin_run(state, plan.kind, plan.source)
        for (source, target), messages in routes.items():
            files = [message.file for message in messages]
            since = min(min(file.mtime_ns for file in files) / 1e9, time.time()) - CLOCK_SLACK_SECONDS
            keys = [message.key for message in messages]
            record(state, run, Batch(source, target, since), keys, [f"{f.side}/{f.name}" for f in files])
        state.commit()
        runner = carry_out(tree, state, run, outcome, progress, resumed=False)
    conclude(mailbox, runner, outcome)
    return outcome if plan.kind == FILING else sync_and_resume(mailbox, outcome, progress)


def finish_pending(
    mailbox: Mailbox, progress: Progress = silently, *, unattended: bool = False
) -> list[Outcome]:
    """Goes on with each run that waited for a sync or crashed. Costs one query if there is none.

    An `unattended` caller neither runs the sync command nor resumes what the user or an error stopped.
    """
    with mailbox.state() as state:
        runs = [run for run in journal.pending_runs(state) if not (unattended and run.stopped)]
    outcomes = [_resume(mailbox, Outcome(run.id, run.kind), progress) for run in runs]
    return outcomes if unattended else [sync_and_resume(mailbox, outcome, progress) for outcome in outcomes]


def finish_run(mailbox: Mailbox, outcome: Outcome, progress: Progress = silently) -> Outcome:
    """Carries out the journalled run that `outcome` names. Do not hold the Maildir's lock."""
    return sync_and_resume(mailbox, _resume(mailbox, outcome, progress), progress)


def give_up(mailbox: Mailbox, state: Connection, run: Run, folder: str | None = None) -> None:
    """Cancels the pending moves of a run, or those to `folder`. Hold the Maildir's lock."""
    abandon(mailbox.refreshed().tree, state, run, folder)


def wait_for_sync(mailbox: Mailbox, outcome: Outcome, progress: Progress = silently) -> Outcome:
    """Blocks until the run is complete. If `progress` raises in the wait, the plan stays pending."""
    while outcome.waiting and outcome.run is not None and outcome.kind != FILING:
        progress(outcome.waiting[0].reason, 0, 0)
        time.sleep(_POLL_SECONDS)
        _resume(mailbox, outcome, progress)
    return outcome


def sync_and_resume(mailbox: Mailbox, outcome: Outcome, progress: Progress) -> Outcome:
    """Runs the user's sync command, if there is one and it would help."""
    command = mailbox.config.sync_command
    if command and any(obstacle.folders and not obstacle.needs_user for obstacle in outcome.waiting):
        progress("Syncing", 0, 0)
        outcome.warnings += filter(None, [run_command("sync_command", command)])
        _resume(mailbox, outcome, progress)
    return outcome


def abandon(tree: Tree, state: Connection, run: Run, folder: str | None = None) -> None:
    Runner(tree, state, run, Outcome()).abandon(folder)
    journal.forget_if_empty(state, run.id)
    state.commit()


def carry_out(
    tree: Tree, state: Connection, run: Run, outcome: Outcome, progress: Progress, *, resumed: bool
) -> Runner:
    """The part of a run that needs the lock."""
    runner = Runner(tree, state, run, outcome)
    if resumed and run.kind == FILING:
        runner.abandon()
    runner.proceed(progress, resumed=resumed)
    moved: Counter[str] = Counter()
    for batch in journal.batches_of(state, run.id):
        if batch.settled:
            moved[batch.target] += batch.count
    outcome.moved = dict(moved)
    if not journal.pending_batches(state, run.id):
        clear_away(tree, state, run, outcome)
    outcome.run = None if journal.forget_if_empty(state, run.id) else run.id
    return runner


def conclude(mailbox: Mailbox, runner: Runner, outcome: Outcome) -> None:
    """The part that must not hold the lock, as the hook may be slow or run mailsort itself."""
    if runner.moved_any and mailbox.config.after_move:
        outcome.warnings += filter(None, [run_command("after_move", mailbox.config.after_move)])
    if runner.failure:
        raise runner.failure


def _resume(mailbox: Mailbox, outcome: Outcome, progress: Progress) -> Outcome:
    tree = mailbox.refreshed().tree
    with locked(tree.root, progress), mailbox.state() as state:
        run = journal.find_run(state, outcome.run or 0)
        if run is None:
            raise MailsortError("Another mailsort has cancelled this plan.", "See `mailsort history`.")
        if run.stopped:
            journal.set_stopped(state, run.id, False)
            state.commit()
        runner = carry_out(tree, state, run, outcome, progress, resumed=True)
    conclude(mailbox, runner, outcome)
    return outcome
