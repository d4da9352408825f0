"""What any method hands over: clusters, how sure it is of each document, and a tree to vary them by."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels, cluster_count, cluster_sizes, relabel
from mailsort.clustering.hierarchy import Dendrogram, link
from mailsort.clustering.kmeans import centroids, kmeans

MAX_LEAVES = 6
LEAF_SIZE = 8
SAMPLE = 2000


@dataclass(frozen=True)
class Grouping:
    labels: Labels
    """The best guess for each document, however doubtful. UNASSIGNED if there is none."""
    confidence: Floats
    """From 0 to 1."""
    threshold: float
    """Documents with less confidence belong in the bin."""
    votes: Mapping[str, Labels]
    """The label that each member of the ensemble gave each document."""
    places: Floats
    """A unit vector for each document. Similar documents have similar ones."""

    def including(self, rows: Labels, part: "Grouping") -> "Grouping":
        """With the clusters that were found for some of the documents numbered after its own."""
        first = cluster_count(self.labels)

        def spliced(labels: Labels, into: Labels) -> Labels:
            whole = into.copy()
            whole[rows] = labels + first
            return whole

        confidence = self.confidence.copy()
        confidence[rows] = part.confidence
        nobody = np.full_like(self.labels, UNASSIGNED)
        votes = {**self.votes, **{member: spliced(labels, nobody) for member, labels in part.votes.items()}}
        return replace(self, labels=spliced(part.labels, self.labels), confidence=confidence, votes=votes)

    def relabelled(self, targets: Labels) -> "Grouping":
        votes = {member: relabel(labels, targets) for member, labels in self.votes.items()}
        return replace(self, labels=relabel(self.labels, targets), votes=votes)


def grow_tree(places: Floats, labels: Labels, seed: int) -> tuple[Labels, Dendrogram]:
    """The leaf of each document, and a tree in which the leaves of a cluster join before any others do."""
    leaves = np.full(len(labels), UNASSIGNED, np.int32)
    parents: list[int] = []
    for cluster in range(cluster_count(labels)):
        rows = np.flatnonzero(labels == cluster)
        sample = places[rows[:SAMPLE]]
        parts = kmeans(sample, min(MAX_LEAVES, len(rows) // LEAF_SIZE) or 1, seed).labels
        nearest = (places[rows] @ centroids(sample, np.maximum(parts, 0)).T).argmax(axis=1)
        parts = np.unique(nearest, return_inverse=True)[1]
        leaves[rows] = len(parents) + parts
        parents += [cluster] * cluster_count(parts)
    directions = centroids(places, leaves)
    kin = np.equal.outer(parents, parents)
    return leaves, link(directions @ directions.T, cluster_sizes(leaves), "centroid", kin)
