"""The result of one clustering method, and how to make it restrictive."""

from typing import NamedTuple

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels


class Ballot(NamedTuple):
    """A label for each document, and a confidence of which only the order matters."""

    labels: Labels
    confidence: Floats


def restrict(ballot: Ballot, loss: float) -> Ballot:
    """Abstain on the least certain share `loss` of the documents, to the nearest document.

    Earlier abstentions count towards the loss, and remain even where they exceed it.
    """
    if not 0 <= loss <= 1:
        raise ValueError(f"loss must be between 0 and 1, not {loss}")
    least_certain_first = np.lexsort((ballot.confidence, ballot.labels != UNASSIGNED))
    labels = ballot.labels.copy()
    labels[least_certain_first[: round(loss * len(labels))]] = UNASSIGNED
    return Ballot(labels, ballot.confidence)


def threshold_for(loss: float, confidence: Floats) -> float:
    """The confidence that the least certain share `loss` falls short of, or fewer where there are ties."""
    return float(np.append(np.sort(confidence), np.inf)[round(loss * len(confidence))])
