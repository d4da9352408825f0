"""What came of filing's decisions: which of them the user let stand."""

import time
from collections import Counter
from collections.abc import Mapping
from sqlite3 import Connection

import msgspec

from mailsort.classifier.decision import Decision, Prediction, Standing
from mailsort.store.choices import Renames

MAX_PREDICTIONS = 2000
_UNDECIDED = (Standing.DUE, Standing.HELD, Standing.LEFT)


class Achieved(msgspec.Struct, frozen=True):
    filed: int
    corrected: int
    """Moved to another folder or back to the inbox. Deleting or archiving is no correction."""

    @property
    def precision(self) -> float:
        return 1 - self.corrected / self.filed


def achieved_precision(state: Connection, inbox: str) -> dict[str, Achieved]:
    """For each folder that mail was filed in, by today's name."""
    rows = state.execute(
        """SELECT decisions.folder, time, standing, messages.folder, count(*)
        FROM decisions CROSS JOIN messages ON inbox = ? AND messages.key = decisions.key
        WHERE decisions.folder IS NOT NULL AND standing NOT IN (?, ?, ?) GROUP BY 1, 2, 3, 4""",
        (inbox, *_UNDECIDED),
    )
    renames, filed, corrected = Renames(state), Counter[str](), Counter[str]()
    for named, when, standing, place, count in rows:
        folder = renames.follow(named, when)
        filed[folder] += count
        if _is_correction(standing, place, folder):
            corrected[folder] += count
    return {folder: Achieved(count, corrected[folder]) for folder, count in sorted(filed.items())}


def record_predictions(state: Connection, decisions: Mapping[str, Decision]) -> None:
    """`decisions` are by content key, oldest mail first."""
    now = time.time()
    rows = [(key, now, *each.likely[0]) for key, each in decisions.items() if each.likely]
    state.executemany("REPLACE INTO predictions VALUES (?, ?, ?, ?)", rows)
    state.execute(
        "DELETE FROM predictions WHERE rowid <= (SELECT max(rowid) FROM predictions) - ?", (MAX_PREDICTIONS,)
    )


def latest_predictions(state: Connection, inbox: str) -> list[Prediction]:
    """Oldest first."""
    rows = state.execute(
        """SELECT predictions.folder, predictions.time, probability, standing, messages.folder,
            decisions.folder IS predictions.folder AND standing NOT IN (?, ?, ?)
        FROM predictions CROSS JOIN messages ON inbox = ? AND messages.key = predictions.key
        LEFT JOIN decisions ON decisions.key = predictions.key ORDER BY predictions.rowid""",
        (*_UNDECIDED, inbox),
    )
    renames, found = Renames(state), []
    for named, when, probability, standing, place, filed in rows:
        folder = renames.follow(named, when)
        found.append(Prediction(folder, probability, bool(filed), _is_correction(standing, place, folder)))
    return found


def _is_correction(standing: str, place: str, predicted: str) -> bool:
    return standing == Standing.MOVED and place != predicted
