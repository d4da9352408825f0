"""What filing made of each message, and of the mail that it left."""

import time
from collections.abc import Mapping, Sequence
from sqlite3 import Connection

import msgspec

from mailsort.classifier.decision import Decision, Standing
from mailsort.store.journal import split_column


class Group(msgspec.Struct, frozen=True):
    inbox: str
    time: float
    keys: list[str]
    subject: str


def record(state: Connection, decisions: Mapping[str, Decision]) -> None:
    now = time.time()
    rows = [(key, now, each.folder, each.confidence, each.reason) for key, each in decisions.items()]
    state.executemany("REPLACE INTO decisions VALUES (?, ?, ?, ?, ?)", rows)


def decision_on(state: Connection, key: str) -> Decision | None:
    row = state.execute("SELECT folder, reason, confidence FROM decisions WHERE key = ?", (key,)).fetchone()
    return Decision(*row) if row else None


def left_in_doubt(state: Connection, limit: int) -> list[tuple[str, str]]:
    """The inbox and key of the latest mail that is left. A rule or a lesson leaves mail without a doubt."""
    query = """SELECT inbox, key FROM accounts
        CROSS JOIN messages INDEXED BY messages_by_standing USING (inbox) CROSS JOIN decisions USING (key)
        WHERE standing = ? AND confidence < 1 AND EXISTS (SELECT 1 FROM files WHERE files.key = messages.key)
        ORDER BY time DESC LIMIT ?"""
    return state.execute(query, (Standing.LEFT, limit)).fetchall()


def forget_deleted(state: Connection) -> int:
    """Drops the decisions on mail that no ledger has any more, and counts them."""
    return state.execute(
        """DELETE FROM decisions WHERE NOT EXISTS (
            SELECT 1 FROM accounts CROSS JOIN messages USING (inbox) WHERE messages.key = decisions.key
        )"""
    ).rowcount


def set_group(state: Connection, inbox: str, keys: Sequence[str], subject: str) -> None:
    row = (inbox, time.time(), "\0".join(keys).encode(), subject)
    state.execute("REPLACE INTO new_groups VALUES (?, ?, ?, ?)", row)


def groups(state: Connection, kind: str) -> list[Group]:
    """The groups whose inbox has had no run of that kind since they were noticed."""
    rows = state.execute(
        """SELECT * FROM new_groups
        WHERE NOT EXISTS (SELECT 1 FROM runs WHERE kind = ? AND source = inbox AND started > time)""",
        (kind,),
    )
    return [Group(inbox, when, split_column(keys), subject) for inbox, when, keys, subject in rows]
