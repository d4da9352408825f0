"""The part of the journal that is about moves on a server."""

from sqlite3 import Connection

import msgspec


class Sent(msgspec.Struct, array_like=True, gc=False):
    """One message that the server is asked to move."""

    position: int
    """In its batch."""
    key: str
    fingerprint: str
    uid: int
    unique: bytes
    """The unique part of its local file's name. Empty if it has not been downloaded."""
    flags: str
    """Those of the local file, which the server has too."""
    new_uid: int = 0


class Transfer(msgspec.Struct):
    batch: int
    source: str
    target: str
    server_source: str
    server_target: str
    source_validity: int
    target_validity: int
    first_new_uid: int
    """The target's UIDNEXT before the first command."""
    messages: list[Sent]


def write(state: Connection, transfer: Transfer, *, confirmed: bool) -> None:
    values = (transfer.batch, confirmed, msgspec.msgpack.encode(transfer))
    state.execute("REPLACE INTO transfers VALUES (?, ?, ?)", values)


def remove(state: Connection, batch: int) -> None:
    state.execute("DELETE FROM transfers WHERE batch = ?", (batch,))


def unconfirmed(state: Connection, batch: int) -> Transfer | None:
    """The transfer of a batch that was cut short."""
    row = state.execute(
        "SELECT transfer FROM transfers WHERE batch = ? AND NOT confirmed", (batch,)
    ).fetchone()
    return msgspec.msgpack.decode(row[0], type=Transfer) if row else None


def in_transit(state: Connection) -> list[Transfer]:
    """The transfers that the server has made, and that the Maildir may not show yet."""
    rows = state.execute("SELECT transfer FROM transfers WHERE confirmed ORDER BY batch")
    return [msgspec.msgpack.decode(row[0], type=Transfer) for row in rows]
