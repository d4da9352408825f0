"""What earlier proposals for a folder were answered with."""

import time
from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from mailsort.store.journal import split_column


class Reviewed(NamedTuple):
    folders: set[str]
    """Those that the unfiled mail has been compared with."""
    binned: set[str]
    rejected: set[str]
    """Like `binned`, content keys."""


def add_review(state: Connection, source: str, review: Reviewed) -> None:
    state.execute("INSERT INTO reviews VALUES (?, ?, ?, ?, ?)", (source, time.time(), *map(_join, review)))


def reviewed(state: Connection, source: str) -> Reviewed:
    """All reviews of `source` as one, apart from those whose run has been undone."""
    rows = state.execute(
        """SELECT folders, binned, rejected FROM reviews WHERE source = ?1 AND NOT EXISTS (
            SELECT 1 FROM runs WHERE undoes = (
                SELECT min(id) FROM runs WHERE kind = 'reorganize' AND source = ?1 AND started >= accepted
            )
        )""",
        (source,),
    )
    whole = Reviewed(set(), set(), set())
    for row in rows:
        for known, column in zip(whole, row, strict=True):
            known.update(split_column(column))
    return whole


def filled_from(state: Connection, source: str) -> set[str]:
    """The folders that hold mail from a reorganize of `source`."""
    query = """SELECT DISTINCT target FROM batches JOIN runs ON runs.id = run
        WHERE kind = 'reorganize' AND runs.source = ? AND settled IS NOT NULL AND closed < count"""
    return {folder for (folder,) in state.execute(query, (source,))}


def _join(values: Iterable[str]) -> bytes:
    return "\0".join(values).encode("utf-8", "surrogateescape")
