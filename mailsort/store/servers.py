"""The servers that the user has allowed mailsort to connect to."""

from sqlite3 import Connection

from mailsort.maildir.syncers.access import Namespace


def allow(state: Connection, identity: str, namespace: Namespace) -> None:
    state.execute("REPLACE INTO servers VALUES (?, ?, ?)", (identity, namespace.prefix, namespace.delimiter))


def namespace_of(state: Connection, identity: str) -> Namespace | None:
    """None if there is no consent."""
    row = state.execute("SELECT prefix, delimiter FROM servers WHERE identity = ?", (identity,)).fetchone()
    return Namespace(*row) if row else None


def forget_all(state: Connection) -> int:
    """Withdraws every consent, and returns how many there were."""
    return state.execute("DELETE FROM servers").rowcount
