import numpy as np
import pytest

from mailsort.classifier.calibration import Predictions, calibrate, fit_weights, prior_calibrator
from mailsort.classifier.decision import Example
from mailsort.classifier.features import FEATURES
from mailsort.classifier.folds import Fold
from mailsort.classifier.model import train
from tests.classifier.arrays import candidates
from tests.filing.topics import parsed


def test_the_fit_recovers_known_log_odds():
    """Right once in two at a score of 0, and nine times in ten at 1."""
    fold = Fold(candidates([1] * 20, base=1, score=[0] * 10 + [1] * 10), np.array([1, 2] * 5 + [1] * 9 + [2]))
    weights = fit_weights(fold, np.ones(20), np.zeros(len(FEATURES)), 1e-4)
    assert weights[:2] == pytest.approx([0, np.log(9)], abs=0.02)


def test_a_folder_that_validation_finds_unreliable_gets_less_confidence():
    fold = Fold(candidates([1, 2] * 100, base=1), np.array([1, 2, 1, 0] * 50))
    reliable, unreliable = calibrate([fold], [], 3).predict(candidates([1, 2], base=1)).confidences
    assert reliable > 0.85 > 0.6 > unreliable


def test_training_calibrates():
    known = [Example(parsed("Bank"), folder) for folder in ("One", "Two", "Two", "One") * 20]
    calibrator = train(known).calibrator
    assert calibrator.precisions[-1] < 0.7


@pytest.mark.parametrize(("near_misses", "raised"), [(10, False), (200, True)])
def test_near_misses_raise_the_threshold(near_misses, raised):
    validated = np.array([0.99] * 90 + [0.8] * 10)
    calibrator = prior_calibrator(2)._replace(confidences=validated, precisions=np.ones(100))
    arrivals = np.array([0.99] * 90 + [0.8] * near_misses)
    predictions = Predictions(np.ones(len(arrivals), int), arrivals, np.zeros(len(arrivals), bool))
    assert (calibrator.thresholds(0.95, predictions)[-1] > 0.8) == raised
