"""How far the likeliest folder of new mail can be trusted, given how such predictions have fared lately."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels, cluster_sizes
from mailsort.classifier.calibration import Ranking
from mailsort.classifier.decision import Prediction
from mailsort.classifier.examples import NOWHERE
from mailsort.classifier.tuning import TUNING

_CLEAR_POWER = 6
"""A probability to this power counts how clear a message is."""
_USUAL_CHANCE = 0.6
_USUAL_ERROR = 0.3
"""What stands in for an average over no messages."""


class TrackRecord(NamedTuple):
    """What the chronological folds showed."""

    mistakes: Floats
    """For each class: the messages that it was given wrongly, weighted by confidence and recency."""
    senders: Labels
    """Hashes, in ascending order."""
    sender_errors: Floats
    """The share of each one's mail whose likeliest class was wrong."""
    usual_shares: Floats
    """For each class: the share of all messages that were clearly its own."""
    usual_chance: float
    """The mean probability of the likeliest folder."""
    latest: Labels
    latest_chances: Floats
    """The likeliest class of the last messages, oldest first, and its probability."""

    def continued(self, lately: Sequence[Prediction], folders: Sequence[str | None]) -> "TrackRecord":
        """With the predictions for the mail that has arrived since, oldest first."""
        numbers = {folder: number for number, folder in enumerate(folders)}
        labels = np.array([numbers.get(each.folder, UNASSIGNED) for each in lately], np.int64)
        chances = np.append(self.latest_chances, [each.probability for each in lately])
        return self._replace(latest=np.append(self.latest, labels), latest_chances=chances)

    def features(self, ranking: Ranking, senders: Labels) -> dict[str, Floats]:
        """Those of new mail that ARRIVAL_WEIGHTS weigh.

        "company" is the mean probability of the other recent mail with the same likeliest class. It falls
        when a topic arrives that is near that folder and has none of its own.
        """
        best, (labels, chances, weights) = ranking.best, self._window(ranking)
        total, count = (cluster_sizes(labels, None, each)[best] for each in (weights * chances, weights))
        at = np.searchsorted(self.senders, senders)
        known = np.append(self.senders, -1)[at] == senders
        return {
            "log odds": ranking.log_odds,
            "rival score": ranking.feature("rival score"),
            "folder mistakes": np.log1p(self.mistakes[best]),
            "sender errors": np.log(np.append(self.sender_errors, _USUAL_ERROR)[np.where(known, at, -1)]),
            "company": (total - ranking.chance + 2 * _USUAL_CHANCE) / (count + 1),
        }

    def drift(self, ranking: Ranking) -> float:
        """By how much the mean probability of a folder is lower for recent mail than it was in validation."""
        labels, chances, weights = self._window(ranking)
        recent = np.average(chances * (labels != NOWHERE), weights=weights)
        return max(0.0, float(self.usual_chance - recent) - TUNING.usual_drift)

    def surge(self, ranking: Ranking) -> Floats:
        """For each message: the log of how much more clear mail than usual its likeliest class is getting."""
        labels, chances, weights = self._window(ranking)
        clear = cluster_sizes(labels, None, weights * chances**_CLEAR_POWER)[ranking.best]
        expected, slack = self.usual_shares[ranking.best] * weights.sum(), TUNING.surge_slack
        return np.asarray(np.log((clear + slack) / (expected + slack)) - TUNING.usual_surge).clip(0)

    def _window(self, ranking: Ranking) -> tuple[Labels, Floats, Floats]:
        """The latest mail and the new: its likeliest class, the probability of that, and a fading weight."""
        ages = np.append(np.arange(len(self.latest))[::-1], np.zeros(len(ranking.best)))
        labels, chances = np.append(self.latest, ranking.best), np.append(self.latest_chances, ranking.chance)
        return labels, chances, np.exp(-ages / TUNING.company_span)


def track_record(ranking: Ranking, truth: Labels, senders: Labels, classes: int) -> TrackRecord:
    """From validation messages in date order."""
    recency, wrong = TUNING.recency(len(truth)), ranking.best != truth
    mistakes = cluster_sizes(ranking.best, classes, recency * wrong * ranking.chance**4)
    distinct, numbers = np.unique(senders, return_inverse=True)
    errors = (np.bincount(numbers, recency * wrong) + _USUAL_ERROR) / (np.bincount(numbers, recency) + 1)
    last = slice(-5 * TUNING.company_span, None)
    shares = cluster_sizes(ranking.best, classes, ranking.chance**_CLEAR_POWER) / len(truth)
    usual = float(np.average(ranking.chance * (ranking.best != NOWHERE), weights=recency))
    return TrackRecord(mistakes, distinct, errors, shares, usual, ranking.best[last], ranking.chance[last])


def empty_record(classes: int) -> TrackRecord:
    none = np.empty(0, np.int64)
    return TrackRecord(np.zeros(classes), none, np.empty(0), np.ones(classes), 0, none, np.empty(0))
