"""Feature extraction: what speaks for or against each likely folder of a message."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from mailsort.arrays import Floats, Labels, Mask, Sparse, cluster_sizes
from mailsort.classifier.examples import Examples, newest_of_each
from mailsort.classifier.neighbours import heaviest, index_of, nearest
from mailsort.classifier.svm import SvmWeights, fit_svm
from mailsort.classifier.traits import KINDS, MEMORY, History
from mailsort.classifier.tuning import TUNING

CANDIDATES = 4
MAX_SVM_EXAMPLES = 10_000
FEATURES = (
    "base",
    *("score", "low score", "rival score"),
    *("nearest", "three nearest", "neighbours", "neighbours' votes", "neighbours' mass"),
    *("recent share", "size", "trend", "few folders", "idle days"),
    *(f"{kind} {side}" for kind in KINDS for side in ("for", "against", "streak")),
    *("new list", "settled"),
)
_FADING = TUNING.fading ** np.arange(MEMORY)


class Candidates(NamedTuple):
    labels: Labels
    """Messages x CANDIDATES: the classes worth weighing."""
    features: Floats
    """Messages x CANDIDATES x FEATURES."""
    valid: Mask
    """False where there are too few classes to fill the row."""


class Neighbours(NamedTuple):
    """Messages x neighbours: the most similar examples, nearest first."""

    labels: Labels
    similarity: Floats
    ages: Labels
    """How many examples are newer."""


@dataclass(frozen=True)
class FeatureExtractor:
    """Three views of the examples: an SVM, an index for nearest neighbours, and the history of each trait."""

    svm: SvmWeights
    index: Sparse
    """Columns x examples, holding the heaviest terms of each."""
    history: History

    @property
    def classes(self) -> int:
        return len(self.svm.biases)

    @cached_property
    def spans(self) -> tuple[Floats, Floats]:
        """The first and the last day of each class's mail."""
        labels, days = self.history.labels, self.history.days
        first, last = np.full(self.classes, days.max()), np.full(self.classes, days.min())
        np.minimum.at(first, labels, days)
        np.maximum.at(last, labels, days)
        return first, last

    def extended(self, examples: Examples, then: Labels, now: Labels) -> "FeatureExtractor":
        """With newer examples, of which those at `now` replace the old at `then`. The SVM stays."""
        traits = np.concatenate([self.history.traits, examples.traits])
        labels = np.concatenate([self.history.labels, examples.labels])
        traits[then], labels[then] = 0, examples.labels[now]
        index = csr_array(hstack([self.index, index_of(examples.vectors)], format="csr"))
        days = np.concatenate([self.history.days, examples.days])
        return FeatureExtractor(self.svm, index, History(traits, days, labels))

    def extract(self, vectors: Sparse, traits: Labels, days: Floats) -> Candidates:
        """The likeliest classes of each message, and their features."""
        scores, near = self.svm.scores(vectors), self.neighbours(vectors)
        votes = _tally(
            near.labels, near.similarity**3 * (0.1 + np.exp(-near.ages / TUNING.recent)), self.classes
        )
        votes /= votes.sum(axis=1, keepdims=True) + 0.01
        pasts = [self.history.latest(traits, kind) for kind in range(len(KINDS))]
        rough = scores + votes / 2 + _tally(np.hstack(pasts), np.tile(_FADING / 16, len(KINDS)), self.classes)
        present = self.sizes[0] > 0
        labels = np.argsort(np.where(present, -rough, np.inf), axis=1)[:, :CANDIDATES]
        cells = np.arange(len(labels))[:, None], labels
        features = {
            "base": np.ones(1),
            "neighbours' votes": votes[cells],
            **_score_features(scores[cells]),
            **_neighbour_features(near, labels),
            **self._folder_features(labels, days),
            **_trait_features(traits, pasts, labels),
        }
        table = np.stack(
            np.broadcast_arrays(*(features[name] for name in FEATURES)), axis=2, dtype=np.float32
        )
        return Candidates(labels, table, present[labels])

    def neighbours(self, vectors: Sparse) -> Neighbours:
        rows, similarity = nearest(heaviest(vectors), self.index)
        return Neighbours(self.history.labels[rows], similarity, len(self.history.labels) - 1 - rows)

    def _folder_features(self, labels: Labels, days: Floats) -> dict[str, Floats]:
        sizes, recent = self.sizes
        return {
            "recent share": np.sqrt(recent / recent.sum())[labels],
            "size": np.log1p(sizes)[labels] / 4,
            "trend": np.log((recent + 0.5) / (sizes * recent.sum() / sizes.sum() + 0.5))[labels] / 2,
            "few folders": np.ones(1) / np.count_nonzero(sizes),
            "idle days": np.log1p((days[:, None] - self.spans[1][labels]).clip(0, TUNING.longest_idle)) / 4,
        }

    @cached_property
    def sizes(self) -> tuple[Floats, Floats]:
        """Of each class: in all, and with recent mail weighing more."""
        labels = self.history.labels
        recency = np.exp(-np.arange(len(labels))[::-1] / TUNING.recent)
        return cluster_sizes(labels, self.classes), cluster_sizes(labels, self.classes, recency)


def fit_extractor(examples: Examples, classes: int) -> FeatureExtractor:
    """In the SVM, newer examples and those of small classes weigh more."""
    rows = newest_of_each(examples.labels, MAX_SVM_EXAMPLES)
    labels = examples.labels[rows]
    emphasis = TUNING.oldest_weight + 0.5 ** (np.linspace(1, 0, len(examples))[rows] / TUNING.half_life)
    emphasis /= cluster_sizes(labels)[labels] ** TUNING.balance
    svm = fit_svm(
        examples.vectors[rows], labels, examples.weights[rows] * emphasis / emphasis.mean(), classes
    )
    history = History(examples.traits, examples.days, examples.labels)
    return FeatureExtractor(svm, index_of(examples.vectors), history)


def _score_features(scores: Floats) -> dict[str, Floats]:
    second, first = np.sort(scores, axis=1)[:, -2:].T[:, :, None]
    rival = np.where(scores == first, second, first)
    return {"score": scores, "low score": np.minimum(scores + 0.5, 0), "rival score": rival}


def _neighbour_features(near: Neighbours, labels: Labels) -> dict[str, Floats]:
    own = near.similarity[:, None] * (near.labels[:, None] == labels[:, :, None])
    return {
        "nearest": own.max(axis=2),
        "three nearest": np.sort(own, axis=2)[:, :, -3:].mean(axis=2),
        "neighbours": (own > 0).mean(axis=2),
        "neighbours' mass": np.log1p((own**2).sum(axis=2)),
    }


def _trait_features(traits: Labels, pasts: list[Labels], labels: Labels) -> dict[str, Floats]:
    """`pasts` has, for each of KINDS, where the latest mail with the same trait went."""
    features, settled = {}, np.zeros(labels.shape)
    settling = {"list": TUNING.settled_list, "robot": TUNING.settled_robot}
    for kind, past in zip(KINDS, pasts, strict=True):
        agrees, known = past[:, None] == labels[:, :, None], (past >= 0)[:, None]
        total, streak = known @ _FADING + 0.5, np.logical_and.accumulate(agrees, axis=2).sum(axis=2)
        features[f"{kind} for"] = agrees @ _FADING / total
        features[f"{kind} against"] = (known & ~agrees) @ _FADING / total
        features[f"{kind} streak"] = np.sqrt(streak / MEMORY)
        if kind in settling:
            settled[(streak >= settling[kind]) & (streak == known.sum(axis=2))] = 1
    by_list = KINDS.index("list")
    new_list = (traits[:, by_list] != 0) & (pasts[by_list][:, 0] < 0)
    return features | {"new list": 1.0 * new_list[:, None], "settled": settled}


def _tally(labels: Labels, weights: Floats, classes: int) -> Floats:
    """Messages x classes: the weight that each class has in each row of labels."""
    cells = np.arange(len(labels))[:, None] * (classes + 1) + labels + 1  # UNASSIGNED lands in column 0.
    table = np.bincount(
        cells.ravel(), np.broadcast_to(weights, cells.shape).ravel(), len(labels) * (classes + 1)
    )
    return table.reshape(len(labels), classes + 1)[:, 1:].astype(np.float32)
