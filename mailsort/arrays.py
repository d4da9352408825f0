"""The array types of the algorithms, and the few operations that they all share."""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Iterable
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


def relabel(labels: Labels, targets: Labels) -> Labels:
    """Replace each label `a` with `targets[a]`, keeping abstentions."""
    return np.append(targets, UNASSIGNED).astype(np.int32)[labels]


def membership(labels: Labels, k: int | None = None, weights: Floats | None = None) -> Sparse:
    """Clusters x documents, one-hot: `membership(labels) @ rows` sums the rows of each cluster."""
    assigned = labels != UNASSIGNED
    values = assigned[assigned] if weights is None else weights[assigned]
    starts = np.append(0, assigned.cumsum()).astype(np.int32)
    shape = (cluster_count(labels) if k is None else k, len(labels))
    return csc_array((values.astype(np.float32), labels[assigned].astype(np.int32), starts), shape).tocsr()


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
    if isinstance(matrix, np.ndarray):
        return np.asarray(np.einsum("ij,ij->i", matrix, matrix))
    # `power` would sort every row first.
    squares = csr_array((matrix.data**2, matrix.indices, matrix.indptr), shape=matrix.shape)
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
    """A float32 copy whose rows have an L1 or L2 norm of 1. Empty rows stay empty.

    Filing one message needs this, and importing scikit-learn for it would add half a second.
    """
    rows = matrix.astype(np.float32, copy=False)
    norms = np.sqrt(squared_lengths(rows)) if order == 2 else abs(rows).sum(axis=1)
    scale = ratio(1.0, norms).astype(np.float32)
    return rows * scale[:, None] if isinstance(rows, np.ndarray) else scale_rows(rows, scale)


def best_match(scores: Floats) -> tuple[Labels, Labels]:
    """Rows and columns of the one-to-one match with the highest total."""
    from scipy.optimize import linear_sum_assignment

    return linear_sum_assignment(scores, maximize=True)


def scale_rows(matrix: Sparse, factors: Floats) -> Sparse:
    """A copy with each row multiplied by its factor."""
    scaled = matrix.data * np.repeat(factors.astype(np.float32), np.diff(matrix.indptr))
    return csr_array((scaled, matrix.indices.copy(), matrix.indptr.copy()), shape=matrix.shape)


def column_counts(matrix: Sparse) -> Labels:
    """How many rows have an entry in each column."""
    counts = np.zeros(matrix.shape[1], np.int64)
    np.add.at(counts, matrix.indices, 1)  # bincount would first copy the indices to 64 bits.
    return counts


def number_values(values: Iterable[Hashable]) -> Labels:
    """Gives equal values the same number, counting in the order in which they first appear."""
    numbers: dict[Hashable, int] = defaultdict(itertools.count().__next__)
    return np.fromiter(map(numbers.__getitem__, values), np.int32)


def components(count: int, first: Labels, second: Labels) -> Labels:
    """Numbers the connected groups among `count` things, given the two ends of each link."""
    from scipy.sparse.csgraph import connected_components

    links = csr_array((np.ones(len(first), np.float32), (first, second)), shape=(count, count))
    return np.asarray(connected_components(links, directed=False)[1])


def row_blocks(count: int, size: int = 8192) -> list[slice]:
    """Slices that cover `count` rows, each small enough for its temporary arrays not to matter."""
    return [slice(start, min(start + size, count)) for start in range(0, count or 1, size)]
