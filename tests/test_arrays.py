import subprocess
import sys

import numpy as np
import pytest
from scipy.sparse import csr_array

from mailsort.arrays import best_match, contingency, dense, membership, normalise_rows


def test_membership_leaves_out_abstentions_and_keeps_empty_clusters():
    assert membership(np.array([2, -1, 0]), 4).toarray().tolist() == [[0, 0, 1], [0] * 3, [1, 0, 0], [0] * 3]


def test_contingency_counts_the_documents_both_sides_label():
    first, second = np.array([0, 0, 1, -1, 1]), np.array([1, 1, 0, 0, -1])
    assert contingency(first, second).tolist() == [[0, 2], [1, 0]]
    assert contingency(first, second, np.arange(5.0)).tolist() == [[0, 1], [2, 0]]


@pytest.mark.parametrize("kind", [np.array, csr_array])
@pytest.mark.parametrize(("order", "norm"), [(1, 7), (2, 5)])
def test_rows_are_normalised_in_a_copy(kind, order, norm):
    matrix = kind(np.array([[3, 4], [0, 0]], np.float32))
    np.testing.assert_allclose(dense(normalise_rows(matrix, order)), [[3 / norm, 4 / norm], [0, 0]], 1e-6)
    assert dense(matrix).tolist() == [[3, 4], [0, 0]]


def test_the_best_match_gives_up_the_highest_cell_for_a_higher_total():
    assert best_match(np.array([[0.5, 0.4], [0.4, 0]]))[1].tolist() == [1, 0]


def test_the_ensemble_loads_without_the_slow_libraries():
    modules = ", ".join(f"mailsort.clustering.{name}" for name in ("metamapping", "voting", "hierarchy"))
    code = f"import sys, {modules}; print(sorted({{'sklearn', 'scipy.optimize'}} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
