import numpy as np
import pytest

from mailsort.clustering.published.error_model import (
    compare,
    predict,
    predict_with_equal_covariance,
    spanning_tree,
)


def test_three_independent_members():
    filed = 0.8**3 + 0.2**3
    assert predict(np.full(3, 0.2), np.zeros((3, 3))) == pytest.approx((1 - filed, 0.2**3 / filed))


@pytest.mark.parametrize("members", [1, 2, 5])
def test_equal_members_follow_equations_18_and_19(members):
    right, wrong = (p * ((0.05 + p**2) / p) ** (members - 1) for p in (0.7, 0.3))
    found = predict_with_equal_covariance(np.full(members, 0.3), 0.05)
    assert found == pytest.approx((1 - right - wrong, wrong / (right + wrong)))


def test_a_copy_of_a_member_adds_nothing():
    covariances = np.array([[0.16, 0, 0.16], [0, 0.09, 0], [0.16, 0, 0.16]])
    assert predict(np.array([0.2, 0.1, 0.2]), covariances) == pytest.approx((0.26, 0.02 / 0.74))


def test_the_tree_takes_the_heaviest_edges_even_if_negative():
    assert spanning_tree(np.array([[9, -2, 0], [-2, 9, -1], [0, -1, 9]])) == [(0, 2), (2, 1)]


def test_observed_figures_do_not_depend_on_the_numbering():
    labels = np.array([[1, 1, 1, 0, 0, 0], [1, 1, 1, 0, -1, 0]])
    assert compare(labels, np.array([0, 0, 1, 1, 1, -1])).observed == pytest.approx((0.2, 0.25))


def test_perfect_members_lose_nothing():
    assert compare(np.array([[0, 1], [0, 1]]), np.array([0, 1])) == ((0, 0),) * 3


def test_the_general_form_fits_members_that_depend_on_each_other_in_a_chain():
    random = np.random.default_rng(0)
    truth, wrong = random.integers(0, 2, 20_000), [random.random(20_000) < 0.2]
    for change in (0.1, 0.6):
        wrong.append(np.where(random.random(20_000) < change, random.random(20_000) < 0.2, wrong[-1]))
    found = compare(truth ^ np.array(wrong)[[1, 2, 0]], truth)
    assert found.general == pytest.approx(found.observed, abs=0.005)
    assert abs(found.equal_covariance.loss - found.observed.loss) > 0.02


def test_one_document_is_too_few():
    with pytest.raises(ValueError, match="two documents"):
        compare(np.array([[0, 1]]), np.array([0, -1]))
