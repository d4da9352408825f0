"""Turns features into probabilities, and the precision that the user wants into a threshold."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mailsort.arrays import Floats, Labels, Mask, cluster_sizes
from mailsort.classifier.examples import NOWHERE
from mailsort.classifier.features import FEATURES, Candidates
from mailsort.classifier.folds import Fold, joined
from mailsort.classifier.prior import PRIOR
from mailsort.classifier.tuning import TUNING

_PLAUSIBLE = 0.5
_CLEAR_QUANTILE = 0.7
_CLEAR = 0.98
_HABIT = 0.7
"""The value of a streak feature after eight messages."""
_NEWTON_STEPS = 12


class Predictions(NamedTuple):
    labels: Labels
    """The likeliest class of each message."""
    confidences: Floats
    """The probability that it belongs in that folder, which is 0 for NOWHERE."""
    habitual: Mask
    """All recent mail of its list or sender is in that folder."""


class Calibrator(NamedTuple):
    weights: Floats
    """One for each of FEATURES."""
    offsets: Floats
    """For each class, the correction of its log odds that validation showed."""
    confidences: Floats
    """Those of the chronological folds, highest first."""
    precisions: Floats
    """Of filing down to each of them."""

    def predict(self, candidates: Candidates) -> Predictions:
        """The best candidate of each message, by the conditional logit."""
        chances = probabilities(candidates, self.weights)
        best = np.arange(len(chances)), chances.argmax(axis=1)
        labels, values = (
            candidates.labels[best],
            dict(zip(FEATURES, candidates.features[best].T, strict=True)),
        )
        confidences = _scale_odds(chances[best], np.exp(self.offsets[labels])) * (labels != NOWHERE)
        habitual = (values["sender streak"] >= _HABIT) & (values["sender against"] == 0)
        return Predictions(labels, confidences, habitual | (values["settled"] > 0))

    def thresholds(self, precision: float, predictions: Predictions, lately: Sequence[float] = ()) -> Floats:
        """The confidence that filing each message needs. `lately` are those of the mail before them."""
        allowed = 1 - precision
        reached = self.confidences[self.precisions >= 1 - TUNING.mean_error * allowed]
        lowest: float = max(_PLAUSIBLE, 1 - TUNING.most_error * allowed)
        usual: float = np.maximum(lowest, reached.min(initial=1 - TUNING.least_error * allowed))
        if not ((self.confidences >= lowest) & (self.confidences < usual)).any():
            usual = lowest  # No validation message speaks against going further.
        raised = _scale_odds(np.array(usual), self.drift(np.append(predictions.confidences, lately)))
        highest = 1 - TUNING.least_error_in_drift * allowed
        return np.where(predictions.habitual, usual, np.minimum(raised, highest))

    def drift(self, arrivals: Floats) -> float:
        """The factor on the odds needed, for near misses beyond those in validation.

        They are the sign of a topic that is close to a folder and has none of its own.
        """
        if not len(self.confidences):
            return 1
        level = min(_CLEAR, float(np.quantile(self.confidences, _CLEAR_QUANTILE)))
        (usual_near, usual_clear), (near, clear) = (
            (np.sum((each >= _PLAUSIBLE) & (each < level)), np.sum(each >= level))
            for each in (self.confidences, arrivals)
        )
        rate = (usual_near + 1) / (usual_clear + 1) + 0.1
        expected = TUNING.usual_drift * rate * (clear + np.sqrt(clear) + 2)  # With room for chance.
        return float(1 + TUNING.drift_gain * max(0, near / expected - 1))


def prior_calibrator(classes: int) -> Calibrator:
    weights = np.array([PRIOR.get(name, 0) for name in FEATURES])
    return Calibrator(weights, np.zeros(classes), np.empty(0), np.empty(0))


def calibrate(chronological: Sequence[Fold], held_out: Sequence[Fold], classes: int) -> Calibrator:
    """Fits the weights on all folds, and the offsets and the precision curve on the chronological ones."""
    calibrator = prior_calibrator(classes)
    if not chronological:
        return calibrator
    fold, (candidates, truth) = joined([*chronological, *held_out]), joined(chronological)
    count, shares = len(truth), np.ones(len(fold.truth))
    shares[count:] = TUNING.unknown_share * count / max(1, len(shares) - count)
    weights = fit_weights(fold, shares, calibrator.weights, TUNING.prior_strength)
    calibrator = calibrator._replace(weights=weights)

    labels, confidences, _ = calibrator.predict(candidates)
    hits = labels == truth
    recency = np.exp(np.linspace(-2, 0, count)) * (confidences > _PLAUSIBLE)
    slope = cluster_sizes(labels, classes, recency * (hits - confidences))
    curvature = cluster_sizes(labels, classes, recency * confidences * (1 - confidences))
    calibrator = calibrator._replace(offsets=slope / (curvature + TUNING.offset_strength))

    confidences = calibrator.predict(candidates).confidences
    order = np.argsort(-confidences)
    order = order[labels[order] != NOWHERE]
    # The hits alone are noisy, and the confidences alone may be wrong.
    expected = (hits[order] + confidences[order]) / 2
    return calibrator._replace(
        confidences=confidences[order], precisions=np.cumsum(expected) / np.arange(1, len(order) + 1)
    )


def fit_weights(fold: Fold, shares: Floats, prior: Floats, strength: float) -> Floats:
    """A conditional logit by Newton's method, with an L2 pull towards `prior`. Messages weigh `shares`."""
    candidates, truth = fold
    right = (candidates.labels == truth[:, None]) & candidates.valid
    weights, flat = prior, candidates.features.reshape(-1, len(prior))
    for _ in range(_NEWTON_STEPS):
        chances = probabilities(candidates, weights)
        slope = ((chances - right) * shares[:, None]).ravel() @ flat + strength * (weights - prior)
        means = np.einsum("mc,mcf->mf", chances, candidates.features)
        curvature = (flat.T * (chances * shares[:, None]).ravel()) @ flat - (means.T * shares) @ means
        step = np.linalg.solve(curvature + strength * np.eye(len(prior)), slope)
        weights = weights - step / max(1, np.abs(step).max())
        if np.abs(step).max() < 0.01:
            break
    return weights


def probabilities(candidates: Candidates, weights: Floats) -> Floats:
    """Messages x candidates: a softmax in which "none of these" scores 0."""
    odds = np.exp(np.minimum(candidates.features @ weights, 30)) * candidates.valid
    return np.asarray(odds / (1 + odds.sum(axis=1, keepdims=True)))


def _scale_odds(chances: Floats, factors: Floats | float) -> Floats:
    return np.asarray(chances * factors / (chances * factors + 1 - chances))
