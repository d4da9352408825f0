"""Where each message of an account is, and how it got there."""

import json
from collections.abc import Collection, Iterable, Mapping
from enum import StrEnum
from sqlite3 import Connection

import msgspec

from mailsort.store.journal import split_column


class Standing(StrEnum):
    DUE = "due"
    """New in the inbox, and waiting for a decision."""
    HELD = "held"
    """To be decided again when its flags change."""
    LEFT = "left"
    FOUND = "found"
    """It was there before filing began, or was put there by a reorganize or a server's filter."""
    FILED = "filed"
    MOVED = "moved"
    """By the user, or by their undoing a filing."""


class Entry(msgspec.Struct, frozen=True, gc=False):
    key: str
    folder: str
    standing: str
    former: str | None = None
    revision: int = 0


class Ledger:
    def __init__(self, state: Connection, inbox: str) -> None:
        self._state, self._inbox = state, inbox

    def switch_on(self, old_keys: Iterable[str]) -> None:
        self._state.execute(
            """INSERT INTO accounts (inbox, old_keys) VALUES (?1, ?2)
            ON CONFLICT (inbox) DO UPDATE SET old_keys = ?2""",
            (self._inbox, "\0".join(old_keys).encode()),
        )
        self.restand([entry.key for entry in self.having([Standing.DUE, Standing.HELD])], Standing.FOUND)

    def is_on(self) -> bool:
        return bool(self._state.execute("SELECT 1 FROM accounts WHERE inbox = ?", (self._inbox,)).fetchone())

    def old_keys(self) -> set[str]:
        query = "SELECT old_keys FROM accounts WHERE inbox = ?"
        return {key for (keys,) in self._state.execute(query, (self._inbox,)) for key in split_column(keys)}

    def position(self) -> tuple[float | None, int]:
        """How far the journal has been followed, and the revision."""
        query = "SELECT followed, revision FROM accounts WHERE inbox = ?"
        return self._state.execute(query, (self._inbox,)).fetchone() or (None, 0)

    def advance(self, followed: float, revision: int) -> None:
        query = "UPDATE accounts SET followed = ?, revision = ? WHERE inbox = ?"
        self._state.execute(query, (followed, revision, self._inbox))

    def entries(self, keys: Iterable[str]) -> dict[str, Entry]:
        found = self._select("key IN (SELECT value FROM json_each(?))", json.dumps(list(keys)))
        return {entry.key: entry for entry in found}

    def having(self, standings: Collection[Standing], after: int = -1, limit: int = -1) -> list[Entry]:
        """The entries written after a revision, newest first."""
        found = [
            entry
            for standing in standings
            for entry in self._select(
                "standing = ? AND revision > ? ORDER BY revision DESC LIMIT ?", standing, after, limit
            )
        ]
        found.sort(key=lambda entry: -entry.revision)
        return found if limit < 0 else found[:limit]

    def count(self, standings: Collection[Standing], after: int) -> int:
        query = "SELECT count(*) FROM messages WHERE inbox = ? AND standing = ? AND revision > ?"
        return sum(self._state.execute(query, (self._inbox, each, after)).fetchone()[0] for each in standings)

    def write(self, entries: Iterable[Entry]) -> None:
        rows = ((self._inbox, e.key, e.folder, e.standing, e.former, e.revision) for e in entries)
        self._state.executemany("REPLACE INTO messages VALUES (?, ?, ?, ?, ?, ?)", rows)

    def restand(self, keys: Iterable[str], standing: Standing) -> None:
        query = "UPDATE messages SET standing = ? WHERE inbox = ? AND key = ?"
        self._state.executemany(query, ((standing, self._inbox, key) for key in keys))

    def rename(self, renames: Mapping[str, str]) -> None:
        for old, new in renames.items():
            for column in ("folder", "former"):
                query = f"UPDATE messages SET {column} = ? WHERE inbox = ? AND {column} = ?"
                self._state.execute(query, (new, self._inbox, old))

    def keys_in(self, folder: str) -> set[str]:
        """The messages that were last seen there, whether or not they still exist."""
        return {entry.key for entry in self._select("folder = ?", folder)}

    def _select(self, condition: str, *values: object) -> list[Entry]:
        query = f"SELECT {', '.join(Entry.__struct_fields__)} FROM messages WHERE inbox = ? AND {condition}"
        return [Entry(*row) for row in self._state.execute(query, (self._inbox, *values))]
