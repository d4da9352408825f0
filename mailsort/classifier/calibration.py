"""Turns evidence into probabilities, and the precision that the user wants into a threshold."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mailsort.arrays import Floats, Labels, Mask, cluster_sizes
from mailsort.classifier.evidence import SIGNS, Case
from mailsort.classifier.examples import NOWHERE
from mailsort.classifier.prior import PRIOR
from mailsort.classifier.trials import Trial

STIFFNESS = 30.0
"""How hard the weights are drawn towards the prior. A few hundred trials outweigh it."""
STRANGER_SHARE = 0.07
FOLDER_STIFFNESS = 3.0
# Each is a multiple of the share of mistakes that the user allows.
AIM = 0.8
MOST_DOUBT = 5.0
LEAST_DOUBT = 0.6
LEAST_DOUBT_WHEN_WARY = 0.4

_PLAUSIBLE = 0.5
_CLEAR_QUANTILE = 0.7
_CLEAR = 0.98
_DRIFT = 1.25
"""How many more near misses than in the trials are put down to the passing of time."""
_WARINESS = 8.0
_HABIT = 0.7
"""A streak of eight messages."""
_STEPS = 12


class Verdicts(NamedTuple):
    labels: Labels
    """The likeliest class of each message."""
    confidences: Floats
    """The probability that it belongs in that folder, which is 0 for NOWHERE."""
    vouched: Mask
    """Its list or sender has long gone there and nowhere else, so it is not of some new topic."""


def concatenated(blocks: Sequence[Verdicts]) -> Verdicts:
    return Verdicts(*map(np.concatenate, zip(*blocks, strict=True)))


class Judge(NamedTuple):
    weights: Floats
    leanings: Floats
    """For each class, the log odds by which its verdicts proved better than they looked."""
    confidences: Floats
    """Those of the trials in time, highest first."""
    precisions: Floats
    """Of filing down to each of them."""

    def verdicts(self, case: Case) -> Verdicts:
        chances = _chances(case, self.weights)
        best = np.arange(len(chances)), chances.argmax(axis=1)
        labels, signs = case.candidates[best], dict(zip(SIGNS, case.signs[best].T, strict=True))
        confidences = _scale_odds(chances[best], np.exp(self.leanings[labels])) * (labels != NOWHERE)
        habitual = (signs["sender streak"] >= _HABIT) & (signs["sender against"] == 0)
        return Verdicts(labels, confidences, habitual | (signs["settled"] > 0))

    def thresholds(self, precision: float, verdicts: Verdicts, lately: Sequence[float] = ()) -> Floats:
        """The confidence that filing each message needs. `lately` are those of the mail before them."""
        allowed = 1 - precision
        reached = self.confidences[self.precisions >= 1 - AIM * allowed]
        lowest: float = max(_PLAUSIBLE, 1 - MOST_DOUBT * allowed)
        usual: float = np.maximum(lowest, reached.min(initial=1 - LEAST_DOUBT * allowed))
        if not ((self.confidences >= lowest) & (self.confidences < usual)).any():
            usual = lowest  # No trial speaks against going further.
        wary = _scale_odds(np.array(usual), self._wariness(np.append(verdicts.confidences, lately)))
        return np.where(verdicts.vouched, usual, np.minimum(wary, 1 - LEAST_DOUBT_WHEN_WARY * allowed))

    def _wariness(self, arrivals: Floats) -> float:
        """A topic without a folder, but close to one, shows as more near misses for each clear case."""
        if not len(self.confidences):
            return 1
        level = min(_CLEAR, float(np.quantile(self.confidences, _CLEAR_QUANTILE)))
        (tried_near, tried_clear), (near, clear) = (
            (np.sum((each >= _PLAUSIBLE) & (each < level)), np.sum(each >= level))
            for each in (self.confidences, arrivals)
        )
        rate = (tried_near + 1) / (tried_clear + 1) + 0.1
        expected = _DRIFT * rate * (clear + np.sqrt(clear) + 2)  # With room for chance.
        return float(1 + _WARINESS * max(0, near / expected - 1))


def untried_judge(classes: int) -> Judge:
    return Judge(
        np.array([PRIOR.get(sign, 0) for sign in SIGNS]), np.zeros(classes), np.empty(0), np.empty(0)
    )


def calibrate(in_time: Sequence[Trial], strangers: Sequence[Trial], classes: int) -> Judge:
    judge = untried_judge(classes)
    if not in_time:
        return judge
    (case, truth), count = joined([*in_time, *strangers]), sum(len(trial.truth) for trial in in_time)
    shares = np.ones(len(truth))
    shares[count:] = STRANGER_SHARE * count / max(1, len(truth) - count)
    right = (case.candidates == truth[:, None]) & case.valid
    judge = judge._replace(weights=fit_weights(case, right, shares, judge.weights, STIFFNESS))

    case, truth = joined(in_time)
    labels, confidences, _ = judge.verdicts(case)
    hits = labels == truth
    says = np.exp(np.linspace(-2, 0, count)) * (confidences > _PLAUSIBLE)
    surprise = cluster_sizes(labels, classes, says * (hits - confidences))
    spread = cluster_sizes(labels, classes, says * confidences * (1 - confidences))
    judge = judge._replace(leanings=surprise / (spread + FOLDER_STIFFNESS))

    confidences = judge.verdicts(case).confidences
    order = np.argsort(-confidences)
    order = order[labels[order] != NOWHERE]
    # The hits alone are noisy, and the confidences alone may be wrong.
    expected = (hits[order] + confidences[order]) / 2
    return judge._replace(
        confidences=confidences[order], precisions=np.cumsum(expected) / np.arange(1, len(order) + 1)
    )


def joined(trials: Sequence[Trial]) -> Trial:
    case = Case(*map(np.concatenate, zip(*(trial.case for trial in trials), strict=True)))
    return Trial(case, np.concatenate([trial.truth for trial in trials]))


def fit_weights(case: Case, right: Mask, shares: Floats, prior: Floats, stiffness: float) -> Floats:
    """A conditional logit by Newton's method, drawn towards `prior`. "None of these" scores 0."""
    weights, flat = prior, case.signs.reshape(-1, len(prior))
    for _ in range(_STEPS):
        chances = _chances(case, weights)
        slope = ((chances - right) * shares[:, None]).ravel() @ flat + stiffness * (weights - prior)
        means = np.einsum("mc,mcs->ms", chances, case.signs)
        curvature = (flat.T * (chances * shares[:, None]).ravel()) @ flat - (means.T * shares) @ means
        step = np.linalg.solve(curvature + stiffness * np.eye(len(prior)), slope)
        weights = weights - step / max(1, np.abs(step).max())
        if np.abs(step).max() < 0.01:
            break
    return weights


def _chances(case: Case, weights: Floats) -> Floats:
    odds = np.exp(np.minimum(case.signs @ weights, 30)) * case.valid
    return np.asarray(odds / (1 + odds.sum(axis=1, keepdims=True)))


def _scale_odds(chances: Floats, factors: Floats | float) -> Floats:
    return np.asarray(chances * factors / (chances * factors + 1 - chances))
