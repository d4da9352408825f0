"""Everything that speaks for or against each likely folder of a message."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, csr_matrix, hstack
from sparse_dot_topn import sp_matmul_topn

from mailsort.arrays import Floats, Labels, Mask, Sparse, cluster_sizes, membership, ratio
from mailsort.filing.examples import Examples
from mailsort.filing.svm import Planes, fit_planes
from mailsort.filing.traits import KINDS, MEMORY, History

CANDIDATES = 4
NEIGHBOURS = 20
INDEXED_TERMS = 60
FADING = 0.75
"""How much the say of a message shrinks with each later one that has the same trait."""
_RECENT = 150
_DOUBT = 0.5
_OLDEST_SAY = 0.25
_HALF_LIFE = 0.25
"""As a share of all the examples."""

SIGNS = (
    "base",
    "score",
    "high score",
    "low score",
    "lead",
    "nearest",
    "nearest lead",
    "neighbours",
    "recent share",
    "size",
    "trend",
    *(f"{kind} {side}" for kind in KINDS for side in ("for", "against", "unanimous")),
    "new list",
)


class Case(NamedTuple):
    candidates: Labels
    """Messages x CANDIDATES: the classes worth weighing."""
    signs: Floats
    """Messages x CANDIDATES x SIGNS."""
    valid: Mask
    """False where there are too few classes to fill the row."""


@dataclass(frozen=True)
class Witnesses:
    """Three views of the examples: as classes of words, as single neighbours, and as a history."""

    planes: Planes
    index: Sparse
    """Columns x examples, holding the heaviest terms of each."""
    history: History

    def extended(self, labels: Labels, examples: Examples) -> "Witnesses":
        """With new `labels` for the old examples, and newer ones. Only the planes wait for a training."""
        history = History(
            np.concatenate([self.history.traits, examples.traits]),
            np.concatenate([labels, examples.labels]),
        )
        index = csr_array(hstack([self.index, index_of(examples.vectors)], format="csr"))
        return Witnesses(self.planes, index, history)

    def hear(self, vectors: Sparse, traits: Labels) -> Case:
        scores = self.planes.scores(vectors)
        classes = scores.shape[1]
        labels, likeness = self.neighbours(vectors)
        nearest = np.zeros(scores.shape, np.float32)
        np.maximum.at(nearest, (np.arange(len(labels))[:, None], labels), likeness)
        votes = _tally(labels, likeness**3, classes)
        votes = ratio(votes, votes.sum(axis=1, keepdims=True))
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
            np.maximum(of(scores), 0),
            np.minimum(of(scores) + 0.5, 0),
            of(_lead(scores, -1)),
            of(nearest),
            of(_lead(nearest, 0)),
            of(votes),
            np.sqrt(recent / recent.sum())[candidates],
            1 / np.sqrt(sizes + 1)[candidates],
            np.log((recent + 0.5) / (sizes * recent.sum() / sizes.sum() + 0.5))[candidates] / 2,
        ]
        for past in pasts:
            agrees, known = past[:, None] == candidates[:, :, None], (past >= 0)[:, None]
            total = known @ says + _DOUBT
            streak = np.cumprod(agrees, axis=2).sum(axis=2)
            signs += [agrees @ says / total, (known & ~agrees) @ says / total, np.sqrt(streak / MEMORY)]
        by_list = KINDS.index("list")
        signs.append(signs[0] * ((traits[:, by_list] != 0) & (pasts[by_list][:, 0] < 0))[:, None])
        return Case(candidates, np.stack(signs, axis=2, dtype=np.float32), sizes[candidates] > 0)

    def neighbours(self, vectors: Sparse) -> tuple[Labels, Floats]:
        """Messages x NEIGHBOURS: the labels of the most similar examples, and their cosines."""
        found = _largest_products(heaviest(vectors), self.index, NEIGHBOURS)
        filled = np.arange(NEIGHBOURS) < np.diff(found.indptr)[:, None]
        labels, likeness = np.zeros(filled.shape, np.int32), np.zeros(filled.shape, np.float32)
        labels[filled], likeness[filled] = self.history.labels[found.indices], found.data
        return labels, likeness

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
    identity = membership(np.arange(vectors.shape[1]))
    return _largest_products(vectors, identity, INDEXED_TERMS)


def _largest_products(left: Sparse, right: Sparse, count: int) -> Sparse:
    return csr_array(sp_matmul_topn(csr_matrix(left), csr_matrix(right), count, threshold=0.0))


def _tally(labels: Labels, weights: Floats, classes: int) -> Floats:
    """Messages x classes: the weight that each class has in each row of labels."""
    table = np.zeros((len(labels), classes + 1), np.float32)  # UNASSIGNED lands in the last column.
    np.add.at(table, (np.arange(len(labels))[:, None], labels), weights.astype(np.float32))
    return table[:, :-1]


def _lead(table: Floats, floor: float) -> Floats:
    """How far each class is ahead of the best other one."""
    top = np.sort(np.pad(table, ((0, 0), (1, 0)), constant_values=floor), axis=1)[:, -2:]
    return np.asarray(table - np.where(table == top[:, 1:], top[:, :1], top[:, 1:]))
