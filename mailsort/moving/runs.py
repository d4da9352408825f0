"""What a run has done so far."""

from collections import Counter
from sqlite3 import Connection

import msgspec

from mailsort.moving.plan import UNDO
from mailsort.store import journal
from mailsort.store.journal import Run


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

    @property
    def total(self) -> int:
        return sum(self.moved.values())


def summarise(state: Connection, run: Run) -> RunSummary:
    batches = journal.batches_of(state, run.id)
    moved: Counter[str] = Counter()
    for batch in batches:
        if batch.settled:
            moved[batch.target] += batch.count
    return RunSummary(
        run.id,
        run.kind,
        run.source,
        run.started,
        dict(moved),
        pending=sum(batch.count for batch in batches if not batch.settled),
        taken_back=sum(batch.count for batch in journal.undo_batches(state, run.id)),
        undoes=run.undoes,
        can_undo=run.kind != UNDO and any(batch.closed < batch.count for batch in batches),
    )
