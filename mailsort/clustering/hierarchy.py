"""Agglomerative clustering of a few hundred weighted points, such as the centroids of fine clusters."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from mailsort.arrays import Floats, Labels, Sparse, dense, normalise_rows, ratio

Linkage: TypeAlias = Literal["single", "complete", "average", "centroid"]


@dataclass(frozen=True)
class Dendrogram:
    """Nodes below `leaf_count` are leaves. Node `leaf_count + i` joins `merges[i]` at `similarities[i]`."""

    leaf_count: int
    merges: tuple[tuple[int, int], ...]
    similarities: tuple[float, ...]

    def cut(self, k: int) -> Labels:
        """The cluster of each leaf when `k` are left: at least one, and at most one for every leaf."""
        nodes = np.arange(self.leaf_count)
        for node, pair in enumerate(self.merges[: max(0, self.leaf_count - k)], self.leaf_count):
            nodes[np.isin(nodes, pair)] = node
        return np.unique(nodes, return_inverse=True)[1]


def build_tree(
    points: Floats | Sparse, weights: Floats | None = None, linkage: Linkage = "average"
) -> Dendrogram:
    """Cluster the rows of `points` by cosine similarity. A weight of w counts as w copies of the point."""
    unit = normalise_rows(points)
    return link(dense(unit @ unit.T), weights, linkage)


def link(similarity: Floats, weights: Floats | None = None, linkage: Linkage = "average") -> Dendrogram:
    """Merge the most similar pair until one cluster is left, given a symmetric matrix of similarities.

    Centroid linkage reads the matrix as dot products, so it needs the diagonal too. Time is cubic in the
    number of leaves. scipy's linkage is no substitute: it cannot weigh its points.
    """
    table = similarity.astype(np.float64)
    count = len(table)
    sizes = np.ones(count) if weights is None else np.maximum(weights.astype(np.float64), 1e-12)
    nodes = list(range(count))
    merges: list[tuple[int, int]] = []
    similarities = []

    def costs() -> Floats:
        return -(_cosines(table) if linkage == "centroid" else table)

    for node, (kept, gone, cost) in enumerate(cheapest_pairs(count, costs), count):
        merges.append((nodes[kept], nodes[gone]))
        similarities.append(-cost)
        pair = [kept, gone]
        # Rows and then columns, which leaves the new centroid's squared length on the diagonal.
        table[kept] = _combine(table[pair], sizes[pair], linkage)
        table[:, kept] = _combine(table.T[pair], sizes[pair], linkage)
        sizes[kept] += sizes[gone]
        nodes[kept] = node
    return Dendrogram(count, tuple(merges), tuple(similarities))


def cheapest_pairs(count: int, costs: Callable[[], Floats]) -> Iterator[tuple[int, int, float]]:
    """Greedy agglomeration: yields the cluster to keep, the one that the caller adds to it, and the cost."""
    closed = np.tri(count, dtype=bool)
    for _ in range(count - 1):
        table = np.where(closed, np.inf, costs())
        kept, gone = divmod(int(table.argmin()), count)
        yield kept, gone, float(table[kept, gone])
        closed[gone] = closed[:, gone] = True


def _combine(rows: Floats, sizes: Floats, linkage: Linkage) -> Floats:
    match linkage:
        case "single":
            return np.asarray(rows.max(axis=0))
        case "complete":
            return np.asarray(rows.min(axis=0))
        case "average" | "centroid":
            return np.asarray(sizes @ rows / sizes.sum())


def _cosines(products: Floats) -> Floats:
    lengths = np.sqrt(np.maximum(products.diagonal(), 0))
    return ratio(products, np.outer(lengths, lengths))
