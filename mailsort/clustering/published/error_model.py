"""The probabilistic model of a unanimous vote's loss and error (Siersdorfer and Sizov, section 3.2.3).

Each member is right or wrong on a document, and the vote files it when all are right or all are wrong.
That holds for two clusters. With more, wrong members can disagree, so the model predicts too little loss
and too much error.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mailsort.arrays import (
    UNASSIGNED,
    Floats,
    Labels,
    best_match,
    cluster_count,
    contingency,
    ratio,
    relabel,
)


class LossAndError(NamedTuple):
    loss: float
    error: float


class Comparison(NamedTuple):
    general: LossAndError
    equal_covariance: LossAndError
    observed: LossAndError


def predict(error_rates: Floats, covariances: Floats) -> LossAndError:
    """The general form: members depend on each other along a maximum spanning tree of their covariances."""
    edges = [(parent, child, covariances[parent, child]) for parent, child in spanning_tree(covariances)]
    return _outcome(error_rates, edges)


def predict_with_equal_covariance(error_rates: Floats, covariance: float) -> LossAndError:
    """Equations 14 to 16, which become 18 and 19 when the error rates are equal too."""
    return _outcome(error_rates, [(*edge, covariance) for edge in pairwise(range(len(error_rates)))])


def compare(labels: Labels, truth: Labels) -> Comparison:
    """Predicted and observed figures, from mapped labels (members x documents) and the true topics.

    Documents of unknown topic are left out, and at least two must remain. To abstain is to be wrong.
    """
    labels, truth = labels[:, truth != UNASSIGNED], truth[truth != UNASSIGNED]
    if len(truth) < 2:
        raise ValueError("the model needs at least two documents of known topic")
    # One match for all members: they share their labels, so they must share what those stand for.
    clusters, topics = best_match(contingency(labels.ravel(), np.tile(truth, len(labels))))
    topic_of = np.full(cluster_count(labels), UNASSIGNED)
    topic_of[clusters] = topics
    wrong = relabel(labels, topic_of) != truth
    error_rates, covariances = wrong.mean(axis=1), np.atleast_2d(np.cov(wrong))
    between = covariances[np.triu_indices(len(labels), 1)]
    filed = (labels == labels[0]).all(axis=0) & (labels[0] != UNASSIGNED)
    return Comparison(
        general=predict(error_rates, covariances),
        equal_covariance=predict_with_equal_covariance(
            error_rates, float(ratio(between.sum(), len(between)))
        ),
        observed=LossAndError(1 - float(filed.mean()), float(ratio(wrong[0, filed].sum(), filed.sum()))),
    )


def spanning_tree(weights: Floats) -> list[tuple[int, int]]:
    """The (parent, child) edges of a maximum spanning tree with root 0. Weights may be zero or negative."""
    inside, outside, edges = [0], list(range(1, len(weights))), []
    while outside:
        parent, child = divmod(int(weights[np.ix_(inside, outside)].argmax()), len(outside))
        edges.append((inside[parent], outside[child]))
        inside.append(outside.pop(child))
    return edges


def _outcome(error_rates: Floats, edges: list[tuple[int, int, float]]) -> LossAndError:
    all_right, all_wrong = _all_occur(1 - error_rates, edges), _all_occur(error_rates, edges)
    filed = all_right + all_wrong
    return LossAndError(max(0.0, 1 - filed), float(ratio(all_wrong, filed)))


def _all_occur(chances: Floats, edges: Iterable[tuple[int, int, float]]) -> float:
    """P(root) times each P(child | parent): equations 10 and 12."""
    probability = float(chances[0])
    for parent, child, covariance in edges:
        # An estimated or averaged covariance can imply more, or less, than a probability can be.
        both = np.clip(chances[parent] * chances[child] + covariance, 0, min(chances[parent], chances[child]))
        probability *= float(ratio(both, chances[parent]))
    return probability
