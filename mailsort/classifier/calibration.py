"""Turns the features of each message's candidates into probabilities, by a conditional logit."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mailsort.arrays import Floats, Labels
from mailsort.classifier.features import FEATURES, Candidates
from mailsort.classifier.folds import Fold, joined
from mailsort.classifier.prior import CANDIDATE_WEIGHTS
from mailsort.classifier.tuning import TUNING

PRIOR = np.array([CANDIDATE_WEIGHTS.get(name, 0.0) for name in FEATURES])
_NEWTON_STEPS = 20
_SUREST = 1e-4


class Ranking(NamedTuple):
    labels: Labels
    """Messages x candidates, the likeliest first."""
    probabilities: Floats
    """Messages x candidates. What a row lacks of 1 is the chance of none of them."""
    features: Floats
    """Messages x FEATURES, of the likeliest."""

    @property
    def best(self) -> Labels:
        return self.labels[:, 0]

    @property
    def chance(self) -> Floats:
        return self.probabilities[:, 0]

    @property
    def log_odds(self) -> Floats:
        chance = self.chance.clip(_SUREST, 1 - _SUREST)
        return np.asarray(np.log(chance / (1 - chance)))

    def feature(self, name: str) -> Floats:
        return self.features[:, FEATURES.index(name)]


def rank(candidates: Candidates, weights: Floats) -> Ranking:
    chances = probabilities(candidates, weights)
    rows, order = np.arange(len(chances)), np.argsort(-chances, axis=1, kind="stable")
    cells = rows[:, None], order
    return Ranking(candidates.labels[cells], chances[cells], candidates.features[rows, order[:, 0]])


def calibrate(folds: Sequence[Fold], prior: Floats = PRIOR) -> Floats:
    """The weight of each of FEATURES in one mailbox, from its chronological folds."""
    if not folds:
        return prior
    fold = joined(folds)
    recency = TUNING.recency(len(fold.truth))
    return fit_weights(fold, recency / recency.mean(), prior, TUNING.prior_strength)


def fit_weights(fold: Fold, shares: Floats, prior: Floats, strength: float) -> Floats:
    """A conditional logit by Newton's method, with an L2 pull towards `prior`. Messages weigh `shares`."""
    candidates, truth = fold
    right = (candidates.labels == truth[:, None]) & candidates.valid
    weights, flat = prior, candidates.features.reshape(-1, len(prior)).astype(np.float64)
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


def logistic(features: Mapping[str, Floats], weights: Mapping[str, float]) -> Floats:
    """A logistic regression's probability for each message. The intercept is called "base"."""
    log_odds = weights["base"] + sum(weights[name] * values for name, values in features.items())
    return np.asarray(1 / (1 + np.exp(-log_odds)))
