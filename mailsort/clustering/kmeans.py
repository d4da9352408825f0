"""k-means under cosine similarity, for sparse or dense rows. scikit-learn's is Euclidean only."""

from collections.abc import Callable

import numpy as np

from mailsort.arrays import (
    UNASSIGNED,
    Floats,
    Labels,
    Mask,
    Sparse,
    dense,
    membership,
    normalise_rows,
    squared_lengths,
)
from mailsort.clustering.ballot import Ballot

MAX_ROUNDS = 50
SETTLED = 0.001  # Stop once no more than this share of the documents moves in a round.
SAMPLE_PER_CLUSTER = 20
SAME_DIRECTION = 1e-5


def kmeans(vectors: Floats | Sparse, k: int, seed: int) -> Ballot:
    """k-means from the centres of a preclustering of 20 k documents.

    The confidence is the similarity to the centroid. Empty rows get no label, and there are fewer than
    `k` clusters if the rows point in fewer directions.
    """
    unit = normalise_rows(vectors)
    random = np.random.default_rng(seed)
    filled = np.flatnonzero(filled_rows(unit))
    if not len(filled):
        return abstention(unit.shape[0])

    def draw(distances: Floats) -> int:
        return int(random.choice(len(distances), p=distances / distances.sum()))

    sample = unit[random.choice(filled, min(len(filled), SAMPLE_PER_CLUSTER * k), replace=False)]
    centres = add_centres(sample, dense(sample[:1]), k, draw)
    centres = centroids(sample, lloyd(sample, centres).labels)
    # The sample may have missed the rarer rows of a collection that is mostly duplicates.
    return lloyd(unit, add_centres(unit, centres, k, draw))


def refine(vectors: Floats | Sparse, labels: Labels) -> Ballot:
    """k-means from the centroids of an earlier clustering."""
    unit = normalise_rows(vectors)
    return lloyd(unit, centroids(unit, labels))


def centroids(vectors: Floats | Sparse, labels: Labels, weights: Floats | None = None) -> Floats:
    """The direction of each cluster's mean, as a unit vector."""
    return normalise_rows(dense(membership(labels, weights=weights) @ vectors))


def filled_rows(vectors: Floats | Sparse) -> Mask:
    return squared_lengths(vectors) > 0


def abstention(count: int) -> Ballot:
    return Ballot(np.full(count, UNASSIGNED), np.zeros(count, np.float32))


def add_centres(unit: Floats | Sparse, centres: Floats, k: int, draw: Callable[[Floats], int]) -> Floats:
    """Adds rows as centres until there are `k` (k-means++). `draw` picks one, given their distances."""
    if len(centres) >= k:
        return centres
    distance = (1 - dense(unit @ centres.T).max(axis=1)).astype(np.float64) * filled_rows(unit)
    rows = list(centres)
    while len(rows) < k and (far := distance * (distance > SAME_DIRECTION)).any():
        chosen = draw(far)
        rows.append(dense(unit[chosen : chosen + 1])[0])
        distance = np.minimum(distance, 1 - unit @ rows[-1])
    return np.stack(rows)


def lloyd(
    unit: Floats | Sparse, centres: Floats, weights: Floats | None = None, rounds: int = MAX_ROUNDS
) -> Ballot:
    """Lloyd's algorithm on unit rows, from centres of shape clusters x columns."""
    ballot, filled = abstention(unit.shape[0]), filled_rows(unit)
    for _ in range(rounds):
        centres = centres[filled_rows(centres)]
        if not len(centres):
            break
        similarity = dense(unit @ centres.T)
        labels = np.where(filled, similarity.argmax(axis=1), UNASSIGNED)
        moved = np.mean(labels != ballot.labels)
        ballot = Ballot(labels, similarity.max(axis=1))
        if moved <= SETTLED:
            break
        centres = centroids(unit, labels, weights)
    return ballot
