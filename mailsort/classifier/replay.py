"""How filing would have fared on mail whose folders are known."""

from collections.abc import Sequence

import msgspec
import numpy as np

from mailsort.classifier.classifier import Classifier
from mailsort.classifier.decision import Decision, Example, Prediction, Standing
from mailsort.classifier.lessons import MAX_LESSONS
from mailsort.classifier.model import train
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
    half = len(order) // 2
    known = [Example(messages[at], folders[at]) for at in order[:half]]
    outcomes: list[tuple[str | None, str | None]] = []
    lately: list[Prediction] = []
    for done, batch in enumerate(np.array_split(np.array(order[half:], np.int64), BATCHES)):
        progress("Replaying mail", done, BATCHES)
        decisions = _decide([messages[at] for at in batch], known, precision, lately)
        for at, decision in zip(batch, decisions, strict=True):
            home, reached = folders[at], decision.folder
            outcomes.append((home, reached))
            if reached != home:
                known.append(Example(messages[at], home, Standing.MOVED, reached))
            else:
                known.append(Example(messages[at], home, Standing.FILED if home else Standing.LEFT))
            for likeliest, probability in decision.likely[:1]:
                lately.append(Prediction(likeliest, probability, reached == likeliest, home != likeliest))
    names = sorted({folder for folder in folders if folder})
    return Replay(_score(outcomes, set(names)), {name: _score(outcomes, {name}) for name in names})


def _decide(
    messages: Sequence[Message], known: Sequence[Example], precision: float, lately: Sequence[Prediction]
) -> list[Decision]:
    if not messages or not any(example.folder for example in known):
        return [Decision(None, "")] * len(messages)
    moved = [example for example in known if example.standing == Standing.MOVED][-MAX_LESSONS:]
    return Classifier(train(known), (), moved).decide(messages, precision, lately)


def _score(outcomes: Sequence[tuple[str | None, str | None]], folders: set[str]) -> Score:
    arrived = [reached for home, reached in outcomes if home in folders]
    received = [home == reached for home, reached in outcomes if reached in folders]
    moved, right = len(arrived) - arrived.count(None), sum(received)
    precision = right / len(received) if received else None
    return Score(len(arrived), moved, len(received), right, moved / max(1, len(arrived)), precision)
