"""Edited proposals that wait to be accepted: at most one for each folder."""

from sqlite3 import Connection
from typing import Any, TypeVar

import msgspec

_ON_OFFER = """NOT accepted OR NOT EXISTS (
    SELECT 1 FROM runs AS run
    WHERE kind = 'reorganize' AND run.source = drafts.source AND started >= saved
    AND NOT EXISTS (SELECT 1 FROM runs WHERE undoes = run.id)
)"""


class Request(msgspec.Struct, frozen=True):
    """What was asked for: the folders as they were named, and the settings that say where their mail goes."""

    named: list[str] = []
    settings: dict[str, Any] = {}


class Draft(Request, frozen=True, kw_only=True):
    folders: list[tuple[str, bool, bool]]
    """Its path or else its whole name, whether it exists and whether it was edited."""
    threshold: float
    keep_misc: bool
    keys: list[str]
    """Content keys, which outlast renames. Each array below has an entry for each."""
    homes: bytes
    placed: bytes
    """The origin of each."""
    confidence: bytes
    former: bytes = b""
    left_alone: list[int] = []
    dissolved: list[int] = []
    """Like `left_alone`, positions in `folders`."""


_Part = TypeVar("_Part", bound=Request)


def put(state: Connection, source: str, saved: float, draft: Draft, *, accepted: bool) -> None:
    row = source, saved, accepted, msgspec.msgpack.encode(draft)
    state.execute("REPLACE INTO drafts VALUES (?, ?, ?, ?)", row)


def get(state: Connection, source: str, part: type[_Part]) -> _Part | None:
    """The whole Draft, or only its Request."""
    row = state.execute(f"SELECT draft FROM drafts WHERE source = ? AND ({_ON_OFFER})", (source,)).fetchone()
    return msgspec.msgpack.decode(row[0], type=part) if row else None


def remove(state: Connection, source: str) -> None:
    state.execute("DELETE FROM drafts WHERE source = ?", (source,))


def saved_times(state: Connection) -> dict[str, float]:
    """When the draft of each folder was saved, the latest first."""
    return dict(state.execute(f"SELECT source, saved FROM drafts WHERE {_ON_OFFER} ORDER BY saved DESC"))
