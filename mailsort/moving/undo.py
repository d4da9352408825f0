"""Taking a run back. An undo is a run like any other, with the same care and fresh names."""

from collections import Counter
from collections.abc import Collection
from sqlite3 import Connection

import msgspec

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import Mailbox
from mailsort.maildir.tree import Tree
from mailsort.moving.apply import finish_run, give_up
from mailsort.moving.lookup import CLOCK_SLACK_SECONDS
from mailsort.moving.outcome import Outcome
from mailsort.moving.plan import UNDO
from mailsort.moving.runner import record
from mailsort.moving.runs import RunSummary, summarise
from mailsort.progress import Progress, silently
from mailsort.store import journal
from mailsort.store.journal import Batch, Run
from mailsort.store.locking import locked


class NothingToUndoError(MailsortError):
    """Every run has been taken back, or there was none."""


class UndoPreview(msgspec.Struct, frozen=True):
    run: RunSummary
    folder: str | None
    returning: dict[str, int]
    """How many messages leave each folder, if they are all still there."""
    cancelled: int
    """Pending moves that will not be made."""
    syncer: str | None


def preview_undo(mailbox: Mailbox, run: int | None = None, folder: str | None = None) -> UndoPreview:
    """What `undo` would take back. Pass its `run.id` on, as the watcher may add a run meanwhile."""
    with mailbox.state() as state:
        chosen, folder = _choose(mailbox.tree, state, run, folder)
        batches = [batch for batch in journal.batches_of(state, chosen.id) if folder in (None, batch.target)]
        returning: Counter[str] = Counter()
        for batch in batches:
            returning[batch.target] += batch.count if batch.settled else 0
        for batch in journal.undo_batches(state, chosen.id):
            returning[batch.source] -= batch.count
        cancelled = sum(batch.count for batch in batches if not batch.settled)
        syncer = mailbox.tree.syncer(chosen.source)
        return UndoPreview(
            summarise(state, chosen), folder, dict(+returning), cancelled, syncer.name if syncer else None
        )


def undo(
    mailbox: Mailbox,
    run: int | None = None,
    progress: Progress = silently,
    *,
    folder: str | None = None,
    keys: Collection[str] | None = None,
) -> Outcome:
    """Takes back a run, by default the last. `folder`, or the content `keys` of messages, narrow it.

    Messages that the user has moved or deleted since are skipped. What has to wait for a sync stays
    pending, as with `apply`.
    """
    tree = mailbox.refreshed().tree
    with locked(tree.root, progress), mailbox.state() as state:
        chosen, folder = _choose(tree, state, run, folder)
        for pending in journal.pending_runs(state):
            if pending.undoes == chosen.id:
                give_up(mailbox, state, pending)
            elif pending.id == chosen.id and keys is None:
                give_up(mailbox, state, pending, folder)
        if journal.find_run(state, chosen.id) is None:
            return Outcome(kind=UNDO)
        reverse = journal.begin_run(state, UNDO, chosen.source, chosen.id)
        _record_reverse(state, chosen, reverse, folder, keys)
    return finish_run(mailbox, Outcome(reverse.id, UNDO), progress)


def _choose(tree: Tree, state: Connection, number: int | None, typed: str | None) -> tuple[Run, str | None]:
    advice = "`mailsort history` lists the runs."
    folder = tree.resolve(typed) if typed else None
    if number is None:
        # Running `undo` again after an interruption must finish that undo, and not begin another.
        unfinished = [run.undoes for run in journal.pending_runs(state) if run.undoes and not folder]
        run = journal.find_run(state, unfinished[-1]) if unfinished else journal.last_open_run(state, folder)
        if run is None:
            raise NothingToUndoError(f"There is nothing to undo{f' in {folder}' if folder else ''}.", advice)
        return run, folder
    run = journal.find_run(state, number)
    if run is None:
        raise MailsortError(f"There is no run {number}.", advice)
    if run.kind == UNDO:
        raise MailsortError(f"Run {number} is itself an undo.", "To sort again, run `mailsort reorganize`.")
    if folder and all(batch.target != folder for batch in journal.batches_of(state, number)):
        raise MailsortError(f"Run {number} moved nothing to {folder}.", advice)
    return run, folder


def _record_reverse(
    state: Connection, run: Run, reverse: Run, folder: str | None, keys: Collection[str] | None
) -> None:
    returned = {
        file
        for batch in journal.undo_batches(state, run.id)
        for file in journal.read_columns(state, batch.id)[1]
    }
    for batch in journal.batches_of(state, run.id):
        if batch.settled and folder in (None, batch.target):
            found_keys, _, files = columns = journal.read_columns(state, batch.id)
            if returned or keys is not None:
                wanted = (i for i, key in enumerate(found_keys) if keys is None or key in keys)
                found_keys, _, files = journal.select(
                    columns, (i for i in wanted if files[i] not in returned)
                )
            back = Batch(batch.target, batch.source, run.started - CLOCK_SLACK_SECONDS, undoes=batch.id)
            record(state, reverse, back, found_keys, files)
