"""Keeps only the highest cells of each row, which is what makes a search for neighbours cheap."""

import os

import numpy as np
from scipy.sparse import csr_array, csr_matrix, eye_array, vstack

from mailsort.arrays import Sparse, row_blocks

try:
    from sparse_dot_topn import _has_openmp_support, sp_matmul_topn
except ImportError:  # It has no wheel for Linux on Arm.
    sp_matmul_topn = None

THREADS = min(os.cpu_count() or 1, 4)
FEW_ROWS = 2000


def largest_products(rows: Sparse, columns: Sparse, count: int) -> Sparse:
    """The product of two matrices without negative cells, with only the `count` highest of each row."""
    if sp_matmul_topn and rows.nnz and columns.nnz:
        # It holds the interpreter's lock, so only its own threads can share the work.
        threads = THREADS if _has_openmp_support and rows.shape[0] > FEW_ROWS else 1
        product = sp_matmul_topn(
            csr_matrix(rows), csr_matrix(columns), count, threshold=0.0, n_threads=threads
        )
        return csr_array(product)
    return csr_array(
        vstack([_pruned(rows[part] @ columns, count) for part in row_blocks(rows.shape[0], 1024)])
    )


def largest_cells(matrix: Sparse, count: int) -> Sparse:
    """A copy with only the `count` highest cells of each row."""
    return largest_products(matrix, csr_array(eye_array(matrix.shape[1], dtype=np.float32)), count)


def _pruned(matrix: Sparse, count: int) -> Sparse:
    cells = matrix.tocoo()
    order = np.argsort(cells.row - cells.data / (2.0 * cells.data.max(initial=1)).astype(np.float64))
    kept = order[np.arange(cells.nnz) - matrix.indptr[cells.row] < count]
    return csr_array((cells.data[kept], (cells.row[kept], cells.col[kept])), shape=matrix.shape)
