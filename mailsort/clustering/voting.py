"""Combine ballots that share their labels into one, and judge the members without knowing the truth.

The votes are the metafunctions of Siersdorfer and Sizov (section 3.2.2) for any number of clusters.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import Literal, TypeAlias

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels, Mask, cluster_sizes, contingency, ratio
from mailsort.clustering.ballot import Ballot, restrict
from mailsort.clustering.information import normalised_mutual_information

Rule: TypeAlias = Literal["unanimous", "majority", "weighted"]

DIGITS = 6  # Shares of the vote are compared to this precision, so that rounding never decides.
TIE_BREAK = 0.1 ** (DIGITS + 1)
THRESHOLDS: dict[Rule, float] = {"unanimous": 1 - 0.1**DIGITS, "majority": 0.5, "weighted": 1 / 3}
FAILURE = 0.5  # A member has failed below this share of the median member's agreement.


def vote(
    ballots: Sequence[Ballot],
    rule: Rule = "unanimous",
    *,
    weights: Floats | None = None,
    threshold: float | None = None,
    loss: float | None = None,
) -> Ballot:
    """Give each document the label with the most weight, or abstain if that label does not pass.

    Under "unanimous" and "majority" the winner's share of all the weight must exceed the threshold. Under
    "weighted" its lead over the runner-up must (equation 9), and `weights` default to `member_weights`.
    A `loss` replaces the threshold: exactly the least certain share is dropped.

    The confidence is the lead, from 0 to 1. The members' own confidences add less than a millionth to
    it, and so only break ties.
    """
    labels = np.stack([ballot.labels for ballot in ballots])
    if weights is None:
        weights = member_weights(labels) if rule == "weighted" else np.ones(len(ballots))
    shares = ratio(weights.astype(np.float64), float(weights.sum(dtype=np.float64)))
    certainty = np.stack([_ranks(ballot.confidence) for ballot in ballots])

    # Each member's label is a candidate, which spares a table of documents x clusters.
    support, backing = np.zeros(labels.shape), np.zeros(labels.shape)
    for row, share, ranks in zip(labels, shares, certainty, strict=True):
        agrees = (labels == row) & (row != UNASSIGNED)
        np.add(support, share, out=support, where=agrees)
        np.add(backing, share * ranks, out=backing, where=agrees)
    support = support.round(DIGITS)
    best = (support + TIE_BREAK * backing).argmax(axis=0), np.arange(labels.shape[1])
    winners = np.where(support[best] > 0, labels[best], UNASSIGNED)
    lead = (support[best] - np.where(labels == winners, 0, support).max(axis=0)).round(DIGITS)
    confidence = lead + TIE_BREAK * backing[best]

    if loss is not None:
        return restrict(Ballot(winners, confidence), loss)
    needed = round(THRESHOLDS[rule] if threshold is None else threshold, DIGITS)
    passed = (lead if rule == "weighted" else support[best]) > needed
    return Ballot(np.where(passed, winners, UNASSIGNED), confidence)


def agreement(labels: Labels) -> Floats:
    """Each member's mean normalised mutual information with the others, from members x documents.

    It needs no metamapping. A member that puts everything in one cluster agrees with nobody.
    """
    pairs = np.zeros((len(labels), len(labels)))
    for first, second in combinations(range(len(labels)), 2):
        if np.count_nonzero(contingency(labels[first], labels[second])) > 1:
            pairs[first, second] = pairs[second, first] = normalised_mutual_information(
                labels[first], labels[second]
            )
    return ratio(pairs.sum(axis=1), len(labels) - 1)


def member_weights(labels: Labels) -> Floats:
    """Weights that sum to 1, in proportion to `agreement`: members agree on the truth more than on errors."""
    scores = agreement(labels).round(DIGITS)
    return scores / scores.sum() if scores.any() else np.full(len(labels), 1 / len(labels))


def failed_members(labels: Labels) -> Mask:
    """Mark the members that found no clusters, or far less of what the others found. Never all of them."""
    split = np.array([np.count_nonzero(cluster_sizes(row)) > 1 for row in labels])
    if not split.any():
        return split
    scores = agreement(labels)
    return np.asarray(~split | (scores < FAILURE * np.median(scores[split])))


def drop_failed(ballots: Sequence[Ballot]) -> list[Ballot]:
    """Leave out the failed members. Do this before the metamapping, which they would mislead."""
    failed = failed_members(np.stack([ballot.labels for ballot in ballots]))
    return [ballot for ballot, has_failed in zip(ballots, failed, strict=True) if not has_failed]


def _ranks(confidence: Floats) -> Floats:
    """The share of documents that are no more certain, which puts all members on one scale."""
    _, position, counts = np.unique(confidence, return_inverse=True, return_counts=True)
    return np.asarray(counts.cumsum()[position] / len(confidence))
