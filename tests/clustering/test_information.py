import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import mutual_info_score

from mailsort.arrays import cluster_sizes, membership
from mailsort.clustering.information import document_frequencies, mutual_information, over_represented

# The terms: only in cluster 0, everywhere, in half of each cluster, in one document of cluster 0.
COUNTS = csr_array([[3, 1, 1, 1], [1, 1, 0, 0], [0, 1, 1, 0], [0, 2, 0, 0]])
LABELS = np.array([0, 0, 1, 1])
TABLE, SIZES = document_frequencies(COUNTS, LABELS), cluster_sizes(LABELS)


def test_a_term_that_tells_two_equal_clusters_apart_is_worth_one_bit():
    assert TABLE.toarray().tolist() == [[2, 2, 1, 1], [0, 2, 1, 0]]
    np.testing.assert_allclose(mutual_information(TABLE, SIZES), [[1, 0, 0, 1.5 - 0.75 * np.log2(3)]] * 2)


def test_a_term_does_not_describe_the_cluster_that_lacks_it():
    assert over_represented(TABLE, SIZES).sign().toarray().tolist() == [[1, 0, 0, 1], [0, 0, 0, 0]]


def test_one_cluster_and_an_empty_one_carry_no_information():
    labels = np.zeros(4, int)
    table, sizes = document_frequencies(COUNTS, labels, 2), cluster_sizes(labels, 2)
    assert not mutual_information(table, sizes).any()
    assert over_represented(table, sizes).nnz == 0


@pytest.mark.parametrize("seed", range(3))
def test_summed_leaves_give_what_scikit_learn_finds_in_the_documents(seed):
    random = np.random.default_rng(seed)
    holds, leaves, groups = random.random((60, 5)) < 0.3, random.integers(0, 4, 60), np.array([0, 1, 2, 0])
    table = membership(groups) @ document_frequencies(csr_array(holds), leaves)
    sizes = cluster_sizes(groups[leaves])
    bits = [[mutual_info_score(groups[leaves] == c, term) / np.log(2) for term in holds.T] for c in range(3)]
    commoner = table.toarray() / sizes[:, None] > holds.mean(axis=0)
    np.testing.assert_allclose(mutual_information(table, sizes), bits, atol=1e-12)
    np.testing.assert_allclose(over_represented(table, sizes).toarray(), bits * commoner, atol=1e-12)
