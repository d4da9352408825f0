"""Carrying out a plan, and finishing one that had to wait or was cut short."""

import time
from collections.abc import Sequence
from sqlite3 import Connection

from mailsort.mailbox.opening import Mailbox
from mailsort.moving.execution import Execution, backoff, run_hook
from mailsort.moving.lookup import CLOCK_SLACK_SECONDS
from mailsort.moving.movers import RunContext
from mailsort.moving.outcome import Outcome
from mailsort.moving.plan import FILING, REORGANIZE, Plan, PlannedMessage
from mailsort.moving.preview import Preview, preview
from mailsort.moving.routes import Routes, route
from mailsort.moving.runner import Runner, record
from mailsort.moving.servers import Servers
from mailsort.moving.sync_setup import SyncSetup
from mailsort.progress import Progress, silently
from mailsort.server.syncing import is_in_own_sync
from mailsort.store import choices, journal
from mailsort.store.journal import Batch, Run
from mailsort.text import counted

__all__ = [
    "Outcome",
    "Preview",
    "apply",
    "finish_pending",
    "finish_run",
    "give_up",
    "preview",
    "wait_for_sync",
]

_POLL_SECONDS = 0.5


def apply(mailbox: Mailbox, plan: Plan, progress: Progress = silently, *, replace: bool = True) -> Outcome:
    """Makes the folders, and moves what is safe to move now.

    What has to wait is named in `Outcome.waiting` and stays pending, except in a FILING plan, which the
    caller makes again later. If `progress` raises, the rest stays pending until the user finishes or undoes
    it. A reorganize may `replace` a pending one of the same folder. Otherwise a pending plan loses only the
    messages that this one moves. The warnings tell of either.
    """
    mailbox = mailbox.refreshed()
    routes, staying = route(mailbox, plan)
    for _, target in routes:
        mailbox.tree.require_layout(target)
    outcome = Outcome(kind=plan.kind, skipped=staying)
    if not (routes or plan.renames) or (plan.kind == FILING and is_in_own_sync(mailbox)):
        return outcome

    def write_run(state: Connection) -> Run:
        if plan.kind != FILING:
            outcome.warnings += _make_way(mailbox, state, plan, routes, replace=replace)
        run = journal.begin_run(state, plan.kind, plan.source)
        choices.note_renames(state, plan.renames, run.id)
        for (source, target), messages in routes.items():
            _record_route(state, run, source, target, messages)
        state.commit()
        return run

    execution = Execution(mailbox, outcome, progress, attended=plan.kind != FILING)
    if plan.kind == FILING:
        _upload_first(mailbox, routes, execution.servers)
    return execution.carry_out(write_run)


def finish_run(
    mailbox: Mailbox, outcome: Outcome, progress: Progress = silently, *, unattended: bool = False
) -> Outcome:
    """Carries out the journalled run that `outcome` names. Do not hold the Maildir's lock.

    An `unattended` call runs no sync for the sake of local moves, and lets a server that failed rest.
    """
    return Execution(mailbox, outcome, progress, attended=not unattended).carry_out()


def finish_pending(
    mailbox: Mailbox, progress: Progress = silently, *, unattended: bool = False
) -> list[Outcome]:
    """Goes on with each run that waited or crashed. Costs two queries if there is none.

    An `unattended` caller does not resume what the user or an error stopped.
    """
    if is_in_own_sync(mailbox):
        return []
    with mailbox.state() as state:
        runs = [run for run in journal.pending_runs(state) if not (unattended and run.stopped)]
    work = (mailbox.root, "in transit")
    resting = unattended and backoff.obstacles(work) is not None
    with Servers(mailbox, progress) as servers:
        if servers.bring_down(run_syncer=not resting):
            backoff.note_success(work)
        elif not resting:
            backoff.note_failure(work, [])
    warnings = [] if resting else servers.warnings
    if servers.brought_down:
        warnings += filter(None, [run_hook(mailbox)])
    outcomes = [
        finish_run(mailbox, Outcome(run.id, run.kind), progress, unattended=unattended) for run in runs
    ]
    # Like a filing, bringing down what has already moved is no plan for a caller to announce.
    return [*outcomes, Outcome(kind=FILING, warnings=warnings)] if warnings else outcomes


def give_up(mailbox: Mailbox, state: Connection, run: Run, folder: str | None = None) -> None:
    """Cancels the pending moves of a run, or those to `folder`. Hold the Maildir's lock.

    It raises if a move on the server was cut short, and the server cannot be asked how far that got.
    """
    mailbox = mailbox.refreshed()
    with Servers(mailbox, silently) as servers:
        Runner(RunContext(mailbox, state, run, silently), servers, Outcome(), resumed=True).abandon(folder)
    journal.forget_if_empty(state, run.id)
    state.commit()


def wait_for_sync(mailbox: Mailbox, outcome: Outcome, progress: Progress = silently) -> Outcome:
    """Blocks until the run is complete. If `progress` raises in the wait, the plan stays pending."""
    while outcome.waiting and outcome.run is not None and outcome.kind != FILING:
        progress(outcome.waiting[0].reason, 0, 0)
        time.sleep(_POLL_SECONDS)
        finish_run(mailbox, outcome, progress, unattended=True)
    return outcome


def _make_way(mailbox: Mailbox, state: Connection, plan: Plan, routes: Routes, *, replace: bool) -> list[str]:
    """Takes from the pending runs what the new plan overrules, and says so."""
    told = []
    for run in journal.pending_runs(state):
        before = sum(batch.count for batch in journal.pending_batches(state, run.id))
        if run.kind == FILING:
            give_up(mailbox, state, run)
        elif replace and run.kind == plan.kind == REORGANIZE and run.source == plan.source:
            give_up(mailbox, state, run)
            told.append(
                f"This replaces the pending plan for {run.source}, which had {counted(before, 'move')} left."
            )
        else:
            with Servers(mailbox, silently) as servers:
                runner = Runner(RunContext(mailbox, state, run, silently), servers, Outcome(), resumed=True)
                taken = runner.release({(source, m.key) for (source, _), ms in routes.items() for m in ms})
            if taken:
                told.append(
                    f"This plan takes over {counted(taken, 'message')} from the pending run {run.id}."
                )
            if journal.pending_batches(state, run.id):
                told.append(f"Run {run.id} is pending too. `mailsort apply` finishes it.")
            journal.forget_if_empty(state, run.id)
    return told


def _record_route(
    state: Connection, run: Run, source: str, target: str, messages: Sequence[PlannedMessage]
) -> None:
    if not messages:
        journal.add_batch(state, run.id, Batch(source, target, 0), ((), (), ()))
    for despite_flag in (False, True):
        if chosen := [message for message in messages if message.despite_flag == despite_flag]:
            files = [message.file for message in chosen]
            since = min(min(file.mtime_ns for file in files) / 1e9, time.time()) - CLOCK_SLACK_SECONDS
            batch = Batch(source, target, since, despite_flag=despite_flag)
            record(
                state, run, batch, [message.key for message in chosen], [f"{f.side}/{f.name}" for f in files]
            )


def _upload_first(mailbox: Mailbox, routes: Routes, servers: Servers) -> None:
    """Filing needs a sync before it only for mail that was delivered here, and that the server lacks."""
    for (source, target), messages in routes.items():
        if any(",U=" not in message.file.name for message in messages):
            setup = SyncSetup(mailbox, source)
            if setup.on_server and setup.account:
                with mailbox.state() as state:
                    if not setup.server_obstacle(state, target):
                        servers.to_sync[setup.account.identity] = setup.account
