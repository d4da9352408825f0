"""What every clustering method hands over."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels, cluster_count, number_values, relabel
from mailsort.clustering.kmeans import centroids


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
    parents: Labels
    """For each cluster, its top-level group, which may hold no other."""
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
        """One with a unit for each document, and a top-level group for each cluster."""
        k = max(map(cluster_count, (labels, *votes.values())))
        return cls(np.arange(len(labels)), labels, confidence, threshold, votes, embeddings, np.arange(k))

    @classmethod
    def empty(cls, count: int) -> "Clustering":
        """One in which none of `count` documents was clustered."""
        nowhere, zeros = np.full(count, UNASSIGNED), np.zeros(count)
        return cls(nowhere, nowhere, zeros, 0, {}, zeros[:, None], nowhere[:0])

    @cached_property
    def typicality(self) -> Floats:
        """The cosine between each document and the centroid of its cluster."""
        middles = np.pad(centroids(self.embeddings, self.labels), ((0, 1), (0, 0)))
        return np.asarray(np.einsum("ij,ij->i", self.embeddings, middles[self.labels]))

    def take(self, rows: Labels) -> "Clustering":
        """The documents in `rows`, where UNASSIGNED stands for one that was not clustered."""
        return replace(
            self,
            units=relabel(rows, self.units),
            labels=relabel(rows, self.labels),
            confidence=np.append(self.confidence, 0)[rows],
            votes={member: relabel(rows, votes) for member, votes in self.votes.items()},
            embeddings=np.pad(self.embeddings, ((0, 1), (0, 0)))[rows],
        )

    def relabelled(self, targets: Labels) -> "Clustering":
        """With each cluster `a` numbered `targets[a]`, or dropped for UNASSIGNED. No two share a number."""
        kept = np.flatnonzero(targets != UNASSIGNED)
        return replace(
            self,
            labels=relabel(self.labels, targets),
            votes={member: relabel(labels, targets) for member, labels in self.votes.items()},
            parents=number_values(self.parents[kept[np.argsort(targets[kept])]].tolist()),
            terms={int(targets[cluster]): term for cluster, term in self.terms.items() if cluster in kept},
        )

    def divided(self, cluster: int, parts: Labels) -> "Clustering":
        """With a cluster's documents in these `parts`, under its parent. Votes for it go to the part."""
        labels = self.labels.copy()
        labels[labels == cluster] = np.where(parts == 0, cluster, len(self.parents) + parts - 1)
        inside = self.labels == cluster
        votes = {
            member: np.where(inside & (own == cluster), labels, own) for member, own in self.votes.items()
        }
        parents = np.append(self.parents, np.repeat(self.parents[cluster], parts.max()))
        return replace(self, labels=labels, votes=votes, parents=parents)
