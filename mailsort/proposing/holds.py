"""Which threads stay where they are, whatever folder they would fit, and why."""

from typing import NamedTuple

import numpy as np

from mailsort.arrays import UNASSIGNED, Labels, Mask, cluster_count

FLAGGED = "in threads that you have flagged or placed there"
OUTSIDE_AGE = "outside the age that you asked for"


class Holds(NamedTuple):
    causes: Labels
    """For each message, the position of its reason, or UNASSIGNED if it is free to move."""
    reasons: tuple[str, ...]
    """Each follows a number of messages."""

    @classmethod
    def of(cls, threads: Labels, held: dict[str, Mask]) -> "Holds":
        """One message holds its whole thread. The first reason that applies is the one given."""
        causes = np.full(len(threads), UNASSIGNED, np.int16)
        for position, chosen in reversed(list(enumerate(held.values()))):
            causes[whole_threads(threads, chosen)] = position
        return cls(causes, tuple(held))


def whole_threads(threads: Labels, chosen: Mask) -> Mask:
    """Marks every message of the threads that have a chosen one."""
    return np.bincount(threads[chosen], minlength=cluster_count(threads)).astype(bool)[threads]
