"""Where each message of an account is, and how it got there."""

import json
import os
from collections.abc import Collection, Iterable, Sequence
from sqlite3 import Connection
from typing import Any

import msgspec

from mailsort.classifier.decision import Standing


class Entry(msgspec.Struct, frozen=True, gc=False):
    key: str
    folder: str
    standing: Standing
    former: str | None = None
    revision: int = 0
    duplicated: bool = False


class Position(msgspec.Struct, frozen=True):
    """How far the ledger has got. The schema explains the fields."""

    started: float = 0
    token: str = msgspec.field(default_factory=lambda: os.urandom(8).hex())
    followed: float = 0
    revision: int = 0
    capacity: int = 0


class Placed(msgspec.Struct, frozen=True, gc=False):
    """An entry, and a file of that message in its folder."""

    entry: Entry
    side: str
    name: str


_STANDINGS = {standing.value: standing for standing in Standing}
_COLUMNS = ", ".join(f"messages.{field}" for field in Entry.__struct_fields__)


class Ledger:
    def __init__(self, state: Connection, inbox: str) -> None:
        self._state, self._inbox = state, inbox

    def position(self) -> Position | None:
        """None before the first update."""
        query = f"SELECT {', '.join(Position.__struct_fields__)} FROM accounts WHERE inbox = ?"
        row = self._state.execute(query, (self._inbox,)).fetchone()
        return Position(*row) if row else None

    def advance(self, position: Position) -> None:
        row = (self._inbox, *msgspec.structs.astuple(position))
        self._state.execute("REPLACE INTO accounts VALUES (?, ?, ?, ?, ?, ?)", row)

    def entries(self, keys: Iterable[str]) -> dict[str, Entry]:
        query = (
            f"SELECT {_COLUMNS} FROM json_each(?) CROSS JOIN messages ON inbox = ? AND messages.key = value"
        )
        return {
            row[0]: _entry(row) for row in self._state.execute(query, (json.dumps(list(keys)), self._inbox))
        }

    def placed(self, standings: Collection[Standing], after: int = -1, limit: int = -1) -> list[Placed]:
        """The last `limit` existing messages that took their place after a revision, oldest first."""
        query = f"""SELECT {_COLUMNS}, side, name FROM messages INDEXED BY messages_by_standing
            CROSS JOIN files ON files.key = messages.key
            CROSS JOIN directories ON id = directory AND directories.folder = messages.folder
            WHERE messages.inbox = ? AND standing = ? AND revision > ? ORDER BY revision DESC LIMIT ?"""
        found = [
            _placed(row)
            for standing in standings
            for row in self._state.execute(query, (self._inbox, standing, after, limit))
        ]
        found.sort(key=lambda each: each.entry.revision)
        return found if limit < 0 else found[-limit:]

    def placed_by_key(self, keys: Iterable[str]) -> list[Placed]:
        """The files that these messages have in their folders."""
        query = f"""SELECT {_COLUMNS}, side, name FROM json_each(?)
            CROSS JOIN messages ON messages.inbox = ? AND messages.key = value
            CROSS JOIN files ON files.key = messages.key
            CROSS JOIN directories ON directories.id = directory AND directories.folder = messages.folder"""
        return list(map(_placed, self._state.execute(query, (json.dumps(list(keys)), self._inbox))))

    def latest(self, standings: Collection[Standing]) -> int:
        """The last revision that gave a message one of these standings."""
        query = "SELECT max(revision) FROM messages WHERE inbox = ? AND standing = ?"
        return max(self._state.execute(query, (self._inbox, each)).fetchone()[0] or 0 for each in standings)

    def holds(self, folder: str, after: int = -1) -> bool:
        """Whether the folder has a message that came after a revision, and not by filing."""
        query = """SELECT 1 FROM directories CROSS JOIN files ON id = directory
            CROSS JOIN messages ON messages.inbox = ?1 AND messages.key = files.key
            WHERE directories.inbox = ?1 AND directories.folder = ?2
            AND messages.folder = ?2 AND revision > ?3 AND standing != ?4 LIMIT 1"""
        return bool(self._state.execute(query, (self._inbox, folder, after, Standing.FILED)).fetchone())

    def write(self, entries: Iterable[Entry]) -> None:
        rows = (
            (self._inbox, e.key, e.folder, e.standing, e.former, e.revision, e.duplicated) for e in entries
        )
        self._state.executemany("REPLACE INTO messages VALUES (?, ?, ?, ?, ?, ?, ?, 0)", rows)

    def set_standing(self, keys: Iterable[str], standing: Standing) -> None:
        query = "UPDATE messages SET standing = ? WHERE inbox = ? AND key = ?"
        self._state.executemany(query, ((standing, self._inbox, key) for key in keys))

    def rename(self, old: str, new: str) -> None:
        for column in ("folder", "former"):
            query = f"UPDATE messages SET {column} = ? WHERE inbox = ? AND {column} = ?"
            self._state.execute(query, (new, self._inbox, old))

    def note_departures(self, keys: Iterable[str], revision: int) -> None:
        """These messages have no file any more."""
        query = "UPDATE messages SET departed = ? WHERE inbox = ? AND key = ?"
        self._state.executemany(query, ((revision, self._inbox, key) for key in keys))

    def size(self) -> int:
        """How many messages it has a row for, deleted ones among them."""
        query = "SELECT count(*) FROM messages WHERE inbox = ?"
        return int(self._state.execute(query, (self._inbox,)).fetchone()[0])

    def deleted(self) -> list[str]:
        """The messages without a file, in the order in which they went."""
        query = """SELECT key FROM messages WHERE inbox = ?
            AND NOT EXISTS (SELECT 1 FROM files WHERE files.key = messages.key) ORDER BY departed, revision"""
        return [key for (key,) in self._state.execute(query, (self._inbox,))]

    def forget(self, keys: Iterable[str]) -> None:
        query = "DELETE FROM messages WHERE inbox = ? AND key = ?"
        self._state.executemany(query, ((self._inbox, key) for key in keys))


def _entry(row: Sequence[Any]) -> Entry:
    return Entry(row[0], row[1], _STANDINGS[row[2]], row[3], row[4], bool(row[5]))


def _placed(row: Sequence[Any]) -> Placed:
    return Placed(_entry(row), row[-2], os.fsdecode(row[-1]))
