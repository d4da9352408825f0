"""How far the likeliest folder of unsorted mail can be trusted, given the rest of the pile.

A classifier knows only the folders, and so takes a topic without one for the nearest of them. In a pile,
such a topic shows: its messages are each other's neighbours, and were left while the folder was in use.
"""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array, hstack

from mailsort.arrays import (
    UNASSIGNED,
    Floats,
    Labels,
    Sparse,
    cluster_sizes,
    dense,
    membership,
    normalise_rows,
    row_blocks,
    squared_lengths,
)
from mailsort.classifier.calibration import Ranking, logistic
from mailsort.classifier.features import FeatureExtractor
from mailsort.classifier.neighbours import nearest
from mailsort.classifier.tuning import TUNING

SAMPLE = 3000
"""The first so many messages of a pile stand for all of it."""
_RANKING_FEATURES = ("score", "low score", "nearest", "size", "few folders", "idle days", "recent share")
_WALK_STEPS = 3
_INSIDE = 1
_LEAST_SHARE = 0.02
_LEAST_COSINE = 0.005
_UNLIKE_MESSAGES = 30
"""Imagined, so that a handful of mail is not compared with itself."""


def pile_features(
    extractor: FeatureExtractor, terms: Sparse, days: Floats, ranking: Ranking
) -> dict[str, Floats]:
    """Those that PILE_WEIGHTS weigh. `terms` are the heaviest of each message, in an arbitrary order."""
    filed, sample = len(extractor.history.labels), min(SAMPLE, len(days))
    best, chance = ranking.best, ranking.chance
    sizes = extractor.sizes[0]
    claimed = cluster_sizes(best[:sample], extractor.classes, chance[:sample])
    return {
        "log odds": ranking.log_odds,
        **{name: ranking.feature(name) for name in _RANKING_FEATURES},
        # Among few folders the SVM has few counter-examples, and its scores say less.
        "lift among few folders": _lift(extractor, terms, best) * ranking.feature("few folders"),
        "pile size": np.full(len(days), np.log(sample / filed)),
        "growth": np.log((claimed + 1) / (sizes + 1) * filed / (claimed.sum() + 1))[best],
        **_neighbourhood(extractor, terms, ranking),
        **_timing(extractor, days, ranking),
    }


def _lift(extractor: FeatureExtractor, terms: Sparse, best: Labels) -> Floats:
    """The log of a message's mean cosine to its likeliest folder's mail, over that of other mail."""
    labels, sizes = extractor.history.labels, extractor.sizes[0]
    filed, pile = normalise_rows(csr_array(extractor.index.T)), normalise_rows(terms)
    centroids = csr_array(membership(labels, extractor.classes, 1 / sizes[labels]) @ filed)
    sample = pile[:SAMPLE]
    totals = centroids @ (filed.sum(axis=0) + sample.sum(axis=0)) - sizes * squared_lengths(centroids)
    usual = totals / (len(labels) - sizes + sample.shape[0] + _UNLIKE_MESSAGES)
    cosines = [
        dense(pile[at] @ centroids.T)[np.arange(len(best[at])), best[at]] for at in row_blocks(len(best))
    ]
    return np.asarray(np.log((np.concatenate(cosines) + _LEAST_COSINE) / (usual[best] + _LEAST_COSINE)))


def _neighbourhood(extractor: FeatureExtractor, terms: Sparse, ranking: Ranking) -> dict[str, Floats]:
    """From the graph of nearest neighbours over the filed mail and the pile's sample."""
    labels, count = extractor.history.labels, terms.shape[0]
    index = csr_array(hstack([extractor.index, terms[:SAMPLE].T], format="csr"))
    filed, pool = len(labels), index.shape[1]
    queries = [csr_array(extractor.index.T), *(terms[block] for block in row_blocks(count))]
    rows, similarity = map(np.concatenate, zip(*(nearest(each, index) for each in queries), strict=True))
    similarity[rows == np.arange(len(rows))[:, None]] = 0
    starts = np.arange(len(rows) + 1) * rows.shape[1]
    links = csr_array((similarity.ravel() ** 2, rows.flatten(), starts), shape=(len(rows), pool))
    step, walk = normalise_rows(links, 1), normalise_rows(csr_array(links[:pool] + links[:pool].T), 1)

    reached = dense(membership(np.append(labels, np.full(pool - filed, UNASSIGNED)), extractor.classes).T)
    own = (step[:filed] @ reached)[np.arange(filed), labels]
    usual = cluster_sizes(labels, extractor.classes, own) / extractor.sizes[0].clip(1)
    for _ in range(_WALK_STEPS):
        reached = walk @ reached
    rows, similarity = rows[filed:], similarity[filed:]
    ends = (reached[rows, ranking.best[:, None]] * similarity**2).sum(axis=1)
    nearer = (rows >= filed) & (similarity > ranking.feature("nearest")[:, None])
    return {
        # The chance that a random walk from the message ends among the folder's mail.
        "walk": np.log(ends / ((similarity**2).sum(axis=1) + 1e-9) + _LEAST_SHARE),
        "folder's own neighbours": np.log(usual + _LEAST_SHARE)[ranking.best],
        "nearer in the pile": np.log1p(nearer.sum(axis=1)),
    }


def _timing(extractor: FeatureExtractor, days: Floats, ranking: Ranking) -> dict[str, Floats]:
    """Mail is from before, during or after its likeliest folder's time. Clear matches show which was left."""
    first, last = (each[ranking.best] for each in extractor.spans)
    periods = np.where(days >= last, 2, days > first)
    clear = np.bincount(periods[:SAMPLE], ranking.chance[:SAMPLE] ** 8, 3)
    return {
        "in the folder's time": 1.0 * (periods == _INSIDE),
        "days outside it": np.log1p(np.abs(days - days.clip(first, last))) / 4,
        "period's matches to its mail": np.log((clear + 0.5) / (np.bincount(periods[:SAMPLE], None, 3) + 10))[
            periods
        ],
        "period's matches to the filed": np.log((clear + 1) / (len(extractor.history.labels) + 3))[periods],
    }


def pile_confidences(ranking: Ranking, features: dict[str, Floats], weights: Mapping[str, float]) -> Floats:
    """The probability of each message's likeliest class. Mail of a settled list or robot is no new topic."""
    return np.maximum(logistic(features, weights), ranking.chance * ranking.feature("settled"))


def by_thread(labels: Labels, confidence: Floats, threads: Labels) -> tuple[Labels, Floats]:
    """A thread takes the label of its surest message, and the mean confidence of those that agree."""
    order = np.lexsort((confidence, threads))
    chosen = labels[order[np.flatnonzero(np.diff(threads[order], append=-1))]][threads]
    agreeing = labels == chosen
    return chosen, (np.bincount(threads, confidence * agreeing) / np.bincount(threads, agreeing))[threads]


def least_confidence(precision: float) -> float:
    """What a proposal needs to put mail in an existing folder."""
    return max(0.5, 1 - TUNING.most_doubt_in_pile * (1 - precision))
