"""What a run has done so far."""

from collections import Counter
from sqlite3 import Connection

import msgspec

from mailsort.moving.plan import CHOICE, RENAME, SWITCH, UNDO
from mailsort.store import choices, journal
from mailsort.store.journal import Run
from mailsort.store.reversals import reversals_of


class RunSummary(msgspec.Struct, frozen=True):
    id: int
    kind: str
    source: str
    started: float
    moved: dict[str, int]
    """How many messages each folder received."""
    pending: int
    """Moves that wait for a sync, or that an interruption left."""
    taken_back: int
    undoes: int | None
    can_undo: bool
    title: str = ""
    """What it was, in a few words."""

    @property
    def total(self) -> int:
        return sum(self.moved.values())


def summarise(state: Connection, run: Run) -> RunSummary:
    """The run's counts as of now."""
    batches = journal.batches_of(state, run.id)
    moved: Counter[str] = Counter()
    for batch in batches:
        if batch.settled:
            moved[batch.target] += batch.count
    stands = run.kind in (RENAME, SWITCH) and run.id in choices.standing_runs(state)
    return RunSummary(
        run.id,
        run.kind,
        run.source,
        run.started,
        dict(moved),
        pending=sum(batch.count for batch in batches if not batch.settled),
        taken_back=sum(back.count for back in reversals_of(state, run.id) if back.settled),
        undoes=run.undoes,
        can_undo=stands or (run.kind != UNDO and any(batch.closed < batch.count for batch in batches)),
        title=_title(state, run, {batch.undoes for batch in batches}),
    )


def _title(state: Connection, run: Run, reversed_batches: set[int | None]) -> str:
    if run.undoes:
        others = reversed_batches - {batch.id for batch in journal.batches_of(state, run.undoes)}
        return f"undo of run {run.undoes}{' and earlier filings' if others else ''}"
    if run.kind == SWITCH:
        return f"filing into {run.source} switched {'on' if choices.switched_on(state, run.id) else 'off'}"
    if run.kind == RENAME and (renames := choices.renames_of(state, run.id)):
        old, new, merged = msgspec.structs.astuple(renames[0])
        return f"merge {old} into {new}" if merged else f"rename {old} to {new}"
    return f"filed by you from {run.source}" if run.kind == CHOICE else f"{run.kind} {run.source}"
