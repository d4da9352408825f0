"""Turns evidence into probabilities, and the precision that the user wants into a threshold."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mailsort.arrays import Floats, Labels, Mask
from mailsort.filing.evidence import SIGNS, Case
from mailsort.filing.examples import NOWHERE
from mailsort.filing.trials import Trial

PRIOR = {"base": -1.0, "score": 2.5, "nearest": 3.0, "thread for": 3.0, "sender for": 1.0, "list for": 3.0}
STIFFNESS = 3.0
STRANGER_SHARE = 0.1
_STEPS = 12


class Verdicts(NamedTuple):
    labels: Labels
    """The likeliest class of each message."""
    confidences: Floats
    """The probability that it is right."""


class Judge(NamedTuple):
    weights: Floats
    confidences: Floats
    """Those of the trials in time, highest first."""
    precisions: Floats
    """Of filing down to each of them."""

    def verdicts(self, case: Case) -> Verdicts:
        chances = _chances(case, self.weights)
        return Verdicts(case.candidates[np.arange(len(chances)), chances.argmax(axis=1)], chances.max(axis=1))

    def threshold(self, precision: float) -> float:
        floor = max(0.5, 1 - 4 * (1 - precision))
        short = self.precisions < precision
        if not short[self.confidences >= floor][-1:].any():
            return floor
        return float(self.confidences[~short].min(initial=1))


def calibrate(in_time: Sequence[Trial], strangers: Sequence[Trial]) -> Judge:
    prior = np.array([PRIOR.get(sign, 0.0) for sign in SIGNS])
    if not in_time:
        return Judge(prior, np.empty(0), np.empty(0))
    trials = [*in_time, *strangers]
    case = Case(*map(np.concatenate, zip(*(trial.case for trial in trials), strict=True)))
    truth = np.concatenate([trial.truth for trial in trials])
    right = (case.candidates == truth[:, None]) & case.valid
    count = sum(len(trial.truth) for trial in in_time)
    shares = np.ones(len(right))
    shares[count:] = STRANGER_SHARE * count / max(1, len(right) - count)
    weights = fit_weights(case, right, shares, prior, STIFFNESS)
    labels, confidences = Judge(weights, np.empty(0), np.empty(0)).verdicts(case)
    order = np.argsort(-confidences[:count])
    order = order[labels[order] != NOWHERE]
    hits = labels[order] == truth[order]
    return Judge(weights, confidences[order], np.cumsum(hits) / np.arange(1, len(hits) + 1))


def fit_weights(case: Case, right: Mask, shares: Floats, prior: Floats, stiffness: float) -> Floats:
    """A conditional logit by Newton's method, drawn towards `prior`. "None of these" scores 0."""
    weights, signs, flat = prior, case.signs, case.signs.reshape(-1, len(prior))
    for _ in range(_STEPS):
        chances = _chances(case, weights)
        slope = ((chances - right) * shares[:, None]).ravel() @ flat + stiffness * (weights - prior)
        means = np.einsum("mc,mcs->ms", chances, signs)
        curvature = (flat.T * (chances * shares[:, None]).ravel()) @ flat - (means.T * shares) @ means
        step = np.linalg.solve(curvature + stiffness * np.eye(len(prior)), slope)
        weights = weights - step / max(1, np.abs(step).max())
    return weights


def _chances(case: Case, weights: Floats) -> Floats:
    odds = np.exp(np.minimum(case.signs @ weights, 30)) * case.valid
    return np.asarray(odds / (1 + odds.sum(axis=1, keepdims=True)))
