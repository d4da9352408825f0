"""Feature extraction: what speaks for or against each likely folder of a message."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from mailsort.arrays import Floats, Labels, Mask, Sparse, cluster_sizes
from mailsort.classifier.examples import Examples
from mailsort.classifier.svm import SvmWeights, fit_svm
from mailsort.classifier.traits import KINDS, MEMORY, History
from mailsort.classifier.tuning import TUNING
from mailsort.clustering.largest import largest_cells, largest_products

CANDIDATES = 4
_SMOOTHING = 0.5
FEATURES = (
    "base",
    "score",
    "low score",
    "nearest",
    "neighbours",
    "recent share",
    "size",
    "trend",
    "few folders",
    *(f"{kind} {side}" for kind in KINDS for side in ("for", "against", "streak")),
    "new list",
    "settled",
)


class Candidates(NamedTuple):
    labels: Labels
    """Messages x CANDIDATES: the classes worth weighing."""
    features: Floats
    """Messages x CANDIDATES x FEATURES."""
    valid: Mask
    """False where there are too few classes to fill the row."""


class Neighbours(NamedTuple):
    """Messages x neighbours: the most similar examples."""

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

    def extended(self, examples: Examples, then: Labels, now: Labels) -> "FeatureExtractor":
        """With newer examples, of which those at `now` replace the old at `then`. The SVM stays."""
        traits = np.concatenate([self.history.traits, examples.traits])
        labels = np.concatenate([self.history.labels, examples.labels])
        traits[then], labels[then] = 0, examples.labels[now]
        index = csr_array(hstack([self.index, index_of(examples.vectors)], format="csr"))
        return FeatureExtractor(self.svm, index, History(traits, labels))

    def extract(self, vectors: Sparse, traits: Labels) -> Candidates:
        """The likeliest classes of each message, and their features."""
        scores = self.svm.scores(vectors)
        classes = scores.shape[1]
        labels, similarity, ages = self.neighbours(vectors)
        nearest = np.zeros(scores.shape, np.float32)
        np.maximum.at(nearest, (np.arange(len(labels))[:, None], labels), similarity)
        votes = _tally(labels, similarity**3 * (0.1 + np.exp(-ages / TUNING.recent)), classes)
        votes /= votes.sum(axis=1, keepdims=True) + 0.01
        fading = TUNING.fading ** np.arange(MEMORY)
        pasts = [self.history.latest(traits, kind) for kind in range(len(KINDS))]
        rough = scores + votes / 2 + sum(_tally(past, fading, classes) for past in pasts) / 16
        sizes, recent = self._sizes
        candidates = np.argsort(np.where(sizes > 0, -rough, np.inf), axis=1)[:, :CANDIDATES]

        def of(table: Floats) -> Floats:
            return np.take_along_axis(table, candidates, axis=1)

        features = [
            np.ones(candidates.shape),
            of(scores),
            np.minimum(of(scores) + 0.5, 0),
            of(nearest),
            of(votes),
            np.sqrt(recent / recent.sum())[candidates],
            np.log1p(sizes)[candidates] / 4,
            np.log((recent + 0.5) / (sizes * recent.sum() / sizes.sum() + 0.5))[candidates] / 2,
            np.full(candidates.shape, 1 / np.count_nonzero(sizes)),
        ]
        settled = np.zeros(candidates.shape, bool)
        settling = {"list": TUNING.settled_list, "robot": TUNING.settled_robot}
        for kind, past in zip(KINDS, pasts, strict=True):
            agrees, known = past[:, None] == candidates[:, :, None], (past >= 0)[:, None]
            total = known @ fading + _SMOOTHING
            streak = np.cumprod(agrees, axis=2).sum(axis=2)
            features += [
                agrees @ fading / total,
                (known & ~agrees) @ fading / total,
                np.sqrt(streak / MEMORY),
            ]
            if kind in settling:
                settled |= (streak >= settling[kind]) & (streak == known.sum(axis=2))
        by_list = KINDS.index("list")
        features.append(features[0] * ((traits[:, by_list] != 0) & (pasts[by_list][:, 0] < 0))[:, None])
        features.append(settled)
        return Candidates(candidates, np.stack(features, axis=2, dtype=np.float32), sizes[candidates] > 0)

    def neighbours(self, vectors: Sparse) -> Neighbours:
        """By the product of the heaviest terms. Missing neighbours have a similarity of 0."""
        found = largest_products(heaviest(vectors), self.index, TUNING.neighbours)
        filled = np.arange(TUNING.neighbours) < np.diff(found.indptr)[:, None]
        rows, similarity = np.zeros(filled.shape, np.int32), np.zeros(filled.shape, np.float32)
        rows[filled], similarity[filled] = found.indices, found.data
        return Neighbours(self.history.labels[rows], similarity, len(self.history.labels) - 1 - rows)

    @cached_property
    def _sizes(self) -> tuple[Floats, Floats]:
        labels, classes = self.history.labels, len(self.svm.biases)
        ages = np.arange(len(labels))[::-1]
        return cluster_sizes(labels, classes), cluster_sizes(labels, classes, np.exp(-ages / TUNING.recent))


def fit_extractor(examples: Examples, classes: int) -> FeatureExtractor:
    """Newer examples weigh more in the SVM."""
    ages = np.linspace(1, 0, len(examples))
    freshness = TUNING.oldest_weight + 0.5 ** (ages / TUNING.half_life)
    weights = examples.weights * freshness / freshness.mean()
    svm = fit_svm(examples.vectors, examples.labels, weights, classes)
    return FeatureExtractor(svm, index_of(examples.vectors), History(examples.traits, examples.labels))


def index_of(vectors: Sparse) -> Sparse:
    return csr_array(heaviest(vectors).T)


def heaviest(vectors: Sparse) -> Sparse:
    """The heaviest terms of each row. They are not normalised again, so unknown words lower similarity."""
    return largest_cells(vectors, TUNING.indexed_terms)


def _tally(labels: Labels, weights: Floats, classes: int) -> Floats:
    """Messages x classes: the weight that each class has in each row of labels."""
    table = np.zeros((len(labels), classes + 1), np.float32)  # UNASSIGNED lands in the last column.
    np.add.at(table, (np.arange(len(labels))[:, None], labels), weights.astype(np.float32))
    return table[:, :-1]
