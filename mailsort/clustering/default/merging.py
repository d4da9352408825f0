"""Joins fine clusters into folders. Each cost has its own idea of which two belong together."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from mailsort.arrays import Floats, Labels, cluster_sizes, dense, membership, normalise_rows, ratio
from mailsort.clustering.default.space import Space
from mailsort.clustering.hierarchy import cheapest_pairs


class Clusters:
    """What is known of each cluster and each pair, kept up to date as they merge."""

    def __init__(self, space: Space, labels: Labels, weights: Floats) -> None:
        members, weighed = membership(labels), membership(labels, weights=weights / weights.sum())
        self.shares = cluster_sizes(labels, weights=weights / weights.sum())
        self.links = dense(members @ space.links @ members.T)
        self._topics = weighed @ space.topics
        self._terms = dense(weighed @ space.terms)
        self._roots = np.sqrt(normalise_rows(self._terms, 1))
        self._people = slice(space.people, None)
        self._profiles = normalise_rows(self._terms[:, self._people])
        self.shared_terms = self._roots @ self._roots.T
        """The Bhattacharyya coefficient of two clusters' distributions of terms."""
        self.shared_people = self._profiles @ self._profiles.T

    @property
    def weight(self) -> Floats:
        """Ward's factor: small when either cluster is small."""
        return ratio(np.outer(self.shares, self.shares), np.add.outer(self.shares, self.shares)) + 1e-9

    @property
    def shared_topics(self) -> Floats:
        directions = normalise_rows(self._topics)
        return dense(directions @ directions.T)

    @property
    def tightness(self) -> Floats:
        """That of the tighter of the two: 1 if all its documents are the same."""
        each = ratio(np.linalg.norm(self._topics, axis=1), self.shares) + 1e-9
        return dense(np.maximum.outer(each, each))

    @property
    def lift(self) -> Floats:
        """The links between two clusters, over what chance would give if they were one."""
        inner = self.links.diagonal()
        first, second = inner[:, None] + self.links, inner + self.links
        return ratio(self.links * (first + second), first * second)

    def merge(self, kept: int, gone: int) -> None:
        for table in (self.shares, self._topics, self._terms, self.links, self.links.T):
            table[kept] += table[gone]
        self._roots[kept] = np.sqrt(normalise_rows(self._terms[[kept]], 1))
        self._profiles[kept] = normalise_rows(self._terms[[kept], self._people])
        self.shared_terms[kept] = self.shared_terms[:, kept] = self._roots @ self._roots[kept]
        self.shared_people[kept] = self.shared_people[:, kept] = self._profiles @ self._profiles[kept]


Cost: TypeAlias = Callable[[Clusters], Floats]


def even(clusters: Clusters) -> Floats:
    """Suits topics of like size."""
    return np.log(clusters.weight) + _apart(clusters.shared_terms, 1.0001) - 2 * clusters.shared_people


def uneven(clusters: Clusters) -> Floats:
    """Lets a small topic that keeps to itself stand beside a large, sprawling one."""
    return np.asarray(
        np.log(clusters.weight / clusters.tightness)
        + 2 * np.log(np.log1p(0.2 / (clusters.lift + 1e-4)))
        + _apart(clusters.shared_topics)
        + 1.5 * _apart(clusters.shared_terms)
    )


def natural(clusters: Clusters) -> Floats:
    """On one scale for all mail, so that a limit on it tells the number of folders."""
    return np.asarray(
        np.log(clusters.weight)
        + 1.4 * _apart(clusters.shared_topics)
        + 1.5 * _apart(clusters.shared_terms)
        - 2.1 * clusters.shared_people
        - 1.8 * np.log(clusters.tightness)
    )


def merge(clusters: Clusters, cost: Cost, fewest: int, most: int, limit: float = 0) -> Labels:
    """The group of each cluster. The cheapest pair merges until `most` are left, then up to the `limit`."""
    groups = np.arange(len(clusters.shares))
    pairs = cheapest_pairs(len(groups), lambda: cost(clusters))
    for count, (kept, gone, price) in zip(range(len(groups), fewest, -1), pairs, strict=False):
        if count <= most and price > limit:
            break
        clusters.merge(kept, gone)
        groups[groups == gone] = kept
    return np.unique(groups, return_inverse=True)[1]


def _apart(similarity: Floats, ceiling: float = 1.02) -> Floats:
    return dense(np.log(ceiling - similarity))
