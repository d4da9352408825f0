import numpy as np
import pytest
from scipy.sparse import csr_array

from mailsort.clustering.published.rss import choose_k, residual_sum_of_squares, rss_curve
from tests.clustering.topics import planted


@pytest.mark.parametrize("kind", [np.array, csr_array])
def test_rss_sums_squared_distances_from_the_means(kind):
    vectors = kind([[0.0, 0], [2, 0], [5, 1], [5, 5], [9, 9]])
    assert residual_sum_of_squares(vectors, np.array([0, 0, 2, 2, -1])) == pytest.approx(1 + 1 + 4 + 4)


def test_a_cluster_must_gain_more_than_the_average_one():
    # The mean gain is 21.5: the third cluster gains 30, and the fourth 4.
    assert choose_k({1: 100, 2: 50, 3: 20, 4: 16, 5: 14}) == 3


@pytest.mark.parametrize("k", [2, 4, 6])
def test_the_planted_number_of_topics_is_found(k):
    assert choose_k(rss_curve(planted(k, k)[0], range(1, 13), 0)) == k


def test_identical_documents_need_one_cluster():
    assert choose_k(rss_curve(np.ones((9, 3)), range(1, 5), 0)) == 1
    assert choose_k({4: 1.0}) == 4
