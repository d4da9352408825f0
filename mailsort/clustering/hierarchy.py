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

    def children(self, node: int) -> tuple[int, ...]:
        """The two nodes that a node joins, or none for a leaf."""
        return self.merges[node - self.leaf_count] if node >= self.leaf_count else ()

    def leaves(self, node: int) -> list[int]:
        found, waiting = [], [node]
        while waiting:
            current = waiting.pop()
            waiting += self.children(current)
            if current < self.leaf_count:
                found.append(current)
        return sorted(found)

    def nodes(self, k: int) -> list[int]:
        """The `k` nodes left by taking back the last merges: at least one, and at most every leaf."""
        done = self.merges[: max(0, self.leaf_count - k)]
        return sorted(set(range(self.leaf_count + len(done))).difference(*done))

    def cut(self, k: int) -> Labels:
        """For each leaf, the position in `nodes(k)` of the node above it."""
        labels = np.zeros(self.leaf_count, np.int32)
        for label, node in enumerate(self.nodes(k)):
            labels[self.leaves(node)] = label
        return labels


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
