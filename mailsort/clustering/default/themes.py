"""What a vote cannot see: members also agree on a cluster of one-offs, and on the nearest place for one."""

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import Floats, Labels, cluster_sizes, membership, normalise_rows, ratio, squared_lengths
from mailsort.clustering.default.refinement import ClusterModel
from mailsort.clustering.default.space import Space, Views
from mailsort.clustering.default.tuning import ClusteringTuning

LINKED = 1.2
"""With less closeness, a cluster has too few links for their staying inside to mean much."""
COINCIDENCE = 5
"""A cluster of this few documents needs twice the evidence."""


class Themes:
    """Learned from the `labels` of a space's documents, and from one member's finer `pieces`."""

    def __init__(self, space: Space, labels: Labels, pieces: Labels, tuning: ClusteringTuning) -> None:
        means, counts = normalise_rows(membership(labels), 1), cluster_sizes(labels)
        closeness = means @ space.closeness
        # That of the cluster's core: strangers would drag a plain mean down to their own.
        self._usual = tuning.stranger * ratio(means @ space.closeness**2, closeness)
        signs = [
            ratio(means @ _fit(space, labels, pieces), tuning.theme_fit),
            ratio(_likeness(space, labels), tuning.theme_likeness),
            ratio((1 - space.leaks(labels)) * np.minimum(closeness / LINKED, 1), tuning.theme_links),
        ]
        self._has_theme = np.max(signs, axis=0) * counts / (counts + COINCIDENCE) > 1

    def discounted(self, confidence: Floats, documents: Views, labels: Labels) -> Floats:
        """The confidence in the documents' labels, lowered for strangers and for clusters without a theme."""
        remoteness = np.maximum(ratio(self._usual[labels] - documents.closeness, self._usual[labels]), 0)
        # A small factor rather than 0 keeps the order, which a chosen loss goes by.
        return np.asarray(confidence * (1 - remoteness) ** 2 * np.where(self._has_theme[labels], 1, 0.1))


def _fit(space: Space, labels: Labels, pieces: Labels) -> Floats:
    """How well its cluster predicts each document's terms, or a fine one does if that sprawls."""
    coarse, fine = (ClusterModel.of(space, each).term_evidence(space) for each in (labels, pieces))
    return np.asarray(np.maximum(coarse[np.arange(len(coarse)), labels], fine.max(axis=1)))


def _likeness(space: Space, labels: Labels) -> Floats:
    """The mean product of two different documents of each cluster."""
    members, counts = membership(labels), cluster_sizes(labels)
    products = squared_lengths(csr_array(members @ space.terms)) - members @ squared_lengths(space.terms)
    return ratio(products, counts * (counts - 1))
