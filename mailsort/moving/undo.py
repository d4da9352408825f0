"""Taking runs back. An undo is a run like any other, with the same care and fresh names."""

import os
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from sqlite3 import Connection

import msgspec

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import Mailbox
from mailsort.maildir.files import is_exported, unique_part
from mailsort.maildir.names import is_within
from mailsort.maildir.tree import NoSuchFolderError, Tree
from mailsort.moving.apply import finish_run, give_up
from mailsort.moving.lookup import CLOCK_SLACK_SECONDS
from mailsort.moving.outcome import Outcome
from mailsort.moving.plan import CHOICE, FILING, RENAME, UNDO
from mailsort.moving.runner import record
from mailsort.moving.runs import RunSummary, summarise
from mailsort.progress import Progress, silently
from mailsort.store import choices, journal, reversals
from mailsort.store.journal import Batch, Run
from mailsort.store.locking import locked
from mailsort.store.placements import moves_made

_ADVICE = "`mailsort history` lists the runs."


class NothingToUndoError(MailsortError):
    """Every run has been taken back, or there was none."""


class UndoPreview(msgspec.Struct, frozen=True):
    """What one undo would do."""

    run: RunSummary
    folder: str | None
    returning: dict[str, int]
    """How many messages leave each folder, if they are all still there."""
    cancelled: int
    """Pending moves that will not be made."""
    syncer: str | None
    earlier: tuple[int, ...] = ()
    """The filings before `run` that go back along with it."""


def preview_undos(
    mailbox: Mailbox, run: int | None = None, folder: str | None = None, since: float | None = None
) -> list[UndoPreview]:
    """The undos, to be made in this order, that take back a run, by default the last.

    With a `folder` or a time `since`, and no `run`, they take back every run that fits.
    """
    with mailbox.state() as state:
        folder = _folder_meant(mailbox.tree, state, folder)
        runs = _choose(state, run, folder, since)
        # Filings are many and independent of each other, so those that follow one another go back together.
        groups = groupby(runs, lambda each: each.source if each.kind in (FILING, CHOICE) else each.id)
        return [_preview(mailbox.tree, state, list(group), folder) for _, group in groups]


def undo(
    mailbox: Mailbox,
    run: int | None = None,
    progress: Progress = silently,
    *,
    folder: str | None = None,
    keys: Collection[str] | None = None,
    earlier: Sequence[int] = (),
) -> Outcome:
    """Takes back a run, by default the last, and the `earlier` filings of its preview.

    `folder`, or the content `keys` of messages, narrow it. Messages that the user has moved or deleted since
    are skipped. What has to wait for a sync stays pending, as with `apply`.
    """
    tree = mailbox.refreshed().tree
    with locked(tree.root, progress), mailbox.state() as state:
        folder = _folder_meant(tree, state, folder)
        numbers = (_choose(state, run, folder, None)[0].id, *earlier)
        for number in numbers:
            _cancel_pending(mailbox, state, number, folder, whole=keys is None)
        runs = [found for number in numbers if (found := journal.find_run(state, number))]
        if not runs:
            return Outcome(kind=UNDO)
        reverse = journal.begin_run(state, UNDO, runs[0].source, runs[0].id)
        for each in runs:
            for batch in _batches(state, each.id, folder):
                if batch.settled:
                    _record_reverse(tree, state, reverse, batch, each.started - CLOCK_SLACK_SECONDS, keys)
        if keys is None:
            choices.take_back(state, runs[0].id, folder)
    return finish_run(mailbox, Outcome(reverse.id, UNDO), progress)


def _folder_meant(tree: Tree, state: Connection, typed: str | None) -> str | None:
    """Only the journal knows a bare parent, or a folder that has gone or is yet to be made."""
    try:
        return tree.resolve(typed) if typed else None
    except NoSuchFolderError:
        if typed and any(is_within(target, typed) for _, _, target, _ in reversals.open_batches(state)):
            return typed
        raise


def _choose(state: Connection, number: int | None, folder: str | None, since: float | None) -> list[Run]:
    if number is not None:
        return [_named_run(state, number, folder)]
    if folder is None and since is None:
        # Running `undo` again after an interruption must finish that undo, and not begin another.
        unfinished = [run.undoes for run in journal.pending_runs(state) if run.undoes]
        last = next((run for run, *_ in reversals.open_batches(state)), 0)
        numbers = set(unfinished[-1:] or [max({last, *choices.standing_runs(state)})])
    else:
        numbers = set(_open_runs(state, folder, since or 0))
    runs = [run for number in sorted(numbers, reverse=True) if (run := journal.find_run(state, number))]
    if not runs:
        where = f" in {folder}" if folder else ""
        raise NothingToUndoError(f"There is nothing to undo{where}{' since then' if since else ''}.", _ADVICE)
    return runs


def _named_run(state: Connection, number: int, folder: str | None) -> Run:
    run = journal.find_run(state, number)
    if run is None:
        raise MailsortError(f"There is no run {number}.", _ADVICE)
    if run.kind == UNDO:
        raise MailsortError(f"Run {number} is itself an undo.", "To sort again, run `mailsort reorganize`.")
    if folder and not _batches(state, number, folder):
        raise MailsortError(f"Run {number} moved nothing to {folder}.", _ADVICE)
    return run


def _open_runs(state: Connection, folder: str | None, since: float) -> Iterator[int]:
    """The mail that a rename brought to `folder` is the user's own, so only `since` takes renames back."""
    renames = choices.Renames(state)
    for number, kind, target, when in reversals.open_batches(state):
        fits = folder is None or (kind != RENAME and _went_to(folder, target, renames.follow(target, when)))
        if fits and when >= since:
            yield number
    for number in choices.standing_runs(state) if folder is None else ():
        if (run := journal.find_run(state, number)) and run.started >= since:
            yield number


def _batches(state: Connection, run: int, folder: str | None) -> list[Batch]:
    """Those of a run's batches that went to `folder`, under today's name or that of their day."""
    batches, follow = journal.batches_of(state, run), choices.Renames(state).follow
    return [b for b in batches if _went_to(folder, b.target, follow(b.target, b.settled or time.time()))]


def _went_to(folder: str | None, *names: str) -> bool:
    """A folder stands for its subfolders too."""
    return folder is None or any(is_within(name, folder) for name in names)


def _preview(tree: Tree, state: Connection, runs: list[Run], folder: str | None) -> UndoPreview:
    returning: Counter[str] = Counter()
    cancelled, follow = 0, choices.Renames(state).follow
    for run in runs:
        returned: Counter[int] = Counter()
        for back in reversals.reversals_of(state, run.id):
            returned[back.undoes] += back.count if back.settled else 0
        for batch in _batches(state, run.id, folder):
            if batch.settled:
                returning[follow(batch.target, batch.settled)] += batch.count - returned[batch.id]
            else:
                cancelled += batch.count
    syncer, earlier = tree.syncer(runs[0].source), tuple(run.id for run in runs[1:])
    summary = summarise(state, runs[0])
    return UndoPreview(summary, folder, dict(+returning), cancelled, syncer.name if syncer else None, earlier)


def _cancel_pending(
    mailbox: Mailbox, state: Connection, number: int, folder: str | None, *, whole: bool
) -> None:
    """Gives up an unfinished undo of the run, which is planned afresh, and what the run has yet to move."""
    undoing = {back.run for back in reversals.reversals_of(state, number) if not back.settled}
    for pending in journal.pending_runs(state):
        if pending.id in undoing:
            give_up(mailbox, state, pending)
        elif pending.id == number and whole:
            batches = _batches(state, number, folder)
            for target in {batch.target for batch in batches if not batch.settled} if folder else [None]:
                give_up(mailbox, state, pending, target)


def _record_reverse(
    tree: Tree, state: Connection, reverse: Run, batch: Batch, since: float, wanted: Collection[str] | None
) -> None:
    """Journals the way back for the messages of a settled batch that are `wanted`, and not back yet."""
    earlier = [back for back in reversals.reversals_of(state, batch.run) if back.undoes == batch.id]
    returned = {file for back in earlier for file in journal.read_columns(state, back.id)[1]}
    home = choices.Renames(state).follow(batch.source, batch.settled or 0)
    by_folder = defaultdict(list)
    for key, folder, file, old_file in _whereabouts(state, batch, {back.run for back in earlier}):
        if file not in returned and (wanted is None or key in wanted):
            by_folder[folder].append((key, file, old_file))
    reversals.close(state, batch.id, len(by_folder.pop(home, ())))
    for folder, messages in by_folder.items():
        back = Batch(folder, home, since, undoes=batch.id)
        # Where no program knows files by name, an exported message gets the one back that a person gave it.
        named = [each for each in messages if is_exported(each[2]) and _is_free(tree, home, each[2])]
        if named:
            keys, files, old_files = zip(*named, strict=True)
            journal.add_batch(state, reverse.id, back, (keys, files, old_files))
        if rest := list(set(messages).difference(named)) if named else messages:
            record(state, reverse, back, [key for key, _, _ in rest], [file for _, file, _ in rest])


def _is_free(tree: Tree, folder: str, file: str) -> bool:
    shared = tree.syncer(folder, [file]) or tree.account(folder).served
    return not shared and not os.path.lexists(tree.path(folder) / file)


def _whereabouts(state: Connection, batch: Batch, undos: set[int]) -> Iterator[tuple[str, str, str, str]]:
    """Each message's key, its folder and file after all renames of folders, and its file before the move.

    The batch's own `undos` do not count as renames.
    """
    follow, settled = choices.Renames(state, foreign=True).follow, batch.settled or 0
    carried = defaultdict(list)
    for move in moves_made(state, since=settled, kind=RENAME):
        if move.run not in undos:
            carried[move.key].append(move)
    here = follow(batch.target, settled)
    for key, old_file, file in zip(*journal.read_columns(state, batch.id), strict=True):
        folder = here
        moves, after = carried.get(key, []), settled
        while onward := [m for m in moves if m.time >= after and follow(m.source, m.time) == folder]:
            # Identical messages share a key, so each takes a move of its own: by name if that still holds.
            move = next((m for m in onward if unique_part(m.old_file) == unique_part(file)), onward[0])
            moves.remove(move)
            folder, file, after = follow(move.folder, move.time), move.file, move.time
        yield key, folder, file, old_file
