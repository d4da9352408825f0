"""What the journal says about single messages."""

from collections.abc import Iterator
from sqlite3 import Connection

import msgspec

from mailsort.store.journal import split_column


class Placement(msgspec.Struct, frozen=True, gc=False):
    """One move that mailsort made."""

    key: str
    run: int
    kind: str
    """That of the run: "reorganize", "filing" or "undo"."""
    source: str
    folder: str
    file: str
    """The `side/name` that the message was given in `folder`."""
    time: float

    @property
    def undone(self) -> bool:
        """This move took another back."""
        return self.kind == "undo"


def moves_made(
    state: Connection, *, since: float = 0, key: str | None = None, kind: str | None = None
) -> Iterator[Placement]:
    """Every move after the time `since`, oldest first. `key` and `kind` narrow it."""
    rows = state.execute(
        """SELECT run, kind, batches.source, target, settled, keys, new_files
        FROM batches JOIN runs ON runs.id = run JOIN batch_messages ON batch = batches.id
        WHERE settled > ?1 AND (?2 IS NULL OR kind = ?2) AND (?3 IS NULL OR instr(keys, ?3))
        ORDER BY settled, batches.id""",
        (since, kind, key and key.encode()),
    )
    for run, run_kind, source, target, settled, keys, files in rows:
        for found, file in zip(split_column(keys), split_column(files), strict=True):
            if key is None or found == key:
                yield Placement(found, run, run_kind, source, target, file, settled)


def placements(state: Connection) -> dict[str, Placement]:
    """The latest move of each message, by content key."""
    return {placement.key: placement for placement in moves_made(state)}


def time_before_last(state: Connection, kind: str, count: int) -> float:
    """A `since` that leaves at least the last `count` moves of that kind."""
    row = state.execute(
        """SELECT settled FROM batches JOIN runs ON runs.id = run WHERE kind = ? AND settled IS NOT NULL
        ORDER BY settled DESC LIMIT 1 OFFSET ?""",
        (kind, count),
    ).fetchone()
    return row[0] if row else 0
