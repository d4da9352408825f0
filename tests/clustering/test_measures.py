import numpy as np
import pytest

from mailsort.clustering.ballot import Ballot
from mailsort.clustering.measures import loss_curve, measure


def test_splitting_a_topic_is_an_error_but_misfiles_nothing():
    found = measure(np.array([0, 0, 1, 1, 1]), np.array([0, 1, 2, 2, -1]))
    recall = (1 / 2 + 1 / 2 + 2 / 3 + 2 / 3) / 5
    assert found == pytest.approx((0.2, 0.25, 0, 2 * recall / (1 + recall), 2 * 1 / (1 + 1.5)))


def test_one_cluster_for_two_topics():
    assert measure(np.array([0, 0, 1, 1]), np.zeros(4, int)) == pytest.approx((0, 0.5, 0.5, 2 / 3, 0))


def test_numbering_and_documents_of_unknown_topic_do_not_matter():
    assert measure(np.array([0, 3, -1, -1]), np.array([7, 2, 7, -1])) == pytest.approx((0, 0, 0, 1, 1))


def test_filing_nothing_is_the_worst_result():
    assert measure(np.array([0, 1]), np.array([-1, -1])) == (1, 1, 1, 0, 0)


def test_the_error_falls_as_the_doubtful_mistake_is_dropped():
    ballot = Ballot(np.array([0, 0, 0, 1]), np.array([0.9, 0.8, 0.1, 0.7]))
    curve = loss_curve(np.array([0, 0, 1, 1]), ballot, [0, 0.25])
    assert [(point.loss, point.error) for point in curve] == [(0, 0.25), (0.25, 0)]
