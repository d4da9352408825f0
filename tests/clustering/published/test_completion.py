import numpy as np
import pytest

from mailsort.clustering.ballot import Ballot, restrict
from mailsort.clustering.published.completion import (
    COMPLETIONS,
    complete_with_svm,
    complete_with_tsvm,
    share_out,
    switch_labels,
)
from tests.clustering.topics import planted

every_completion = pytest.mark.parametrize("complete", COMPLETIONS.values(), ids=COMPLETIONS)


def ballot(labels):
    return Ballot(np.array(labels), np.ones(len(labels)))


@every_completion
def test_binned_documents_join_their_like_and_stay_the_least_certain(complete):
    result = complete(np.array([[1.0, 0], [1, 3], [0, 1], [3, 1]]), ballot([4, -1, 2, -1]), 0)
    assert result.labels.tolist() == [4, 2, 2, 4]
    assert restrict(result, 0.5).labels.tolist() == [4, -1, 2, -1]


def test_only_the_transductive_svm_follows_words_that_the_filed_documents_lack():
    # The last two lean the wrong way on the known words, and share a new word with their true fellows.
    vectors = np.array(
        [[1, 0, 0, 0], [0, 1, 0, 0], *[[1, 0, 1, 0]] * 8, *[[0, 1, 0, 1]] * 8, [0, 0.1, 1, 0], [0.1, 0, 0, 1]]
    )
    start = ballot([0, 1] + [-1] * 18)
    assert complete_with_svm(vectors, start, 0).labels[-2:].tolist() == [1, 0]
    assert complete_with_tsvm(vectors, start, 0).labels[-2:].tolist() == [0, 1]


@every_completion
@pytest.mark.parametrize("seed", range(2))
def test_four_planted_topics_are_completed_from_a_few_documents(complete, seed):
    counts, truth = planted(seed, k=4)
    counts.indices, counts.indptr = counts.indices.astype(np.int64), counts.indptr.astype(np.int64)
    result = complete(counts, ballot(np.where(np.arange(160) % 10, -1, truth)), seed)
    assert (result.labels == truth).mean() > 0.95


def test_the_transductive_svm_keeps_the_proportions():
    vectors = np.random.default_rng(0).random((44, 5))
    result = complete_with_tsvm(vectors, ballot([0, 0, 1, 2] + [-1] * 40), 0)
    assert np.bincount(result.labels).tolist() == [22, 11, 11]


def test_the_highest_scores_choose_first():
    assert share_out(np.array([[2.0, 0], [3, 0], [1, 0]]), np.array([1.0, 2])).tolist() == [1, 0, 1]


def test_a_pair_swaps_only_if_the_total_falls():
    assert switch_labels(np.array([[3.0, 0], [2, 0]]), np.array([0, 1])).tolist() == [1, 0]
    assert switch_labels(np.array([[1.0, 0], [2, 0]]), np.array([0, 1])).tolist() == [0, 1]


@every_completion
@pytest.mark.parametrize(("labels", "expected"), [([-1, -1], [-1, -1]), ([0, 1], [0, 1]), ([3, -1], [3, 3])])
def test_nothing_to_learn_or_nothing_to_do(complete, labels, expected):
    assert complete(np.zeros((2, 2)), ballot(labels), 0).labels.tolist() == expected
