"""What the journal says about single messages."""

from collections.abc import Collection, Iterable, Iterator
from sqlite3 import Connection

import msgspec

from mailsort.maildir.files import unique_part
from mailsort.store.choices import Renames
from mailsort.store.journal import split_column


class Placement(msgspec.Struct, frozen=True, gc=False):
    """One move that mailsort made."""

    key: str
    run: int
    kind: str
    """That of the run. The undo of a rename counts as a rename."""
    source: str
    folder: str
    file: str
    """The `side/name` that the message was given in `folder`."""
    time: float
    old_file: str = ""
    """The one that it had in `source`."""

    @property
    def undone(self) -> bool:
        """This move took another back."""
        return self.kind == "undo"


def moves_made(
    state: Connection, *, since: float = 0, key: str | None = None, kind: str | None = None
) -> Iterator[Placement]:
    """Every move after the time `since`, oldest first. `key` and `kind` narrow it."""
    rows = state.execute(
        """SELECT run, coalesce(renaming.kind, runs.kind) AS called, batches.source, target, settled,
            keys, new_files, old_files
        FROM batches JOIN runs ON runs.id = run JOIN batch_messages ON batch = batches.id
        LEFT JOIN runs AS renaming ON renaming.id = runs.undoes AND renaming.kind = 'rename'
        WHERE settled > ?1 AND (?2 IS NULL OR called = ?2) AND (?3 IS NULL OR instr(keys, ?3))
        ORDER BY settled, batches.id""",
        (since, kind, key and key.encode()),
    )
    for run, run_kind, source, target, settled, *columns in rows:
        for found, file, old_file in zip(*map(split_column, columns), strict=True):
            if key is None or found == key:
                yield Placement(found, run, run_kind, source, target, file, settled, old_file)


def moves_of(state: Connection, keys: Collection[str]) -> dict[str, list[Placement]]:
    """The moves of those messages that have any, oldest first."""
    found: dict[str, list[Placement]] = {}
    for move in moves_made(state, key=next(iter(keys)) if len(keys) == 1 else None) if keys else ():
        if move.key in keys:
            found.setdefault(move.key, []).append(move)
    return found


def predates(folder: str, name: str, moves: Iterable[Placement]) -> bool:
    """Whether a file has the place and name that one of these moves took from its message.

    No mail program gives that name back. The file is from a backup, or awaits the sync that removes it.
    """
    unique = unique_part(name)
    return any(move.source == folder and unique == unique_part(move.old_file[4:]) for move in moves)


def overruled(state: Connection, mail: Iterable[tuple[str, str, str]]) -> list[bool]:
    """For each key, folder and file name: whether the user moved it after mailsort, or undid its filing."""
    places = list(mail)
    history, renames = moves_of(state, {key for key, _, _ in places}), Renames(state)

    def is_overruled(key: str, folder: str, name: str) -> bool:
        moves = [move for move in history.get(key, ()) if move.kind != "rename"]
        if not moves:
            return False
        last = moves[-1]
        if last.undone:
            return any(move.kind == "filing" for move in moves)
        in_place = folder in (last.folder, renames.follow(last.folder, last.time))
        return not in_place and not predates(folder, name, moves)

    return [is_overruled(*place) for place in places]


def time_before_last(state: Connection, kind: str, count: int) -> float:
    """A `since` that leaves at least the last `count` moves of that kind."""
    row = state.execute(
        """SELECT settled FROM batches JOIN runs ON runs.id = run WHERE kind = ? AND settled IS NOT NULL
        ORDER BY settled DESC LIMIT 1 OFFSET ?""",
        (kind, count),
    ).fetchone()
    return row[0] if row else 0


def forget_filings(state: Connection, inbox: str) -> None:
    """Drops from the journal an inbox's filings, and their undos, of mail that the ledger has forgotten."""
    runs = """SELECT runs.id FROM runs LEFT JOIN runs AS undone ON undone.id = runs.undoes
        WHERE runs.source = ?1 AND coalesce(undone.kind, runs.kind) IN ('filing', 'choice')"""
    batches = f"""SELECT id, keys FROM batches JOIN batch_messages ON batch = id
        WHERE settled IS NOT NULL AND run IN ({runs})"""
    known = {key for (key,) in state.execute("SELECT key FROM messages WHERE inbox = ?", (inbox,))}
    dead = [
        (batch,) for batch, keys in state.execute(batches, (inbox,)) if known.isdisjoint(split_column(keys))
    ]
    state.executemany("DELETE FROM batch_messages WHERE batch = ?", dead)
    state.executemany("DELETE FROM batches WHERE id = ?", dead)
    # The newest run stays, as its number would be given out again.
    state.execute(
        f"""DELETE FROM runs WHERE id IN ({runs}) AND id < (SELECT max(id) FROM runs)
        AND id NOT IN (SELECT run FROM batches UNION SELECT undoes FROM runs WHERE undoes)""",
        (inbox,),
    )
