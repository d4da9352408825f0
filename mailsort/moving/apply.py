"""Carrying out a plan, and finishing one that had to wait or was cut short."""

import os
import shlex
import time
from collections import Counter
from collections.abc import Sequence
from sqlite3 import Connection

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import Mailbox
from mailsort.maildir.files import scan_mail
from mailsort.maildir.folders import remove_empty_folder
from mailsort.maildir.tree import Tree
from mailsort.moving.lookup import CLOCK_SLACK_SECONDS
from mailsort.moving.outcome import Outcome
from mailsort.moving.plan import FILING, Plan
from mailsort.moving.preview import Preview, preview, route
from mailsort.moving.runner import Runner, exclusive, record
from mailsort.progress import Progress, silently
from mailsort.store import journal
from mailsort.store.journal import Batch, Run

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
    with exclusive(tree, progress), mailbox.state() as state:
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
        _run_command("sync_command", command, outcome)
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
    if run.undoes and not journal.pending_batches(state, run.id):
        _clear_away(tree, state, run.undoes, outcome)
    outcome.run = None if journal.forget_if_empty(state, run.id) else run.id
    return runner


def conclude(mailbox: Mailbox, runner: Runner, outcome: Outcome) -> None:
    """The part that must not hold the lock, as the hook may be slow or run mailsort itself."""
    if runner.moved_any and mailbox.config.after_move:
        _run_command("after_move", mailbox.config.after_move, outcome)
    if runner.failure:
        raise runner.failure


def _resume(mailbox: Mailbox, outcome: Outcome, progress: Progress) -> Outcome:
    tree = mailbox.refreshed().tree
    with exclusive(tree, progress), mailbox.state() as state:
        run = journal.find_run(state, outcome.run or 0)
        if run is None:
            raise MailsortError("Another mailsort has cancelled this plan.", "See `mailsort history`.")
        if run.stopped:
            journal.set_stopped(state, run.id, False)
            state.commit()
        runner = carry_out(tree, state, run, outcome, progress, resumed=True)
    conclude(mailbox, runner, outcome)
    return outcome


def _clear_away(tree: Tree, state: Connection, undone: int, outcome: Outcome) -> None:
    """Removes the emptied folders that a run made, unless another program may know of them."""
    in_use = {batch.target for batch in journal.batches_of(state, undone) if batch.closed < batch.count}
    for folder in sorted(set(journal.created_folders(state, undone)) - in_use, reverse=True):
        path, account = tree.path(folder), tree.account(folder)
        if not tree.exists(folder) or any(scan_mail(path)):
            continue
        shared = tree.syncer(folder) or account.served
        if not shared and remove_empty_folder(account, path):
            outcome.removed_folders.insert(0, folder)
        else:
            outcome.left_folders.insert(0, folder)


def _run_command(setting: str, command: Sequence[str], outcome: Outcome) -> None:
    import subprocess

    words = list(map(os.path.expanduser, command))
    try:
        # Its output is dropped, as a syncer's may hold secrets and would tear the UI.
        quiet = subprocess.DEVNULL
        code = subprocess.run(words, stdin=quiet, stdout=quiet, stderr=quiet, check=False).returncode
    except OSError as error:
        outcome.warnings.append(f"`{setting}` could not be started: {words[0]}: {error.strerror}.")
    else:
        if code:
            outcome.warnings.append(f"`{setting}` exited with {code}. To see why, run: {shlex.join(words)}")
