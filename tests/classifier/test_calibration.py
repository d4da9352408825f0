import numpy as np
import pytest

from mailsort.classifier.calibration import PRIOR, calibrate, fit_weights, rank
from mailsort.classifier.decision import Example
from mailsort.classifier.features import FEATURES, Candidates
from mailsort.classifier.folds import Fold
from mailsort.classifier.model import train
from tests.classifier.arrays import candidates
from tests.filing.topics import parsed


def test_the_fit_recovers_known_log_odds():
    """Right once in two at a score of 0, and nine times in ten at 1."""
    fold = Fold(candidates([1] * 20, base=1, score=[0] * 10 + [1] * 10), np.array([1, 2] * 5 + [1] * 9 + [2]))
    weights = fit_weights(fold, np.ones(20), np.zeros(len(FEATURES)), 1e-4)
    assert weights[:2] == pytest.approx([0, np.log(9)], abs=0.02)


def test_candidates_share_the_probability_with_none_of_them():
    """Odds of 1, 3 and, for none of them, 1. The third candidate does not exist."""
    features = np.log([[[1], [3], [50]]])
    found = rank(Candidates(np.array([[1, 2, 3]]), features, np.array([[True, True, False]])), np.ones(1))
    assert found.labels.tolist() == [[2, 1, 3]]
    assert found.probabilities[0] == pytest.approx([0.6, 0.2, 0])


@pytest.mark.parametrize(("count", "expected"), [(4, 0.88), (8000, 0.5)])
def test_only_much_validation_outweighs_the_prior(count, expected):
    """The prior's log odds are 2, and the candidate is right half the time."""
    fold = Fold(candidates([1] * count, base=1), np.array([1, 2] * (count // 2)))
    weights = calibrate([fold], 2.0 * np.eye(len(FEATURES))[0])
    assert rank(fold.candidates, weights).chance[0] == pytest.approx(expected, abs=0.02)


def test_training_validates_on_the_owners_mail():
    """Two folders hold the same kind of mail, so predictions among them are often wrong."""
    model = train([Example(parsed("Bank"), folder) for folder in ("One", "Two", "Two", "One") * 40])
    assert np.abs(model.weights - PRIOR).max() > 0.02
    assert model.record.sender_errors[0] > 0.3
