import numpy as np
import pytest
from scipy.sparse import csr_array

from mailsort.clustering import largest


@pytest.fixture(autouse=True, params=["as installed", "without sparse-dot-topn"])
def backend(request, monkeypatch):
    if request.param != "as installed":
        monkeypatch.setattr(largest, "sp_matmul_topn", None)


def test_each_row_keeps_its_highest_cells():
    matrix = csr_array(np.array([[1, 3, 2], [0, 0, 0], [0, 0, 5]], np.float32))
    assert largest.largest_cells(matrix, 2).toarray().tolist() == [[0, 3, 2], [0, 0, 0], [0, 0, 5]]


def test_ties_do_not_make_a_row_longer():
    ones = csr_array(np.ones((5, 5), np.float32))
    assert largest.largest_products(ones, ones, 2).sum(axis=1).tolist() == [10] * 5
