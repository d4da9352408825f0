"""Dense vectors for documents."""

from typing import NamedTuple

import numpy as np

from mailsort.arrays import Floats, Sparse, dense, normalise_rows, row_blocks
from mailsort.clustering.default.space import SAMPLE, build_space


class Embeddings(NamedTuple):
    """Each is documents x topics, with rows of unit length, or zeros for a document that shares no term."""

    topics: Floats
    smoothed: Floats
    """Averaged over nearest neighbours, which draws each group together."""


def embed(vectors: Sparse, days: Floats, seed: int) -> Embeddings:
    """Latent semantic analysis of the first `SAMPLE` rows, applied to all of them."""
    space = build_space(vectors[:SAMPLE], days[:SAMPLE], 0, seed)
    topics, smoothed = [space.topics], [space.smoothed]
    for rows in row_blocks(vectors.shape[0] - SAMPLE) if vectors.shape[0] > SAMPLE else []:
        views = space.view(vectors[SAMPLE + rows.start : SAMPLE + rows.stop])
        topics.append(views.topics)
        smoothed.append(normalise_rows(dense(views.neighbours @ space.smoothed)))
    return Embeddings(np.concatenate(topics), np.concatenate(smoothed))
