"""Dense vectors for documents."""

from typing import NamedTuple

import numpy as np

from mailsort.arrays import Floats, Sparse, dense, normalise_rows
from mailsort.clustering.default.space import beyond_sample, build_space
from mailsort.clustering.default.tuning import TUNING

SMOOTHINGS = 3


class Embeddings(NamedTuple):
    """Each is documents x topics, with rows of unit length."""

    topics: Floats
    smoothed: Floats
    """Averaged over nearest neighbours, which draws each group together."""


def embed(vectors: Sparse, days: Floats) -> Embeddings:
    """Latent semantic analysis of a sample of the rows, applied to all of them."""
    space = build_space(vectors, days, vectors.shape[1], TUNING)
    topics, smoothed = [space.topics], [space.smoothed(SMOOTHINGS)]
    for rows in beyond_sample(vectors.shape[0]):
        views = space.view(vectors[rows])
        topics.append(views.topics)
        smoothed.append(normalise_rows(dense(views.neighbours @ smoothed[0])))
    return Embeddings(np.concatenate(topics), np.concatenate(smoothed))
