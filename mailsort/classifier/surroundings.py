"""Whether mail lies among a folder's own, or only near it.

A classifier knows the folders, and so takes an unsorted topic for the nearest of them. Such a topic shows
in who its neighbours are: other unsorted mail, far more often than for the folder's own messages.
"""

import numpy as np
from scipy.sparse import csr_array, vstack

from mailsort.arrays import (
    UNASSIGNED,
    Floats,
    Labels,
    Sparse,
    cluster_sizes,
    dense,
    membership,
    normalise_rows,
    ratio,
)
from mailsort.classifier.examples import NOWHERE, spread_over
from mailsort.classifier.features import FeatureExtractor, heaviest
from mailsort.clustering.default.space import build_space

SAMPLE = 3000
"""Of the filed mail, and as many of the unsorted."""


class Surroundings:
    """Learned from the extractor's examples and the vectors of at most `SAMPLE` unsorted messages."""

    def __init__(self, extractor: FeatureExtractor, unsorted: Sparse) -> None:
        known, classes = extractor.history.labels, len(extractor.svm.biases)
        filed = spread_over(np.flatnonzero(known != NOWHERE), SAMPLE)
        pool = normalise_rows(csr_array(vstack([csr_array(extractor.index.T)[filed], heaviest(unsorted)])))
        labels = np.append(known[filed], np.full(unsorted.shape[0], UNASSIGNED))
        self._space = space = build_space(pool, np.zeros(len(labels)), 0, 0)
        self._near = csr_array(space.neighbours @ membership(labels, classes).T)
        own = dense(space.neighbours[: len(filed)] @ self._near)[np.arange(len(filed)), known[filed]]
        self._usual = ratio(cluster_sizes(known[filed], classes, own), cluster_sizes(known[filed], classes))

    def belonging(self, vectors: Sparse, classes: Labels) -> Floats:
        """A class's share of the neighbours' neighbours of each message, over that for the class's own."""
        neighbours = self._space.view(normalise_rows(heaviest(vectors))).neighbours
        shares = dense(neighbours @ self._near)[np.arange(len(classes)), classes]
        usual = self._usual[classes]
        return np.where(usual > 0, ratio(shares, usual), 1)
