import numpy as np
import pytest

from mailsort.clustering.ballot import Ballot
from mailsort.clustering.voting import drop_failed, failed_members, member_weights, vote

RULES = ["unanimous", "majority", "weighted"]


def ballots(*rows):
    return [Ballot(np.array(row, int), np.ones(len(row))) for row in rows]


def noisy_members(*error_rates):
    random = np.random.default_rng(0)
    truth = random.integers(0, 5, 2000)
    noise = random.random((len(error_rates), 2000)) < np.array(error_rates)[:, None]
    return truth, np.where(noise, random.integers(0, 5, noise.shape), truth)


THREE = ballots([0, 0, 0, 1, -1], [0, 1, 1, 1, -1], [0, 1, 2, -1, -1])


def test_unanimity_needs_every_member():
    assert vote(THREE, "unanimous").labels.tolist() == [0, -1, -1, -1, -1]


def test_a_majority_needs_more_than_half():
    result = vote(THREE, "majority")
    assert result.labels.tolist() == [0, 1, -1, 1, -1]
    np.testing.assert_allclose(result.confidence, [1, 1 / 3, 0, 2 / 3, 0], atol=2e-6)
    assert vote(ballots([0], [0], [1], [2]), "majority").labels.tolist() == [-1]
    assert vote(THREE, "majority", threshold=2 / 3).labels.tolist() == [0, -1, -1, -1, -1]


def test_a_weighted_vote_needs_a_lead_above_the_threshold():
    weights = np.array([6.0, 3.0, 1.0])  # The leads are 1, 0.2, 0.3, 0.9 and 0.
    assert vote(THREE, "weighted", weights=weights, threshold=0.1).labels.tolist() == [0, 0, 0, 1, -1]
    assert vote(THREE, "weighted", weights=weights, threshold=0.2).labels.tolist() == [0, -1, 0, 1, -1]


def test_the_members_own_confidence_breaks_ties_whatever_its_scale():
    first = Ballot(np.array([0, 0, 0, 0]), np.array([0.4, 0.1, 0.2, 0.3]))
    second = Ballot(np.array([1, 1, 0, 0]), np.array([100.0, 400.0, 200.0, 300.0]))
    assert vote([first, second], loss=0).labels.tolist() == [0, 1, 0, 0]
    assert vote([first, second], loss=0.75).labels.tolist() == [-1, -1, -1, 0]


@pytest.mark.parametrize("rule", RULES)
def test_a_given_loss_is_exact_and_buys_accuracy(rule):
    truth, labels = noisy_members(0.3, 0.4, 0.5)
    errors = []
    for loss in (0, 0.2, 0.6):
        result = vote(ballots(*labels), rule, loss=loss).labels
        assert (result == -1).sum() == 2000 * loss
        errors.append((result != truth)[result != -1].mean())
    assert errors[0] > errors[1] > errors[2]


@pytest.mark.parametrize("rule", RULES)
def test_one_member_one_cluster_and_no_documents(rule):
    assert vote(ballots([1, -1, 0]), rule).labels.tolist() == [1, -1, 0]
    assert vote(ballots([0, 0], [0, 0]), rule).labels.tolist() == [0, 0]
    assert vote(ballots([], []), rule).labels.tolist() == []


def test_a_member_independent_of_the_others_has_no_weight():
    assert member_weights(np.array([[0, 0, 1, 1], [1, 1, 0, 0], [0, 1, 0, 1]])).tolist() == [0.5, 0.5, 0]


def test_better_members_weigh_more():
    assert (np.diff(member_weights(noisy_members(0.1, 0.3, 0.5, 0.7)[1])) < 0).all()


def test_random_and_collapsed_members_fail_but_a_finer_one_does_not():
    truth, labels = noisy_members(0.1, 0.2, 1.0)
    members = np.array([*labels, np.zeros(2000, int), truth * 4 + np.arange(2000) % 4])
    assert failed_members(members).tolist() == [False, False, True, True, False]
    assert len(drop_failed(ballots(*members))) == 3


def test_some_member_always_survives():
    assert len(drop_failed(ballots([0, 0], [0, 0]))) == 2
    assert len(drop_failed(ballots([0, 0], [0, 0], [0, 1]))) == 1
