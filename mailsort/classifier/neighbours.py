"""Nearest neighbours by the product of each message's heaviest terms."""

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import Floats, Labels, Sparse
from mailsort.classifier.tuning import TUNING
from mailsort.clustering.largest import largest_cells, largest_products


def heaviest(vectors: Sparse) -> Sparse:
    """The heaviest terms of each row. They are not normalised again, so unknown words lower similarity."""
    return largest_cells(vectors, TUNING.indexed_terms)


def index_of(vectors: Sparse) -> Sparse:
    """Columns x messages: an inverted index."""
    return csr_array(heaviest(vectors).T)


def nearest(terms: Sparse, index: Sparse) -> tuple[Labels, Floats]:
    """Messages x neighbours, nearest first: their positions in `index`, and similarities (0 for none)."""
    found = largest_products(terms, index, TUNING.neighbours)
    filled = np.arange(TUNING.neighbours) < np.diff(found.indptr)[:, None]
    rows, similarity = np.zeros(filled.shape, np.int32), np.zeros(filled.shape, np.float32)
    rows[filled], similarity[filled] = found.indices, found.data
    order = np.argsort(-similarity, axis=1)
    return np.take_along_axis(rows, order, axis=1), np.take_along_axis(similarity, order, axis=1)
