"""Keeps only the highest cells of each row, which is what makes a search for neighbours cheap."""

import numpy as np
from scipy.sparse import csr_array, csr_matrix, eye_array
from sparse_dot_topn import sp_matmul_topn

from mailsort.arrays import Sparse


def largest_products(rows: Sparse, columns: Sparse, count: int) -> Sparse:
    """The product of two matrices, with only the highest cells of each row."""
    if not rows.nnz or not columns.nnz:
        return csr_array(rows @ columns)
    return csr_array(sp_matmul_topn(csr_matrix(rows), csr_matrix(columns), count, threshold=0.0))


def largest_cells(matrix: Sparse, count: int) -> Sparse:
    return largest_products(matrix, csr_array(eye_array(matrix.shape[1], dtype=np.float32)), count)
