"""Everything that speaks for or against each likely folder of a message."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack

from mailsort.arrays import Floats, Labels, Mask, Sparse, cluster_sizes
from mailsort.classifier.examples import Examples
from mailsort.classifier.svm import Planes, fit_planes
from mailsort.classifier.traits import KINDS, MEMORY, History
from mailsort.clustering.largest import largest_cells, largest_products

CANDIDATES = 4
NEIGHBOURS = 20
INDEXED_TERMS = 60
FADING = 0.75
"""How much the say of a message shrinks with each later one that has the same trait."""
SETTLING = {"list": 2, "robot": 4}
"""After so many messages in one folder and none elsewhere, the words of the next hardly matter."""
_RECENT = 150
_DOUBT = 0.5
_OLDEST_SAY = 0.25
_HALF_LIFE = 0.25
"""As a share of all the examples."""

SIGNS = (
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


class Case(NamedTuple):
    candidates: Labels
    """Messages x CANDIDATES: the classes worth weighing."""
    signs: Floats
    """Messages x CANDIDATES x SIGNS."""
    valid: Mask
    """False where there are too few classes to fill the row."""


class Neighbours(NamedTuple):
    """Messages x NEIGHBOURS: the most similar examples."""

    labels: Labels
    likeness: Floats
    ages: Labels
    """How many examples are newer."""


@dataclass(frozen=True)
class Witnesses:
    """Three views of the examples: as classes of words, as single neighbours, and as a history."""

    planes: Planes
    index: Sparse
    """Columns x examples, holding the heaviest terms of each."""
    history: History

    def extended(self, examples: Examples, then: Labels, now: Labels) -> "Witnesses":
        """With newer examples, of which those at `now` replace the old at `then`. The planes stay."""
        traits = np.concatenate([self.history.traits, examples.traits])
        labels = np.concatenate([self.history.labels, examples.labels])
        traits[then], labels[then] = 0, examples.labels[now]
        index = csr_array(hstack([self.index, index_of(examples.vectors)], format="csr"))
        return Witnesses(self.planes, index, History(traits, labels))

    def hear(self, vectors: Sparse, traits: Labels) -> Case:
        scores = self.planes.scores(vectors)
        classes = scores.shape[1]
        labels, likeness, ages = self.neighbours(vectors)
        nearest = np.zeros(scores.shape, np.float32)
        np.maximum.at(nearest, (np.arange(len(labels))[:, None], labels), likeness)
        votes = _tally(labels, likeness**3 * (0.1 + np.exp(-ages / _RECENT)), classes)
        votes /= votes.sum(axis=1, keepdims=True) + 0.01
        says = FADING ** np.arange(MEMORY)
        pasts = [self.history.latest(traits, kind) for kind in range(len(KINDS))]
        promise = scores + votes / 2 + sum(_tally(past, says, classes) for past in pasts) / 16
        sizes, recent = self._sizes
        candidates = np.argsort(np.where(sizes > 0, -promise, np.inf), axis=1)[:, :CANDIDATES]

        def of(table: Floats) -> Floats:
            return np.take_along_axis(table, candidates, axis=1)

        signs = [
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
        for kind, past in zip(KINDS, pasts, strict=True):
            agrees, known = past[:, None] == candidates[:, :, None], (past >= 0)[:, None]
            total = known @ says + _DOUBT
            streak = np.cumprod(agrees, axis=2).sum(axis=2)
            signs += [agrees @ says / total, (known & ~agrees) @ says / total, np.sqrt(streak / MEMORY)]
            if kind in SETTLING:
                settled |= (streak >= SETTLING[kind]) & (streak == known.sum(axis=2))
        by_list = KINDS.index("list")
        signs.append(signs[0] * ((traits[:, by_list] != 0) & (pasts[by_list][:, 0] < 0))[:, None])
        signs.append(settled)
        return Case(candidates, np.stack(signs, axis=2, dtype=np.float32), sizes[candidates] > 0)

    def neighbours(self, vectors: Sparse) -> Neighbours:
        found = largest_products(heaviest(vectors), self.index, NEIGHBOURS)
        filled = np.arange(NEIGHBOURS) < np.diff(found.indptr)[:, None]
        rows, likeness = np.zeros(filled.shape, np.int32), np.zeros(filled.shape, np.float32)
        rows[filled], likeness[filled] = found.indices, found.data
        return Neighbours(self.history.labels[rows], likeness, len(self.history.labels) - 1 - rows)

    @cached_property
    def _sizes(self) -> tuple[Floats, Floats]:
        labels, classes = self.history.labels, len(self.planes.biases)
        ages = np.arange(len(labels))[::-1]
        return cluster_sizes(labels, classes), cluster_sizes(labels, classes, np.exp(-ages / _RECENT))


def call_witnesses(examples: Examples, classes: int) -> Witnesses:
    ages = np.linspace(1, 0, len(examples))
    freshness = _OLDEST_SAY + 0.5 ** (ages / _HALF_LIFE)
    weights = examples.weights * freshness / freshness.mean()
    planes = fit_planes(examples.vectors, examples.labels, weights, classes)
    return Witnesses(planes, index_of(examples.vectors), History(examples.traits, examples.labels))


def index_of(vectors: Sparse) -> Sparse:
    return csr_array(heaviest(vectors).T)


def heaviest(vectors: Sparse) -> Sparse:
    """The terms that weigh most in each row. Rows are not stretched: unknown words make a message unlike."""
    return largest_cells(vectors, INDEXED_TERMS)


def _tally(labels: Labels, weights: Floats, classes: int) -> Floats:
    """Messages x classes: the weight that each class has in each row of labels."""
    table = np.zeros((len(labels), classes + 1), np.float32)  # UNASSIGNED lands in the last column.
    np.add.at(table, (np.arange(len(labels))[:, None], labels), weights.astype(np.float32))
    return table[:, :-1]
