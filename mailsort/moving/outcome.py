"""What came of a plan or an undo."""

from collections import Counter
from collections.abc import Sequence

import msgspec

from mailsort.mailbox.skipped import Skipped
from mailsort.maildir.syncers.syncer import Obstacle

__all__ = ["Obstacle", "Outcome", "combined"]


class Outcome(msgspec.Struct):
    run: int | None = None
    """None if there was nothing to record."""
    kind: str = ""
    moved: dict[str, int] = {}
    """How many messages each folder has received from the run so far."""
    skipped: list[Skipped] = []
    waiting: list[Obstacle] = []
    """Empty once the run is complete."""
    removed_folders: list[str] = []
    left_folders: list[str] = []
    """Emptied by an undo, but known to a syncer or server. The user deletes them in a mail client."""
    warnings: list[str] = []

    @property
    def total(self) -> int:
        return sum(self.moved.values())


def combined(outcomes: Sequence[Outcome]) -> Outcome:
    """Several outcomes as one, which has the number and kind of the last run."""
    whole = Outcome()
    for outcome in outcomes:
        whole.run, whole.kind = outcome.run, outcome.kind
        whole.moved = dict(Counter(whole.moved) + Counter(outcome.moved))
        whole.skipped += outcome.skipped
        whole.waiting += outcome.waiting
        whole.removed_folders += outcome.removed_folders
        whole.left_folders += outcome.left_folders
        whole.warnings += outcome.warnings
    return whole
