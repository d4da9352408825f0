"""The files of an account as they were last listed, so that only what has changed is read."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable
from sqlite3 import Connection

import msgspec


class Directory(msgspec.Struct, frozen=True):
    folder: str
    side: str


class Copy(msgspec.Struct, frozen=True, gc=False):
    """One file of a message."""

    folder: str
    side: str
    name: bytes


class Listings:
    def __init__(self, state: Connection, inbox: str) -> None:
        self._state, self._inbox = state, inbox

    def stamps(self) -> dict[Directory, str]:
        rows = self._state.execute(
            "SELECT folder, side, stamp FROM directories WHERE inbox = ?", (self._inbox,)
        )
        return {Directory(folder, side): stamp for folder, side, stamp in rows}

    def names(self, directory: Directory) -> set[bytes]:
        rows = self._state.execute("SELECT name FROM files WHERE directory = ?", (self._number(directory),))
        return {name for (name,) in rows}

    def update(
        self,
        directory: Directory,
        stamp: str,
        gone: Iterable[bytes],
        added: Iterable[tuple[bytes, tuple[str, str] | None]],
    ) -> set[str]:
        """`added` are names with their keys and Message-IDs. Returns the keys of those `gone`."""
        self._state.execute(
            """INSERT INTO directories (inbox, folder, side, stamp) VALUES (?, ?, ?, ?4)
            ON CONFLICT DO UPDATE SET stamp = ?4""",
            (self._inbox, directory.folder, directory.side, stamp),
        )
        number, query = (
            self._number(directory),
            "DELETE FROM files WHERE directory = ? AND name = ? RETURNING key",
        )
        keys = {key for name in gone for (key,) in self._state.execute(query, (number, name)) if key}
        rows = ((number, name, *(identity or (None, None))) for name, identity in added)
        self._state.executemany("REPLACE INTO files VALUES (?, ?, ?, ?)", rows)
        return keys

    def drop(self, directory: Directory) -> set[str]:
        keys = self.update(directory, "", self.names(directory), ())
        self._state.execute("DELETE FROM directories WHERE id = ?", (self._number(directory),))
        return keys

    def copies_of(self, keys: Iterable[str]) -> dict[str, list[Copy]]:
        """The files of each message that has any."""
        rows = self._state.execute(
            """SELECT files.key, folder, side, name FROM json_each(?) CROSS JOIN files ON files.key = value
            CROSS JOIN directories ON directories.id = directory WHERE inbox = ?""",
            (json.dumps(sorted(keys)), self._inbox),
        )
        found = defaultdict(list)
        for key, folder, side, name in rows:
            found[key].append(Copy(folder, side, name))
        return dict(found)

    def keys_with_ids(self, folder: str, message_ids: Iterable[str]) -> set[str]:
        """The messages in a folder that have one of these Message-IDs."""
        rows = self._state.execute(
            """SELECT files.key FROM directories CROSS JOIN files ON directories.id = directory
            WHERE inbox = ? AND folder = ? AND message_id IN (SELECT value FROM json_each(?))""",
            (self._inbox, folder, json.dumps(list(message_ids))),
        )
        return {key for (key,) in rows}

    def size(self, folder: str) -> int:
        query = (
            "SELECT count(key) FROM directories JOIN files ON id = directory WHERE inbox = ? AND folder = ?"
        )
        return int(self._state.execute(query, (self._inbox, folder)).fetchone()[0])

    def find(self, message_id: str) -> list[tuple[Directory, str]]:
        rows = self._state.execute(
            """SELECT folder, side, name FROM files JOIN directories ON id = directory
            WHERE inbox = ? AND message_id = ? COLLATE NOCASE""",
            (self._inbox, message_id),
        )
        return [(Directory(folder, side), os.fsdecode(name)) for folder, side, name in rows]

    def _number(self, directory: Directory) -> int | None:
        query = "SELECT id FROM directories WHERE inbox = ? AND folder = ? AND side = ?"
        row = self._state.execute(query, (self._inbox, directory.folder, directory.side)).fetchone()
        return row[0] if row else None
