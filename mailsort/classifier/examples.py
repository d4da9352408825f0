"""Mail whose place is known, in the form that the classifier learns from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mailsort.arrays import Floats, Labels, Sparse
from mailsort.classifier.decision import Example, Standing

MAX_EXAMPLES = 20_000
"""More would cost time and the watcher's memory, and old mail adds little."""
MIN_PRESUMED = 500
"""Beyond this, unfiled mail may not outnumber the filed."""
NOWHERE = 0
"""The class of mail that belongs in no folder."""
_FAVOUR = 4


@dataclass(frozen=True)
class Examples:
    """A row for each message, in date order."""

    vectors: Sparse
    traits: Labels
    days: Floats
    labels: Labels
    weights: Floats

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Labels) -> "Examples":
        return Examples(
            self.vectors[rows], self.traits[rows], self.days[rows], self.labels[rows], self.weights[rows]
        )


def choose_examples(known: Sequence[Example], limit: int = MAX_EXAMPLES) -> list[int]:
    """The positions of the examples worth learning from, in date order.

    Every folder keeps its newest mail, and a sender's last message counts as newer than it is, so that
    a busy list does not crowd out the one who writes once a year. The user's own moves go first.
    """
    by_date = in_date_order(known)
    presumed = [at for at in by_date if known[at].presumed]
    surplus = set(presumed[: -max(MIN_PRESUMED, len(known) - len(presumed))])
    ranks = {}
    seen: Counter[tuple[str | None, str | bool]] = Counter()
    for at in reversed(by_date):
        if at not in surplus:
            folder, sender = known[at].folder, known[at].message.sender
            queue = (folder, not seen[folder, sender])
            ranks[at] = seen[queue] // (_FAVOUR if known[at].standing == Standing.MOVED else 1)
            seen.update((queue, (folder, sender)))
    kept = set(sorted(ranks, key=ranks.__getitem__)[:limit])
    return [at for at in by_date if at in kept]


def in_date_order(known: Sequence[Example]) -> list[int]:
    return sorted(range(len(known)), key=lambda at: (known[at].message.date, known[at].message.key))


def newest_of_each(labels: Labels, limit: int) -> Labels:
    """At most `limit` rows, in order: small classes whole, and equally many of the last of each other."""
    order = np.argsort(labels, kind="stable")
    later = np.searchsorted(labels[order], labels[order], side="right") - np.arange(len(labels))
    return np.sort(order[np.argsort(later, kind="stable")[:limit]])


def spread_over(rows: Labels, limit: int) -> Labels:
    """At most `limit` of the rows, evenly spaced."""
    return rows[np.linspace(0, len(rows) - 1, min(limit, len(rows))).astype(np.int64)]
