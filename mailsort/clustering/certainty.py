"""How sure the ensemble is of each document: whether its members agree, and whether there is a theme."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mailsort.arrays import Floats, Labels, cluster_sizes, contingency, dense, ratio
from mailsort.clustering.ballot import Ballot
from mailsort.clustering.refinement import Blend, Classifier, certain
from mailsort.clustering.space import Space, Views

THRESHOLD = 0.4
"""Less confidence than this means the bin."""
THEME = 1.0
"""Log odds. Where a cluster's documents predict each other less well than this, chance made it."""
THEME_SPREAD = 0.1
MARGIN_WEIGHT = 0.1
FIT_WEIGHT = 0.15


class Voter(NamedTuple):
    labels: Labels
    weight: float


class Jury:
    """Judges the documents of a space, and any others, by the `labels` that the `members` settled on."""

    def __init__(
        self,
        space: Space,
        labels: Labels,
        fine: Labels,
        members: Sequence[Voter],
        sizes: Floats,
        blend: Blend,
    ) -> None:
        self._space, self._labels, self._blend = space, labels, blend
        self._coarse, self._fine = Classifier(space, certain(labels)), Classifier(space, certain(fine))
        total = sum(weight for _, weight in members)
        self._support = dense(sum(weight / total * _support(each, labels, sizes) for each, weight in members))
        fit = self._evidence(space, labels)[1]
        themes = cluster_sizes(labels, weights=fit) / cluster_sizes(labels)
        self._has_theme = (1 + np.tanh((themes - THEME) / THEME_SPREAD / 2)) / 2

    def judge(self, documents: Views) -> Ballot:
        if documents is self._space:
            labels, support = self._labels, self._support
        else:
            beliefs = self._coarse.judge(documents, self._blend)
            labels, support = beliefs.argmax(axis=1), (beliefs + documents.neighbours @ self._support) / 2
        margin, fit = self._evidence(documents, labels)
        agreement = support[np.arange(len(labels)), labels]
        confidence = (
            (1 - MARGIN_WEIGHT - FIT_WEIGHT) * agreement
            + MARGIN_WEIGHT * np.tanh(margin / 2)
            + FIT_WEIGHT * np.tanh((fit - THEME) / 2)
        )
        return Ballot(labels, np.maximum(confidence, 0) * self._has_theme[labels])

    def _evidence(self, documents: Views, labels: Labels) -> tuple[Floats, Floats]:
        """Its cluster's lead over the next best, and how well any cluster predicts a document's terms."""
        evidence, chosen = self._coarse.term_evidence(documents), (np.arange(len(labels)), labels)
        own = evidence[chosen]
        evidence[chosen] = -np.inf
        # A cluster that holds most of the mail predicts no better than the whole does, but its parts do.
        return own - evidence.max(axis=1), np.maximum(own, self._fine.term_evidence(documents).max(axis=1))


def _support(member: Labels, labels: Labels, sizes: Floats) -> Floats:
    """Documents x clusters: the overlap of each cluster with the one where the member put the document.

    Unlike a count of votes, this also doubts a cluster that the member sees as part of a larger one.
    """
    table = contingency(member, labels, sizes)
    theirs, ours = table.sum(axis=1, keepdims=True), table.sum(axis=0)
    return ((ratio(table, theirs) + ratio(table, np.maximum(theirs, ours))) / 2).astype(np.float32)[member]
