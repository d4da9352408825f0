"""The user's answers to questions about where mail belongs."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple


class Answer(NamedTuple):
    """The schema explains the fields."""

    key: str
    path: str | None
    folder: str | None


def answers_for(state: Connection, source: str) -> list[Answer]:
    rows = state.execute("SELECT key, path, folder FROM answers WHERE source = ?", (source,))
    return [Answer(*row) for row in rows]


def taught(state: Connection) -> dict[str, str | None]:
    """The whole name of the folder for each content key, or None for mail that is to stay."""
    return dict(state.execute("SELECT key, folder FROM answers"))


def revise(state: Connection, source: str, dropped: Iterable[str], answers: Iterable[Answer]) -> None:
    state.executemany("DELETE FROM answers WHERE source = ? AND key = ?", ((source, key) for key in dropped))
    state.executemany("REPLACE INTO answers VALUES (?, ?, ?, ?)", ((source, *each) for each in answers))


def forget(state: Connection, source: str) -> int:
    """Returns how many messages had an answer."""
    return state.execute("DELETE FROM answers WHERE source = ?", (source,)).rowcount
