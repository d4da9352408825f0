"""How sure the ensemble is of each document: whether its members agree, and whether there is a theme."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import (
    Floats,
    Labels,
    cluster_sizes,
    contingency,
    dense,
    membership,
    normalise_rows,
    ratio,
    squared_lengths,
)
from mailsort.clustering.ballot import Ballot
from mailsort.clustering.default.refinement import Blend, ClusterModel, certain
from mailsort.clustering.default.space import Space, Views

THRESHOLD = 0.33
"""Less confidence than this means the bin."""
FIT = 1.0
"""A cluster has a theme if its documents predict each other's terms with these log odds,"""
LEAK = 0.5
"""or if it leaks less than this, as one that holds most of the mail predicts no better than the whole,"""
LIKENESS = 0.2
"""or if its documents have this mean cosine. Otherwise chance made it."""
LINKED = 1.2
"""With less closeness, a cluster has too few links for their staying inside to mean much."""
COINCIDENCE = 5
"""A cluster of this few documents needs twice the evidence."""
THEME_SPREAD = 0.1
MARGIN_WEIGHT = 0.07
SHARE_WEIGHT = 0.08
"""Among equal votes, a clear lead counts, and so does a large cluster, which is seldom a splinter."""
STRANGER = 0.5
"""A document with less than this share of its cluster's closeness may be there for want of a better place."""


def threshold_among(k: int) -> float:
    """For a number of clusters that was asked for. Among a few, chance alone gives much of the vote."""
    return min(max(0.25 + 2 / k, THRESHOLD), 0.7)


class Voter(NamedTuple):
    labels: Labels
    weight: float


class Levels(NamedTuple):
    fine: Labels
    labels: Labels
    """Those that the ensemble settled on."""
    topics: Labels
    """The same, or coarser where more clusters were asked for than there are topics."""


class ConfidenceModel:
    """Judges the documents of a space, and any others."""

    def __init__(
        self, space: Space, levels: Levels, voters: Sequence[Voter], sizes: Floats, blend: Blend
    ) -> None:
        _, labels, topics = levels
        self._space, self._labels, self._blend = space, labels, blend
        self._classifier = ClusterModel(space, certain(labels))
        votes = sum(weight * _vote(theirs, labels, sizes) for theirs, weight in voters)
        self._support = normalise_rows(dense(votes), 1)
        means = normalise_rows(membership(labels), 1)
        self._shares = cluster_sizes(labels) / len(labels)
        closeness = means @ space.closeness
        # That of the cluster's core: strangers would drag a plain mean down to their own.
        self._closeness = ratio(means @ space.closeness**2, closeness)
        signs = [
            means @ _fit(space, levels) / FIT,
            means @ (1 - space.leaks(topics))[topics] / (1 - LEAK) * np.minimum(closeness / LINKED, 1),
            _likeness(space, labels) / LIKENESS,
        ]
        counts = cluster_sizes(labels)
        strength = np.max(signs, axis=0) * counts / (counts + COINCIDENCE)
        self._has_theme = (1 + np.tanh((strength - 1) / THEME_SPREAD / 2)) / 2

    def judge(self, documents: Views) -> Ballot:
        if documents is self._space:
            labels, support = self._labels, self._support
        else:
            beliefs = self._classifier.judge(documents, self._blend)
            labels, support = beliefs.argmax(axis=1), (beliefs + documents.neighbours @ self._support) / 2
        remoteness = 1 - ratio(documents.closeness, STRANGER * self._closeness[labels])
        confidence = (
            (1 - MARGIN_WEIGHT - SHARE_WEIGHT) * support[np.arange(len(labels)), labels]
            + MARGIN_WEIGHT * np.tanh(self._margin(documents, labels) / 2)
            + SHARE_WEIGHT * self._shares[labels]
            - np.maximum(remoteness, 0)
        )
        return Ballot(labels, np.maximum(confidence, 0) * self._has_theme[labels])

    def _margin(self, documents: Views, labels: Labels) -> Floats:
        """The lead of each document's cluster over the next best."""
        evidence, chosen = self._classifier.term_evidence(documents), (np.arange(len(labels)), labels)
        own = evidence[chosen]
        evidence[chosen] = -np.inf
        return dense(own - evidence.max(axis=1))


def _fit(space: Space, levels: Levels) -> Floats:
    """How well its cluster predicts each document's terms, or a fine one does if that sprawls."""
    coarse, fine = (
        ClusterModel(space, certain(each)).term_evidence(space) for each in (levels.labels, levels.fine)
    )
    return dense(np.maximum(coarse[np.arange(len(coarse)), levels.labels], fine.max(axis=1)))


def _likeness(space: Space, labels: Labels) -> Floats:
    """The mean product of two different documents of each cluster."""
    members, counts = membership(labels), cluster_sizes(labels)
    products = squared_lengths(csr_array(members @ space.terms)) - members @ squared_lengths(space.terms)
    return ratio(products, counts * (counts - 1))


def _vote(member: Labels, labels: Labels, sizes: Floats) -> Floats:
    """Documents x clusters: where the mail went that the member put together with each document.

    Unlike a one-to-one mapping, this also doubts a cluster that the member sees as part of a larger one.
    """
    return normalise_rows(contingency(member, labels, sizes), 1)[member]
