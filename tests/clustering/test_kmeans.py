import numpy as np
import pytest
from scipy.sparse import csr_array

from mailsort.clustering.kmeans import kmeans, refine
from tests.clustering.topics import groups, planted


def test_direction_decides_and_confidence_is_the_cosine_to_the_centroid():
    ballot = kmeans(np.array([[3.0, 4, 0], [40, 30, 0], [0, 0, 1]]), 2, 0)
    assert groups(ballot.labels) == [[0, 1], [2]]
    assert ballot.confidence == pytest.approx([0.7 * 2**0.5, 0.7 * 2**0.5, 1])


def test_refining_moves_a_misplaced_row_and_drops_an_empty_cluster():
    vectors = np.array([[1.0, 0], [1, 0], [1, 0.1], [0, 1], [0, 1]])
    assert refine(vectors, np.array([0, -1, 2, 2, 2])).labels.tolist() == [0, 0, 0, 1, 1]


def test_a_rare_row_among_duplicates_gets_its_cluster():
    vectors = np.array([[1.0, 0]] * 5000 + [[0, 1]])
    assert groups(kmeans(vectors, 2, 0).labels)[1] == [5000]


def test_sparse_equals_dense():
    vectors = planted(0)[0].toarray()
    assert np.array_equal(kmeans(vectors, 3, 1).labels, kmeans(csr_array(vectors), 3, 1).labels)
