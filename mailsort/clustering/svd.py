"""Latent semantic analysis."""

import numpy as np
from scipy.sparse.linalg import svds

from mailsort.arrays import Floats, Sparse, scale_rows

TOLERANCE = 0.1
TIE_BREAK = 0.01


def main_axes(vectors: Sparse, count: int) -> Floats:
    """Columns x at most `count`: the first right singular vectors, by ARPACK.

    A randomised SVD is no faster here, and its result changes throughout when one document is added.
    """
    if not vectors.nnz:
        return np.zeros((vectors.shape[1], 1), np.float32)
    if min(vectors.shape) <= 2 * count + 1:  # ARPACK needs room for twice the vectors that it looks for.
        return np.ascontiguousarray(np.linalg.svd(vectors.toarray(), full_matrices=False)[2][:count].T)
    random = np.random.default_rng(0)
    # Among equal singular values ARPACK would choose by random numbers that cannot be seeded.
    untied = scale_rows(vectors, 1 + TIE_BREAK * random.random(vectors.shape[0]))
    _, values, axes = svds(untied, count, tol=TOLERANCE, v0=random.random(min(vectors.shape), np.float32))
    # Beyond the matrix's rank, the directions are arbitrary.
    return np.ascontiguousarray(axes[values > 1e-3 * values.max()][::-1].T)
