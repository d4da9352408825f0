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
from mailsort.clustering.refinement import Blend, Classifier, certain
from mailsort.clustering.space import Space, Views

THRESHOLD = 0.35
"""Less confidence than this means the bin."""
FIT = 1.0
"""A cluster has a theme if its documents predict each other's terms with these log odds,"""
LEAK = 0.5
"""or if it leaks less than this, as one that holds most of the mail predicts no better than the whole,"""
LIKENESS = 0.2
"""or if its documents have this mean cosine. Otherwise chance made it."""
THEME_SPREAD = 0.1
MARGIN_WEIGHT = 0.1
STRANGER_PENALTY = 0.5
"""For a one-off, which every member may well put in the same place for want of a better one."""


class Voter(NamedTuple):
    labels: Labels
    weight: float


class Jury:
    """Judges the documents of a space, and any others, by the `labels` that the ensemble settled on."""

    def __init__(
        self, space: Space, labels: Labels, fine: Labels, voters: Sequence[Voter], sizes: Floats, blend: Blend
    ) -> None:
        self._space, self._labels, self._blend = space, labels, blend
        self._coarse, self._fine = Classifier(space, certain(labels)), Classifier(space, certain(fine))
        votes = sum(weight * _vote(theirs, labels, sizes) for theirs, weight in voters)
        self._support = normalise_rows(dense(votes), 1)
        self._fits = cluster_sizes(labels, weights=self._evidence(space, labels)[1]) / cluster_sizes(labels)
        signs = [
            self._fits / FIT,
            (1 - space.leaks(labels)) / (1 - LEAK),
            _likeness(space, labels) / LIKENESS,
        ]
        self._has_theme = (1 + np.tanh((np.max(signs, axis=0) - 1) / THEME_SPREAD / 2)) / 2

    def judge(self, documents: Views) -> Ballot:
        if documents is self._space:
            labels, support = self._labels, self._support
        else:
            beliefs = self._coarse.judge(documents, self._blend)
            labels, support = beliefs.argmax(axis=1), (beliefs + documents.neighbours @ self._support) / 2
        margin, fit = self._evidence(documents, labels)
        expected = np.minimum(0.4 * self._fits[labels], 1.5 * FIT)
        confidence = (
            (1 - MARGIN_WEIGHT) * support[np.arange(len(labels)), labels]
            + MARGIN_WEIGHT * np.tanh(margin / 2)
            - STRANGER_PENALTY * np.clip((expected - fit) / np.maximum(expected, FIT), 0, 1)
        )
        return Ballot(labels, np.maximum(confidence, 0) * self._has_theme[labels])

    def _evidence(self, documents: Views, labels: Labels) -> tuple[Floats, Floats]:
        """Its cluster's lead over the next best, and how well any cluster predicts a document's terms."""
        evidence, chosen = self._coarse.term_evidence(documents), (np.arange(len(labels)), labels)
        own = evidence[chosen]
        evidence[chosen] = -np.inf
        # The parts of a sprawling cluster predict better than the whole of it.
        return own - evidence.max(axis=1), np.maximum(own, self._fine.term_evidence(documents).max(axis=1))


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
