import numpy as np
import pytest

from mailsort.clustering.ballot import Ballot, restrict


def test_the_least_certain_documents_are_dropped():
    ballot = Ballot(np.array([0, 1, 0, 1]), np.array([0.9, 0.1, 0.2, 0.8]))
    assert restrict(ballot, 0.5).labels.tolist() == [0, -1, -1, 1]
    assert ballot.labels.tolist() == [0, 1, 0, 1]


@pytest.mark.parametrize("dropped", range(11))
def test_the_loss_is_exact_even_when_all_confidences_tie(dropped):
    assert (restrict(Ballot(np.zeros(10, int), np.ones(10)), dropped / 10).labels == -1).sum() == dropped


def test_earlier_abstentions_count_towards_the_loss_and_remain():
    ballot = Ballot(np.array([-1, 0, 0, 0]), np.array([1.0, 0.1, 0.2, 0.3]))
    assert restrict(ballot, 0.5).labels.tolist() == [-1, -1, 0, 0]
    assert restrict(ballot, 0).labels.tolist() == [-1, 0, 0, 0]


@pytest.mark.parametrize("loss", [-0.1, 1.1, float("nan")])
def test_a_loss_that_is_no_share_is_refused(loss):
    with pytest.raises(ValueError, match="between 0 and 1"):
        restrict(Ballot(np.zeros(2, int), np.ones(2)), loss)
