"""Latent semantic analysis."""

import numpy as np

from mailsort.arrays import Floats, Sparse


def main_axes(vectors: Sparse, count: int, seed: int, iterations: int | str = "auto") -> Floats:
    """Columns x at most `count`: the first right singular vectors, by randomised SVD."""
    from sklearn.utils.extmath import randomized_svd

    if not vectors.nnz:
        return np.zeros((vectors.shape[1], 1), np.float32)
    return np.ascontiguousarray(
        randomized_svd(vectors, count, n_iter=iterations, power_iteration_normalizer="LU", random_state=seed)[
            2
        ].T
    )
