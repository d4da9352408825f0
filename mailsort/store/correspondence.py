"""Whom the user has written to, and which messages they have answered."""

import json
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from sqlite3 import Connection

from mailsort.maildir.files import MailFile
from mailsort.reading.message import Message

_ANSWERS_SECONDS = 30 * 86400
"""Mail that was answered longer ago has been read for long enough anyway."""


@dataclass
class Correspondence:
    """Addresses and Message-IDs, each with the key of the message that shows it."""

    addresses: set[tuple[str, str]] = field(default_factory=set)
    answered: set[tuple[str, str]] = field(default_factory=set)

    def add(self, file: MailFile, message: Message, *, sent: bool) -> None:
        """Takes in what a message shows if it is in Sent, or is marked as replied to."""
        if sent:
            addresses, answered = set(message.recipients) - {message.sender}, message.references
        elif "R" in file.flags and message.sender and _is_from_person(message):
            addresses, answered = {message.sender}, (*message.references, message.message_id)
        else:
            return
        self.addresses.update((address, message.key) for address in addresses)
        if message.date > time.time() - _ANSWERS_SECONDS:
            self.answered.update((message_id, message.key) for message_id in answered if message_id)

    def save(self, state: Connection) -> None:
        state.executemany("INSERT OR IGNORE INTO correspondents VALUES (?, ?)", self.addresses)
        state.executemany("INSERT OR IGNORE INTO answered VALUES (?, ?)", self.answered)

    def written_to(self, state: Connection, addresses: Collection[str]) -> set[str]:
        """Those of the addresses that are here or in the state."""
        return _among(state, "correspondents WHERE address", addresses, self.addresses)

    def answered_among(self, state: Connection, message_ids: Collection[str]) -> set[str]:
        return _among(state, "answered WHERE message_id", message_ids, self.answered)


def forget_deleted(state: Connection) -> None:
    for table in ("correspondents", "answered"):
        state.execute(
            f"""DELETE FROM {table}
            WHERE key != '' AND NOT EXISTS (SELECT 1 FROM files WHERE files.key = {table}.key)"""
        )


def _is_from_person(message: Message) -> bool:
    from mailsort.reading.kinds import Kind  # Its patterns are slow to load, for a `sort` with nothing new.

    return message.kind == Kind.PERSON


def _among(
    state: Connection, column: str, wanted: Collection[str], unsaved: set[tuple[str, str]]
) -> set[str]:
    query = f"SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM {column} = value)"
    saved = {value for (value,) in state.execute(query, (json.dumps(list(wanted)),))}
    return saved | {value for value, _ in unsaved}.intersection(wanted)
