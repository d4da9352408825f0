"""How filing would have fared on mail whose folders are known."""

from collections.abc import Sequence

import msgspec
import numpy as np

from mailsort.features.counts import count_words
from mailsort.filing.model import Example, train
from mailsort.progress import Progress, silently
from mailsort.reading.message import Message

BATCHES = 10


class Score(msgspec.Struct, frozen=True):
    arrived: int
    """Messages that belong in the folder."""
    moved: int
    """How many of those were filed, wherever to."""
    received: int
    """Messages that were filed in the folder, wherever they belong."""
    right: int
    coverage: float
    """`moved` of `arrived`."""
    precision: float | None
    """`right` of `received`, or None if nothing was filed."""


class Replay(msgspec.Struct, frozen=True):
    overall: Score
    folders: dict[str, Score]


def replay(
    messages: Sequence[Message],
    folders: Sequence[str | None],
    *,
    precision: float,
    progress: Progress = silently,
) -> Replay:
    """Learns the older half, then files the rest in batches, and is corrected after each.

    `messages` have their words. A folder of None marks mail that belongs in the inbox: filing it is a
    mistake, and leaving it costs no coverage.
    """
    order = sorted(range(len(messages)), key=lambda at: (messages[at].date, messages[at].key))
    names = sorted({folder for folder in folders if folder})
    outcomes: list[tuple[str | None, str | None]] = []
    for done, batch in enumerate(np.array_split(np.arange(len(order) // 2, len(order)), BATCHES)):
        progress("Replaying mail", done, BATCHES)
        if not len(batch):
            continue
        known = [Example(messages[at], folder) for at in order[: batch[0]] if (folder := folders[at])]
        new = [order[position] for position in batch]
        if not known:
            outcomes += [(folders[at], None) for at in new]
            continue
        model = train(names, known)
        labels, confidences = model.guess(*count_words((messages[at] for at in new), keep_footers=True))
        sure = confidences >= model.judge.threshold(precision)
        outcomes += [(folders[at], names[labels[row]] if sure[row] else None) for row, at in enumerate(new)]
    return Replay(_score(outcomes, set(names)), {name: _score(outcomes, {name}) for name in names})


def _score(outcomes: Sequence[tuple[str | None, str | None]], folders: set[str]) -> Score:
    arrived = [reached for home, reached in outcomes if home in folders]
    received = [home == reached for home, reached in outcomes if reached in folders]
    moved, right = len(arrived) - arrived.count(None), sum(received)
    precision = right / len(received) if received else None
    return Score(len(arrived), moved, len(received), right, moved / max(1, len(arrived)), precision)
