"""How far the likeliest folder of new mail can be trusted, given how such predictions have fared lately."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels, cluster_sizes
from mailsort.classifier.calibration import Ranking
from mailsort.classifier.decision import Prediction
from mailsort.classifier.tuning import TUNING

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
    latest: Labels
    latest_chances: Floats
    """The likeliest class of the last messages, oldest first, and its probability."""

    def features(
        self, ranking: Ranking, senders: Labels, latest: Labels, chances: Floats
    ) -> dict[str, Floats]:
        """Those that ARRIVAL_WEIGHTS weigh. `latest` and `chances` continue the record's own.

        A topic that is near a folder but has none shows in "company": the mean probability of the other
        recent mail that is likeliest to be in that folder falls.
        """
        best, classes = ranking.best, len(self.mistakes)
        labels = np.concatenate([self.latest, latest, best])
        ages = np.maximum(np.arange(len(labels))[::-1] - len(best), 0)
        weights = np.exp(-ages / TUNING.company_span)
        weighted = weights * np.concatenate([self.latest_chances, chances, ranking.chance])
        total, count = (cluster_sizes(labels, classes, each)[best] for each in (weighted, weights))
        at = np.searchsorted(self.senders, senders)
        known = np.append(self.senders, -1)[at] == senders
        return {
            "log odds": ranking.log_odds,
            "rival score": ranking.feature("rival score"),
            "folder mistakes": np.log1p(self.mistakes[best]),
            "sender errors": np.log(np.append(self.sender_errors, _USUAL_ERROR)[np.where(known, at, -1)]),
            "company": (total - ranking.chance + 2 * _USUAL_CHANCE) / (count + 1),
        }


def track_record(ranking: Ranking, truth: Labels, senders: Labels, classes: int) -> TrackRecord:
    """From validation messages in date order."""
    recency, wrong = TUNING.recency(len(truth)), ranking.best != truth
    mistakes = cluster_sizes(ranking.best, classes, recency * wrong * ranking.chance**4)
    distinct, numbers = np.unique(senders, return_inverse=True)
    errors = (np.bincount(numbers, recency * wrong) + _USUAL_ERROR) / (np.bincount(numbers, recency) + 1)
    last = slice(-5 * TUNING.company_span, None)
    return TrackRecord(mistakes, distinct, errors, ranking.best[last], ranking.chance[last])


def empty_record(classes: int) -> TrackRecord:
    none = np.empty(0, np.int64)
    return TrackRecord(np.zeros(classes), none, np.empty(0), none, np.empty(0))


def as_arrays(lately: Sequence[Prediction], folders: Sequence[str | None]) -> tuple[Labels, Floats]:
    """The class and the probability of each."""
    numbers = {folder: number for number, folder in enumerate(folders)}
    labels = np.array([numbers.get(each.folder, UNASSIGNED) for each in lately], np.int64)
    return labels, np.array([each.probability for each in lately])


def thresholds(precision: float, lately: Sequence[Prediction], folders: Sequence[str | None]) -> Floats:
    """The confidence that filing in each folder needs. `lately` is oldest first.

    Where the user has corrected more of a folder's last filings than `precision` allows, the doubt that is
    tolerated there shrinks in proportion.
    """
    allowed = 1 - precision
    filed: Counter[str | None] = Counter()
    corrected: Counter[str | None] = Counter()
    for each in reversed(lately):
        if each.filed and filed[each.folder] < TUNING.filings_watched:
            filed[each.folder] += 1
            corrected[each.folder] += each.corrected
    slack = TUNING.correction_slack
    excess = np.array([(corrected[name] + slack) / (allowed * filed[name] + slack) for name in folders])
    return 1 - min(0.5, TUNING.most_doubt * allowed) / np.maximum(1, excess)
