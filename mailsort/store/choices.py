"""Which folders the user has chosen to have mail filed in, and what they are called by now."""

import time
from collections.abc import Iterable
from sqlite3 import Connection


class Renames:
    def __init__(self, state: Connection) -> None:
        self._renames = state.execute("SELECT old, new, time FROM renames ORDER BY rowid").fetchall()

    def follow(self, folder: str, since: float = 0) -> str:
        """Today's name of the folder that was called so at the time `since`."""
        for old, new, when in self._renames:
            if folder == old and when >= since:
                folder = new
        return folder


def note_rename(state: Connection, old: str, new: str) -> None:
    state.execute("INSERT INTO renames VALUES (?, ?, ?)", (old, new, time.time()))


def choose(state: Connection, folders: Iterable[str], *, wanted: bool) -> None:
    now = time.time()
    state.executemany("INSERT INTO choices VALUES (?, ?, ?)", [(folder, wanted, now) for folder in folders])


def chosen_folders(state: Connection, accepting_kind: str) -> dict[str, float]:
    """The folders named to `learn` or filled by a standing run, and since when. The latest choice counts."""
    choices = state.execute(
        """SELECT folder, wanted, time FROM choices
        UNION ALL SELECT target, 1, started FROM runs JOIN batches ON run = runs.id
        WHERE kind = ? AND settled IS NOT NULL AND closed < count ORDER BY 3""",
        (accepting_kind,),
    )
    renames = Renames(state)
    chosen: dict[str, float] = {}
    for folder, wanted, when in choices:
        if wanted:
            chosen.setdefault(renames.follow(folder, when), when)
        else:
            chosen.pop(renames.follow(folder, when), None)
    return chosen
