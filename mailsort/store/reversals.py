"""What the journal says about taking runs back."""

from collections.abc import Iterator
from sqlite3 import Connection

import msgspec


class Reversal(msgspec.Struct, frozen=True):
    """A batch of an undo."""

    id: int
    run: int
    undoes: int
    """The batch that it takes back."""
    count: int
    settled: float | None


def reversals_of(state: Connection, run: int) -> list[Reversal]:
    """The batches, pending or settled, that take back those of `run`."""
    query = """SELECT back.id, back.run, back.undoes, back.count, back.settled
        FROM batches JOIN batches AS back ON back.undoes = batches.id WHERE batches.run = ?"""
    return [Reversal(*row) for row in state.execute(query, (run,))]


def open_batches(state: Connection) -> Iterator[tuple[int, str, str, float]]:
    """The run, kind, target and time of each batch that is left to take back, the newest run first."""
    return state.execute(
        """SELECT run, kind, target, coalesce(settled, started) FROM batches JOIN runs ON runs.id = run
        WHERE batches.undoes IS NULL AND closed < count ORDER BY run DESC"""
    )


def close(state: Connection, batch: int, count: int) -> None:
    """Notes that so many of a batch's messages need no move to be back."""
    state.execute("UPDATE batches SET closed = closed + ? WHERE id = ?", (count, batch))
