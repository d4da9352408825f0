"""What every clustering method hands over."""

from dataclasses import dataclass, field, replace

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels, cluster_count, cluster_sizes, relabel
from mailsort.clustering.hierarchy import Dendrogram, link
from mailsort.clustering.kmeans import centroids, kmeans

MAX_LEAVES = 6
LEAF_SIZE = 8
SAMPLE = 2000


@dataclass(frozen=True, eq=False)
class Clustering:
    """Each array has a row for each document. Those that were not clustered have UNASSIGNED, or zeros."""

    units: Labels
    """Documents with the same number, such as a thread's, were clustered as one and are alike in all else."""
    labels: Labels
    """The likeliest cluster, however doubtful. UNASSIGNED if there is none."""
    confidence: Floats
    """From 0 to 1."""
    threshold: float
    """Documents with less confidence belong in the bin."""
    votes: dict[str, Labels]
    """The label that each member of the ensemble chose."""
    embeddings: Floats
    """Unit vectors, close together for similar documents."""
    typicality: Floats
    """The cosine between the document and the centroid of its cluster."""
    leaves: Labels
    """The document's leaf of `tree`."""
    tree: Dendrogram = field(default_factory=lambda: Dendrogram(0, (), ()))
    """Each cluster is one node. Nodes below it split it, and those above merge."""
    parents: Labels = field(default_factory=lambda: np.empty(0, np.int32))
    """For each cluster, its top-level group. They are numbered from the largest, and may hold one cluster."""
    terms: dict[int, int] = field(default_factory=dict)
    """The term that defines a cluster, where one does."""

    @classmethod
    def of(
        cls,
        labels: Labels,
        confidence: Floats,
        threshold: float,
        votes: dict[str, Labels],
        embeddings: Floats,
    ) -> "Clustering":
        """One with a unit for each document, and no tree yet."""
        units, leaves = np.arange(len(labels)), np.full(len(labels), UNASSIGNED)
        return cls(units, labels, confidence, threshold, votes, embeddings, np.zeros(len(labels)), leaves)

    def take(self, rows: Labels) -> "Clustering":
        """The documents in `rows`, where UNASSIGNED stands for one that was not clustered."""
        return replace(
            self,
            units=relabel(rows, self.units),
            labels=relabel(rows, self.labels),
            confidence=np.append(self.confidence, 0)[rows],
            votes={member: relabel(rows, votes) for member, votes in self.votes.items()},
            embeddings=np.pad(self.embeddings, ((0, 1), (0, 0)))[rows],
            typicality=np.append(self.typicality, 0)[rows],
            leaves=relabel(rows, self.leaves),
        )

    def including(self, rows: Labels, part: "Clustering") -> "Clustering":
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

    def relabelled(self, targets: Labels) -> "Clustering":
        """With each label `a` replaced by `targets[a]`."""
        votes = {member: relabel(labels, targets) for member, labels in self.votes.items()}
        terms = {int(targets[cluster]): term for cluster, term in self.terms.items() if cluster != UNASSIGNED}
        return replace(self, labels=relabel(self.labels, targets), votes=votes, terms=terms)

    def with_tree(self, seed: int) -> "Clustering":
        """With `typicality`, `leaves` and `tree` filled in. Each unit counts once."""
        numbers, firsts = np.unique(self.units, return_index=True)
        firsts = firsts[numbers != UNASSIGNED]
        labels, embeddings = self.labels[firsts], self.embeddings[firsts]
        cosines = np.einsum("ij,ij->i", embeddings, centroids(embeddings, labels)[labels])
        typicality = np.append(np.where(labels == UNASSIGNED, 0, cosines), 0)[self.units]
        leaves, tree = grow_tree(embeddings, labels, seed)
        return replace(self, typicality=typicality, leaves=relabel(self.units, leaves), tree=tree)


def grow_tree(embeddings: Floats, labels: Labels, seed: int) -> tuple[Labels, Dendrogram]:
    """The leaf of each document, and a tree in which the leaves of a cluster join before any others do."""
    leaves = np.full(len(labels), UNASSIGNED, np.int32)
    parents: list[int] = []
    for cluster in range(cluster_count(labels)):
        rows = np.flatnonzero(labels == cluster)
        sample = embeddings[rows[:SAMPLE]]
        parts = kmeans(sample, min(MAX_LEAVES, len(rows) // LEAF_SIZE) or 1, seed).labels
        nearest = (embeddings[rows] @ centroids(sample, np.maximum(parts, 0)).T).argmax(axis=1)
        parts = np.unique(nearest, return_inverse=True)[1]
        leaves[rows] = len(parents) + parts
        parents += [cluster] * cluster_count(parts)
    directions = centroids(embeddings, leaves)
    kin = np.equal.outer(parents, parents)
    return leaves, link(directions @ directions.T, cluster_sizes(leaves), "centroid", kin)
