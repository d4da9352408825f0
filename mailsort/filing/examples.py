"""Mail whose place is known, in the form that the classifier learns from."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mailsort.arrays import Floats, Labels, Sparse
from mailsort.reading.message import Message

MAX_EXAMPLES = 30_000
"""More would cost time and the watcher's memory, and old mail adds little."""


@dataclass(frozen=True)
class Examples:
    """A row for each message, in date order."""

    vectors: Sparse
    traits: Labels
    labels: Labels
    weights: Floats

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, rows: Labels) -> "Examples":
        return Examples(self.vectors[rows], self.traits[rows], self.labels[rows], self.weights[rows])


def choose_examples(
    messages: Sequence[Message], labels: Sequence[int], limit: int = MAX_EXAMPLES
) -> list[int]:
    """The positions of the messages worth learning from, in date order.

    Every folder keeps its newest mail, and a sender's last message counts as newer than it is, so that
    a busy list does not crowd out the one who writes once a year.
    """
    by_date = sorted(range(len(messages)), key=lambda at: (messages[at].date, messages[at].key))
    if len(by_date) <= limit:
        return by_date
    ranks = {}
    seen: Counter[tuple[int, str | bool]] = Counter()
    for at in reversed(by_date):
        label, sender = labels[at], messages[at].sender
        queue = (label, not seen[label, sender])
        ranks[at] = seen[queue]
        seen.update((queue, (label, sender)))
    kept = set(sorted(ranks, key=ranks.__getitem__)[:limit])
    return [at for at in by_date if at in kept]


def spread_over(rows: Labels, limit: int) -> Labels:
    """At most `limit` of the rows, evenly spaced."""
    return rows[np.linspace(0, len(rows) - 1, min(limit, len(rows))).astype(np.int64)]
