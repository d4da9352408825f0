"""The array types of this package, and the few operations all its modules share."""

from typing import Any, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

Labels: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = csr_array

UNASSIGNED = -1
"""The label of a document that a method abstains on: it goes to the bin."""


def cluster_count(labels: Labels) -> int:
    """One more than the highest label, so empty clusters below it count."""
    return int(labels.max(initial=UNASSIGNED)) + 1


def cluster_sizes(labels: Labels, k: int | None = None, weights: Floats | None = None) -> Floats:
    """The number of documents, or their weight, in each cluster."""
    return np.bincount(labels + 1, weights, minlength=(k or 0) + 1)[1:].astype(np.float64)


def renumber(labels: Labels) -> Labels:
    """Number the clusters from 0 without gaps, largest first."""
    order = np.argsort(-cluster_sizes(labels), kind="stable")
    return relabel(labels, np.argsort(order))


def relabel(labels: Labels, targets: Labels) -> Labels:
    """Replace each label `a` with `targets[a]`, keeping abstentions."""
    return np.append(targets, UNASSIGNED).astype(np.int32)[labels]


def membership(labels: Labels, k: int | None = None, weights: Floats | None = None) -> Sparse:
    """Clusters x documents, one-hot: `membership(labels) @ rows` sums the rows of each cluster."""
    assigned = np.flatnonzero(labels != UNASSIGNED).astype(np.int32)
    values = np.ones(len(assigned)) if weights is None else weights[assigned]
    shape = (cluster_count(labels) if k is None else k, len(labels))
    return csr_array((values.astype(np.float32), (labels[assigned].astype(np.int32), assigned)), shape=shape)


def contingency(first: Labels, second: Labels, weights: Floats | None = None) -> Floats:
    """How many documents each cluster of `first` (rows) shares with each of `second` (columns)."""
    rows, columns = cluster_count(first) + 1, cluster_count(second) + 1
    cells = (first.astype(np.int64) + 1) * columns + second + 1
    table = np.bincount(cells, weights, minlength=rows * columns).reshape(rows, columns)
    return table[1:, 1:].astype(np.float64)


def ratio(numerator: Floats | float, denominator: Floats | float) -> Floats:
    """Divide, with 0 wherever the denominator is 0."""
    return np.asarray(numerator / np.where(denominator == 0, np.inf, denominator))


def dense(matrix: object) -> Floats:
    """A product of dense or sparse matrices as a dense one."""
    return np.asarray(matrix.toarray() if isinstance(matrix, csr_array | csc_array) else matrix)


def squared_lengths(matrix: Floats | Sparse) -> Floats:
    squares = matrix**2 if isinstance(matrix, np.ndarray) else matrix.power(2)
    return np.asarray(squares.sum(axis=1))


def presence(counts: Sparse) -> Sparse:
    """1 where a document holds a term."""
    held: Sparse = (counts > 0).astype(np.float32)
    return held


@overload
def normalise_rows(matrix: Floats, order: int = 2) -> Floats: ...
@overload
def normalise_rows(matrix: Sparse, order: int = 2) -> Sparse: ...
def normalise_rows(matrix: Floats | Sparse, order: int = 2) -> Floats | Sparse:
    """A float32 copy whose rows have an L1 or L2 norm of 1. Empty rows stay empty."""
    rows = matrix.astype(np.float32)
    scale = ratio(1.0, (abs(rows) ** order).sum(axis=1) ** (1 / order)).astype(np.float32)
    if isinstance(rows, np.ndarray):
        rows *= scale[:, None]
    else:
        rows.data *= np.repeat(scale, np.diff(rows.indptr))
    return rows


def best_match(scores: Floats) -> tuple[Labels, Labels]:
    """Rows and columns of the one-to-one match with the highest total. Scores are rounded to integers."""
    # Much quicker to import than scipy.optimize. It reads 0 as "no edge", hence the added 1.
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    if not scores.size:
        return np.empty(0, np.int32), np.empty(0, np.int32)
    return min_weight_full_bipartite_matching(csr_array(np.rint(scores) + 1), maximize=True)
