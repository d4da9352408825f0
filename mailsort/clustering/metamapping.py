"""Metamapping: find which clusters of different members correspond, and give them one label.

Methods A, B and C of Siersdorfer and Sizov, "Restrictive Clustering and Metaclustering for
Self-Organizing Document Collections" (SIGIR 2004), section 3.2.1.

Each takes labels of shape members x documents, and optionally a weight for each document, and returns
the labels rewritten. In A, B and C, the first member's labels serve as the meta labels. A member with no
more clusters than the first is mapped one to one; several clusters of a finer member may share a meta label.
"""

from collections.abc import Callable, Sequence
from itertools import permutations
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array, vstack

from mailsort.arrays import (
    UNASSIGNED,
    Floats,
    Labels,
    best_match,
    cluster_sizes,
    contingency,
    dense,
    membership,
    normalise_rows,
    ratio,
    relabel,
)
from mailsort.clustering.ballot import Ballot

Metamapping: TypeAlias = Callable[[Labels, Floats | None], Labels]

MAX_SWEEPS = 20
MIN_SUPPORT = 0.05
"""As a share of the mean cluster: a rule about a stray document or two is always confident."""


def map_by_overlap(labels: Labels, weights: Floats | None = None) -> Labels:
    """Method A: maximise the mean overlap, over meta labels and pairs of members.

    Members are matched in turn to those before them, then again to all the others until none changes.
    """
    mapping = _Mapping(labels, weights)
    mapping.complete()
    for _ in range(MAX_SWEEPS):
        changes = [mapping.rematch(member) for member in mapping.members[1:]]
        if not any(changes):
            break
    return mapping.apply(labels)


def map_by_purity(labels: Labels, weights: Floats | None = None) -> Labels:
    """Method B: repeatedly take the purest cluster, with the combination that overlaps it most.

    Purity compares members with equally many clusters. The others are then placed by overlap.
    """
    mapping = _Mapping(labels, weights)
    voters = mapping.peers
    complete = (mapping.tuples[voters] != UNASSIGNED).all(axis=0)
    tuples, shared = mapping.tuples[voters][:, complete], mapping.weights[complete]
    summed_sizes = sum(mapping.sizes[member][row] for member, row in zip(voters, tuples, strict=True))
    overlaps = ratio(shared, summed_sizes - shared)
    remaining = float(len(mapping.meta_labels))
    while overlaps.any():
        purities = [purity(row, overlaps, remaining ** (len(voters) - 1)) for row in tuples]
        purest = int(np.argmax([values.max() for values in purities]))
        chosen = tuples[:, np.argmax(overlaps * (tuples[purest] == purities[purest].argmax()))]
        for member, cluster in zip(voters, chosen, strict=True):
            mapping.targets[member][cluster] = chosen[0]
        free = (tuples != chosen[:, None]).all(axis=0)
        tuples, overlaps, remaining = tuples[:, free], overlaps[free], remaining - 1
    mapping.complete()
    return mapping.apply(labels)


def purity(clusters: Labels, overlaps: Floats, combinations: float) -> Floats:
    """For each cluster, the variance of its combinations' overlaps over their maximum (equation 6).

    Only combinations that share a document are listed. The rest of the `combinations` have overlap 0.
    """
    mean = np.bincount(clusters, overlaps) / combinations
    variance = np.bincount(clusters, overlaps**2) / combinations - mean**2
    highest = np.zeros(len(mean))
    np.maximum.at(highest, clusters, overlaps)
    return np.where(highest > 0, ratio(variance, highest), -np.inf)


def map_by_rules(labels: Labels, weights: Floats | None = None) -> Labels:
    """Method C: follow association rules, most confident first, skipping those that contradict earlier ones.

    Rules have one cluster on each side. One with several on the right is never more confident than its
    parts, which together say the same.
    """
    mapping = _Mapping(labels, weights)
    least = MIN_SUPPORT * mapping.weights.sum() / max(1, *map(np.count_nonzero, mapping.sizes))
    rules = sorted(
        (-table[a, b] / mapping.sizes[first][a], -table[a, b], (first, int(a)), (second, int(b)))
        for (first, second), table in mapping.shared.items()
        for a, b in np.argwhere(table > least)
    )
    groups: dict[tuple[int, int], dict[int, int]] = {}
    for _, _, premise, conclusion in rules:
        left, right = (groups.get(item) or dict([item]) for item in (premise, conclusion))
        if left.keys().isdisjoint(right):
            joined = left | right
            groups.update(dict.fromkeys(joined.items(), joined))
    for (member, cluster), group in groups.items():
        mapping.targets[member][cluster] = group.get(0, UNASSIGNED)
    mapping.complete()
    return mapping.apply(labels)


def map_by_linkage(labels: Labels, weights: Floats | None = None, least: float = 0.5) -> Labels:
    """Not in the paper: for members that differ in their number of clusters, of which none comes first.

    Each cluster is described by its overlap with all clusters. The cosine of two such rows is about the
    share of members that have their documents together. Average linkage joins them down to `least`.
    """
    from scipy.cluster.hierarchy import fcluster, linkage

    clusters = [membership(row) for row in labels]
    stacked = csr_array(vstack(clusters))
    profiles = normalise_rows(dense((stacked if weights is None else stacked * weights) @ stacked.T))
    if len(profiles) < 2:
        return labels
    distances = np.maximum(1 - profiles @ profiles.T, 0)[np.triu_indices(len(profiles), 1)]
    targets = fcluster(linkage(distances, "average"), 1 - least, "distance") - 1
    by_member = np.split(targets, np.cumsum([each.shape[0] for each in clusters])[:-1])
    return np.stack([relabel(row, own) for row, own in zip(labels, by_member, strict=True)])


MAPPINGS: dict[str, Metamapping] = {"overlap": map_by_overlap, "purity": map_by_purity, "rules": map_by_rules}


def align(
    ballots: Sequence[Ballot], mapping: Metamapping = map_by_overlap, weights: Floats | None = None
) -> list[Ballot]:
    """The same ballots in shared labels."""
    mapped = mapping(np.stack([ballot.labels for ballot in ballots]), weights)
    return [Ballot(labels, ballot.confidence) for labels, ballot in zip(mapped, ballots, strict=True)]


class _Mapping:
    """A mapping under construction: `targets[member][cluster]` is a meta label, or UNASSIGNED so far."""

    def __init__(self, labels: Labels, weights: Floats | None) -> None:
        self.members = range(len(labels))
        self.tuples, self.weights = _distinct_tuples(labels, weights)
        self.sizes = [cluster_sizes(row, weights=self.weights) for row in self.tuples]
        self.shared = {
            (first, second): contingency(self.tuples[first], self.tuples[second], self.weights)
            for first, second in permutations(self.members, 2)
        }
        self.overlaps = {
            (first, second): ratio(table, self.sizes[first][:, None] + self.sizes[second] - table)
            for (first, second), table in self.shared.items()
        }
        self.targets = [np.full(len(sizes), UNASSIGNED) for sizes in self.sizes]
        self.targets[0] = np.arange(len(self.sizes[0]))
        self.meta_labels = np.flatnonzero(self.sizes[0])
        self.peers = [m for m in self.members if np.count_nonzero(self.sizes[m]) == len(self.meta_labels)]

    def complete(self) -> None:
        for member in self.members[1:]:
            self._place(member)

    def rematch(self, member: int) -> bool:
        """Map one member afresh against all the others, and say whether that changed anything."""
        before = self.targets[member].copy()
        self.targets[member][:] = UNASSIGNED
        self._place(member)
        return not np.array_equal(before, self.targets[member])

    def apply(self, labels: Labels) -> Labels:
        return np.stack([relabel(row, targets) for row, targets in zip(labels, self.targets, strict=True)])

    def _place(self, member: int) -> None:
        """Give a meta label to each of the member's clusters that has none."""
        targets, used = self.targets[member], self.sizes[member] > 0
        waiting = np.flatnonzero(used & (targets == UNASSIGNED))
        if used.sum() <= len(self.meta_labels):
            free = np.setdiff1d(self.meta_labels, targets)
            overlaps = self._by_meta_label(member, self.overlaps)[np.ix_(waiting, free)]
            rows, columns = best_match(overlaps)
            targets[waiting[rows]] = free[columns]
        elif len(self.meta_labels):
            # Overlap would favour small meta clusters over the large one that holds most of a fragment.
            shared = self._by_meta_label(member, self.shared)[waiting]
            targets[waiting] = np.where(shared.any(axis=1), shared.argmax(axis=1), UNASSIGNED)

    def _by_meta_label(self, member: int, tables: dict[tuple[int, int], Floats]) -> Floats:
        """The member's clusters x meta labels: `tables` summed over the clusters already mapped.

        Only the peers count, which have as many clusters as there are meta labels: a coarser member's
        cluster spans several of them, and would draw them all to one.
        """
        every_label = np.arange(len(self.sizes[0]))
        total = np.zeros((len(self.sizes[member]), len(every_label)))
        for other in self.peers:
            if other != member:
                total += tables[member, other] @ (self.targets[other][:, None] == every_label)
        return total


def _distinct_tuples(labels: Labels, weights: Floats | None) -> tuple[Labels, Floats]:
    """The distinct columns of `labels`, and the weight of the documents that have each."""
    kinds = examples = np.zeros(labels.shape[1], np.int64)
    # A member at a time, because sorting whole columns is many times slower.
    for row in labels:
        keys = kinds * (int(row.max(initial=0)) + 2) + row + 1
        _, examples, kinds = np.unique(keys, return_index=True, return_inverse=True)
    return labels[:, examples], cluster_sizes(kinds, weights=weights)
