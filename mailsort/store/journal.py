"""The journal: moves that are about to be made, and moves that were.

A run is written whole before its first rename. Its unsettled batches are the pending plan, whether it
waits for a sync or was cut short.
"""

import time
from collections.abc import Iterable, Mapping, Sequence
from sqlite3 import Connection

import msgspec

Columns = tuple[Sequence[str], Sequence[str], Sequence[str]]
"""The keys, old files and new files of a batch. Files are written `side/name`.

Once a server has moved a message, its new file is a reference to its UID there.
"""


class Run(msgspec.Struct, frozen=True):
    id: int
    kind: str
    source: str
    started: float
    undoes: int | None
    stopped: int


class Batch(msgspec.Struct, frozen=True):
    """Messages that go from one folder to one other. The schema explains the fields."""

    source: str
    target: str
    since: float
    undoes: int | None = None
    despite_flag: bool = False
    run: int = 0
    settled: float | None = None
    count: int = 0
    closed: int = 0
    id: int = 0


_RUNS = f"SELECT {', '.join(Run.__struct_fields__)} FROM runs"
_BATCHES = f"SELECT {', '.join(Batch.__struct_fields__)} FROM batches"


def begin_run(state: Connection, kind: str, source: str, undoes: int | None = None) -> Run:
    values = (kind, source, time.time(), undoes)
    cursor = state.execute("INSERT INTO runs (kind, source, started, undoes) VALUES (?, ?, ?, ?)", values)
    return Run(cursor.lastrowid or 0, *values, stopped=0)


def add_batch(state: Connection, run: int, batch: Batch, columns: Columns) -> None:
    cursor = state.execute(
        "INSERT INTO batches (run, source, target, since, undoes, despite_flag, count) "
        "VALUES (?, ?, ?, ?, ?, ?, ?)",
        (run, batch.source, batch.target, batch.since, batch.undoes, batch.despite_flag, len(columns[0])),
    )
    _write_columns(state, cursor.lastrowid or 0, columns)


def stop_flushing(state: Connection) -> None:
    """For a run that is safely written. What a power cut loses of its progress, the folders still show."""
    state.commit()
    state.execute("PRAGMA synchronous = NORMAL")


def settle(
    state: Connection, batch: Batch, columns: Columns, moved: Mapping[int, str], *, finished: bool
) -> None:
    """Cuts a batch down to what `moved`. If it is `finished`, the other messages need no second try."""
    if batch.undoes is not None:
        dealt_with = batch.count if finished else len(moved)
        state.execute("UPDATE batches SET closed = closed + ? WHERE id = ?", (dealt_with, batch.undoes))
    if not moved:
        state.execute("DELETE FROM batch_messages WHERE batch = ?", (batch.id,))
        state.execute("DELETE FROM batches WHERE id = ?", (batch.id,))
        return
    if list(moved.values()) != columns[2]:
        keys, old_files, _ = select(columns, moved)
        _write_columns(state, batch.id, (keys, old_files, list(moved.values())))
    state.execute(
        "UPDATE batches SET settled = ?, count = ? WHERE id = ?", (time.time(), len(moved), batch.id)
    )


def select(columns: Columns, positions: Iterable[int]) -> Columns:
    chosen = list(positions)
    keys, old_files, new_files = ([column[index] for index in chosen] for column in columns)
    return keys, old_files, new_files


def set_stopped(state: Connection, run: int, stopped: bool) -> None:
    state.execute("UPDATE runs SET stopped = ? WHERE id = ?", (stopped, run))


def forget_if_empty(state: Connection, run: int) -> bool:
    """Removes a run that has changed nothing. Says whether it did."""
    cursor = state.execute(
        """DELETE FROM runs WHERE id = :run AND NOT EXISTS (SELECT 1 FROM batches WHERE run = :run)
        AND NOT EXISTS (SELECT 1 FROM created_folders WHERE run = :run)
        AND NOT EXISTS (SELECT 1 FROM renames WHERE run = :run)
        AND NOT EXISTS (SELECT 1 FROM choices WHERE run = :run)""",
        {"run": run},
    )
    return cursor.rowcount > 0


def note_created(state: Connection, run: int, folder: str) -> None:
    state.execute("INSERT OR IGNORE INTO created_folders VALUES (?, ?)", (run, folder))


def created_folders(state: Connection, run: int) -> list[str]:
    return [row[0] for row in state.execute("SELECT folder FROM created_folders WHERE run = ?", (run,))]


def find_run(state: Connection, run: int) -> Run | None:
    row = state.execute(f"{_RUNS} WHERE id = ?", (run,)).fetchone()
    return Run(*row) if row else None


def recent_runs(state: Connection, since: float, limit: int | None, *, without: str) -> list[Run]:
    """Newest first, `without` one kind. A run that waited counts from when it moved its mail."""
    query = f"""{_RUNS} WHERE kind != ?3
        AND (started >= ?1 OR EXISTS (SELECT 1 FROM batches WHERE run = runs.id AND settled >= ?1))
        ORDER BY id DESC LIMIT ?2"""
    return [Run(*row) for row in state.execute(query, (since, limit or -1, without))]


def pending_runs(state: Connection) -> list[Run]:
    query = f"{_RUNS} WHERE id IN (SELECT run FROM batches WHERE settled IS NULL) ORDER BY id"
    return [Run(*row) for row in state.execute(query)]


def batches_of(state: Connection, run: int) -> list[Batch]:
    return [Batch(*row) for row in state.execute(f"{_BATCHES} WHERE run = ? ORDER BY id", (run,))]


def pending_batches(state: Connection, run: int, route: tuple[str, str] | None = None) -> list[Batch]:
    """`route` narrows them to one source and target."""
    narrowed = "AND source = ? AND target = ?" if route else ""
    query = f"{_BATCHES} WHERE run = ? AND settled IS NULL {narrowed} ORDER BY id"
    return [Batch(*row) for row in state.execute(query, (run, *(route or ())))]


def redirect(state: Connection, batches: Iterable[Batch], source: str, target: str) -> None:
    rows = [(source, target, batch.id) for batch in batches]
    state.executemany("UPDATE batches SET source = ?, target = ? WHERE id = ?", rows)


def read_columns(state: Connection, batch: int) -> Columns:
    query = "SELECT keys, old_files, new_files FROM batch_messages WHERE batch = ?"
    keys, old_files, new_files = map(split_column, state.execute(query, (batch,)).fetchone())
    return keys, old_files, new_files


def split_column(column: bytes) -> list[str]:
    return column.decode("utf-8", "surrogateescape").split("\0") if column else []


def _write_columns(state: Connection, batch: int, columns: Columns) -> None:
    joined = ["\0".join(column).encode("utf-8", "surrogateescape") for column in columns]
    state.execute("INSERT OR REPLACE INTO batch_messages VALUES (?, ?, ?, ?)", (batch, *joined))
