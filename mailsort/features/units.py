"""The units that are clustered: threads, with near-duplicates taken as one."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import (
    Floats,
    Labels,
    Sparse,
    cluster_sizes,
    membership,
    normalise_rows,
    scale_rows,
    squared_lengths,
)
from mailsort.features.corpus import Corpus


@dataclass(frozen=True)
class Units:
    of_message: Labels
    sizes: Floats
    vectors: Sparse


def find_units(corpus: Corpus, rows: Labels) -> Units:
    """Those of the messages in `rows`."""
    vectors = corpus.lexicon.vectors(corpus.counts.take(rows))
    labels = np.unique(corpus.threads[rows], return_inverse=True)[1]
    members, sizes = membership(labels), cluster_sizes(labels)
    # A unit is as long as its messages are, so one that says little still counts for little.
    lengths = members @ np.sqrt(squared_lengths(vectors)) / sizes
    return Units(labels, sizes, scale_rows(normalise_rows(csr_array(members @ vectors)), lengths))
