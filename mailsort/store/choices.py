"""Which folders the user has chosen to have mail filed in, and what they are called by now."""

import time
from collections.abc import Iterable
from sqlite3 import Connection

import msgspec


class FolderRename(msgspec.Struct, frozen=True):
    old: str
    new: str
    merged: bool = False
    """`new` was there already."""


class Renames:
    """The renames that stand. `foreign` leaves out mailsort's own, whose moves are in the journal."""

    def __init__(self, state: Connection, *, foreign: bool = False) -> None:
        query = "SELECT old, new, time FROM renames WHERE NOT undone AND (run IS NULL OR ?) ORDER BY rowid"
        self._renames = state.execute(query, (not foreign,)).fetchall()

    def follow(self, folder: str, since: float = 0) -> str:
        """Today's name of the folder that was called so at the time `since`."""
        for old, new, when in self._renames:
            if folder == old and when >= since:
                folder = new
        return folder

    def former_names(self) -> dict[str, str]:
        """Today's name of the folder that last had each old name."""
        return {old: self.follow(old, when) for old, _, when in self._renames}


def note_renames(state: Connection, renames: Iterable[FolderRename], run: int | None = None) -> None:
    """Records what `run` renames or, without one, what another program has."""
    now = time.time()
    rows = [(each.old, each.new, now, run, each.merged) for each in renames]
    state.executemany("INSERT INTO renames (old, new, time, run, merged) VALUES (?, ?, ?, ?, ?)", rows)


def renames_of(state: Connection, run: int, *, undone: bool | None = None) -> list[FolderRename]:
    """What a run renamed, parents first. `undone` narrows it."""
    query = (
        "SELECT old, new, merged FROM renames WHERE run = ? AND undone = coalesce(?, undone) ORDER BY rowid"
    )
    return [FolderRename(old, new, bool(merged)) for old, new, merged in state.execute(query, (run, undone))]


def choose(state: Connection, folders: Iterable[str], *, wanted: bool, run: int | None = None) -> None:
    """Switches filing into folders on or off."""
    now = time.time()
    rows = [(folder, wanted, now, run) for folder in folders]
    state.executemany("INSERT INTO choices (folder, wanted, time, run) VALUES (?, ?, ?, ?)", rows)


def switched_on(state: Connection, run: int) -> bool:
    """Whether a run switched filing on, rather than off."""
    return bool(state.execute("SELECT 1 FROM choices WHERE run = ? AND wanted", (run,)).fetchone())


def standing_runs(state: Connection) -> set[int]:
    """The runs with a rename or a switch that has not been undone."""
    query = "SELECT run FROM renames WHERE NOT undone UNION SELECT run FROM choices WHERE NOT undone"
    return {run for (run,) in state.execute(query) if run}


def take_back(state: Connection, run: int, folder: str | None) -> None:
    """Undoes the renames and switches of a run, or only the renames to `folder` and its subfolders."""
    query = (
        "UPDATE renames SET undone = 1 WHERE run = ?1 AND (?2 IS NULL OR instr(new || '/', ?2 || '/') = 1)"
    )
    state.execute(query, (run, folder))
    state.execute("UPDATE choices SET undone = 1 WHERE run = ?", (run,))


def folder_choices(state: Connection) -> dict[str, float | None]:
    """Since when each folder has been a destination, or None if the user has switched it off.

    A folder is switched on by `learn`, and by a standing run that filled it. The latest choice counts.
    """
    events = state.execute(
        """SELECT time, folder, wanted, NULL FROM choices WHERE NOT undone
        UNION ALL SELECT DISTINCT started, target, 1, NULL FROM runs JOIN batches ON run = runs.id
        WHERE kind = 'reorganize' AND settled IS NOT NULL AND closed < count
        UNION ALL SELECT time, old, merged, new FROM renames WHERE NOT undone ORDER BY 1, 2"""
    )
    chosen: dict[str, float | None] = {}
    for when, folder, wanted_or_merged, new_name in events:
        if new_name is None:
            chosen[folder] = (chosen.get(folder) or when) if wanted_or_merged else None
        elif folder in chosen:
            since = chosen.pop(folder)
            # A folder that takes in another keeps the user's word on itself, and is never switched off by it.
            if not wanted_or_merged or (since and new_name not in chosen):
                chosen[new_name] = since
    return chosen


def chosen_folders(state: Connection) -> dict[str, float]:
    """The destinations, whether or not they still exist, and since when."""
    return {folder: since for folder, since in folder_choices(state).items() if since}
