"""The mail that stays in an inbox for now, and when it has to be decided again."""

import json
import os
import time
from collections.abc import Iterable, Mapping
from enum import StrEnum
from sqlite3 import Connection

import msgspec

from mailsort.maildir.files import MailFile
from mailsort.reading.message import Message


class Cause(StrEnum):
    """Why mail stays, strongest first. Each value describes such mail in a summary."""

    URGENT = "unread codes, invitations and alerts"
    FLAGGED = "flagged"
    CORRESPONDENT = "from people you write to"
    UNUSUAL = "unread and unlike its sender's other mail"
    FOLDER = "not yet due in its folder"


class Hold(msgspec.Struct, frozen=True):
    cause: Cause
    file: MailFile
    message: Message
    """The anchor: the message that is the reason for its whole thread to stay."""
    state: str
    """What is true of the anchor, such as "is an unread bounce"."""
    release: str
    """What ends the hold, such as "once it is read"."""
    until: float | None = None
    """When time ends it, if it does."""

    def reason(self, message: Message) -> str:
        """A sentence about a message of the thread."""
        return f"{'It' if message.key == self.message.key else 'A message in its thread'} {self.state}."


_IN_INBOX = """SELECT 1 FROM files JOIN directories ON id = directory
    WHERE directories.inbox = holds.inbox AND folder = holds.inbox"""


class HeldMail:
    """The holds on record in one account."""

    def __init__(self, state: Connection, inbox: str) -> None:
        self._state, self._inbox = state, inbox

    def record(self, holds: Mapping[str, Hold], unread: set[str], settings: str) -> None:
        """`holds` are by key. A message that was once `unread` stays known as such."""
        unread = unread | self.once_unread()
        rows = [
            (
                self._inbox,
                key,
                hold.message.key,
                os.fsencode(hold.file.name),
                hold.message.message_id if hold.cause == Cause.CORRESPONDENT else None,
                hold.until,
                settings,
                key in unread,
            )
            for key, hold in holds.items()
        ]
        self._state.executemany("REPLACE INTO holds VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows)

    def release(self, keys: Iterable[str]) -> None:
        query = "DELETE FROM holds WHERE inbox = ? AND key IN (SELECT value FROM json_each(?))"
        self._state.execute(query, (self._inbox, json.dumps(list(keys))))

    def lapsed(self, settings: str) -> set[str]:
        """The messages whose time is up, whose settings differ, or whose anchor has changed."""
        return self._keys(
            f"""SELECT key FROM holds WHERE inbox = ? AND (
                until <= ? OR settings != ?
                OR EXISTS (SELECT 1 FROM answered WHERE message_id = awaits_answer)
                OR NOT EXISTS ({_IN_INBOX} AND files.key = anchor AND name = anchor_file)
            )""",
            time.time(),
            settings,
        )

    def all(self) -> set[str]:
        return self._keys("SELECT key FROM holds WHERE inbox = ?")

    def once_unread(self) -> set[str]:
        return self._keys("SELECT key FROM holds WHERE inbox = ? AND was_unread")

    def anchors_of(self, keys: Iterable[str]) -> set[str]:
        query = "SELECT anchor FROM holds WHERE inbox = ? AND key IN (SELECT value FROM json_each(?))"
        return self._keys(query, json.dumps(list(keys)))

    def latest_anchors(self, count: int) -> set[str]:
        query = """SELECT anchor FROM holds JOIN decisions USING (key) WHERE inbox = ?
            GROUP BY anchor ORDER BY max(time) DESC LIMIT ?"""
        return self._keys(query, count)

    def _keys(self, query: str, *values: object) -> set[str]:
        return {key for (key,) in self._state.execute(query, (self._inbox, *values))}


def forget_departed(state: Connection) -> None:
    """Drops the holds on mail that is no longer in its inbox."""
    state.execute(f"DELETE FROM holds WHERE NOT EXISTS ({_IN_INBOX} AND files.key = holds.key)")
