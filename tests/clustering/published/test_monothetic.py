import numpy as np
import pytest
from scipy.sparse import csr_array

from mailsort.clustering.published.monothetic import monothetic, predictiveness, topicality
from tests.clustering.topics import planted

WORDS = np.array(["the", "hockey", "puck", "goal", "space", "orbit", "moon"])
COUNTS = csr_array(
    [
        [1, 3, 1, 0, 0, 0, 0],
        [1, 3, 0, 1, 0, 0, 0],
        [1, 2, 1, 1, 0, 0, 0],
        [1, 0, 0, 0, 3, 1, 0],
        [1, 0, 0, 0, 3, 0, 1],
        [1, 0, 0, 0, 2, 1, 1],
        [1, 0, 0, 0, 0, 0, 0],
    ]
)


def test_a_bursty_word_is_topical_and_a_scattered_one_is_not():
    bursty, scattered = topicality(csr_array([[4, 0]] + [[0, 1]] * 4))
    assert bursty > 0 > scattered


def test_predictiveness_is_conditional_probability_beyond_chance():
    # P(first | second) = 1. P(second | first) = 1/2, where chance gives 1/4.
    segments = csr_array([[1.0, 1], [1, 0], [0, 0], [0, 0]])
    np.testing.assert_allclose(predictiveness(segments, np.full(4, 9)), [[1, 1], [1 / 3, 1]])


def test_sharing_only_long_documents_predicts_nothing():
    segments = csr_array([[1.0, 1], [1, 0], [0, 1], [0, 0]] + [[0, 0]] * 4)
    assert predictiveness(segments, np.array([900] * 4 + [9] * 4)).tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("k", [None, 2, 5])
@pytest.mark.parametrize("counts", [COUNTS, COUNTS.minimum(1)], ids=["bursts", "no repeats"])
def test_the_terms_that_dominate_their_subtopics_are_chosen(counts, k):
    terms, ballot = monothetic(counts, k)
    assert [*WORDS[terms[ballot.labels[:6]]], ballot.labels[6]] == ["hockey"] * 3 + ["space"] * 3 + [-1]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("k", [None, 1, 4])
def test_every_document_holds_the_term_of_its_cluster(seed, k):
    counts, _ = planted(seed, k=4)
    terms, (labels, _) = monothetic(counts, k)
    filed = np.flatnonzero(labels != -1)
    assert counts.toarray()[filed, terms[labels[filed]]].all()
    assert np.array_equal(counts[:, terms].sum(axis=1) > 0, labels != -1)
    assert len(set(labels[filed])) == len(terms) == (k or len(terms)) > 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "rows", [np.zeros((3, 2)), np.eye(3), np.ones((5, 2)), np.empty((0, 2)), np.empty((2, 0))]
)
def test_no_term_divides_the_documents(rows):
    terms, ballot = monothetic(csr_array(rows))
    assert (terms.tolist(), ballot.labels.tolist()) == ([], [-1] * len(rows))
