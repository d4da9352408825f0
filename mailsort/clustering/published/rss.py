"""Choose the number of clusters from the residual sum of squares (RSS) of k-means."""

from collections.abc import Iterable, Mapping

import numpy as np

from mailsort.arrays import (
    UNASSIGNED,
    Floats,
    Labels,
    Sparse,
    cluster_sizes,
    dense,
    membership,
    normalise_rows,
    ratio,
    squared_lengths,
)
from mailsort.clustering.kmeans import kmeans

SAMPLE = 5000
RESTARTS = 3
NEGLIGIBLE = 1e-3  # Rounding must not buy a cluster.


def residual_sum_of_squares(vectors: Floats | Sparse, labels: Labels) -> float:
    """The summed squared distance of the labelled rows from the means of their clusters."""
    sums = dense(membership(labels) @ vectors)
    total = squared_lengths(vectors)[labels != UNASSIGNED].sum(dtype=np.float64)
    return max(0.0, float(total - ratio(squared_lengths(sums), cluster_sizes(labels)).sum()))


def rss_curve(vectors: Floats | Sparse, candidates: Iterable[int], seed: int) -> dict[int, float]:
    """For each k, the lowest RSS of three k-means runs on the unit rows, or on a sample of 5,000."""
    sample = np.random.default_rng(seed).permutation(vectors.shape[0])[:SAMPLE]
    unit = normalise_rows(vectors[sample])
    return {
        k: min(residual_sum_of_squares(unit, kmeans(unit, k, seed + run).labels) for run in range(RESTARTS))
        for k in candidates
    }


def choose_k(curve: Mapping[int, float]) -> int:
    """The smallest k that minimises RSS + penalty * k.

    The penalty is the curve's mean fall for each cluster. That picks the knee: the point furthest
    below the line between the curve's ends, after which a cluster gains less than the average one.
    """
    first, last = min(curve), max(curve)
    penalty = max(0.0, curve[first] - curve[last]) / max(1, last - first)
    costs = {k: rss + penalty * k for k, rss in curve.items()}
    return min(k for k, cost in costs.items() if cost <= min(costs.values()) + NEGLIGIBLE)
