"""Complete a restrictive clustering: learn from the filed documents and classify the bin.

Siersdorfer and Sizov, section 4. Filed documents keep their labels, and rank above all completed ones.
"""

import warnings
from collections.abc import Callable
from itertools import combinations
from typing import TypeAlias

import numpy as np
from scipy.sparse import safely_cast_index_arrays

from mailsort.arrays import UNASSIGNED, Floats, Labels, Sparse, normalise_rows
from mailsort.clustering.ballot import Ballot

Completion: TypeAlias = Callable[[Floats | Sparse, Ballot, int], Ballot]

ANNEALING = (0.001, 0.004, 0.016, 0.06, 0.25, 1.0)  # The weight of a binned document, a filed one's being 1.
MAX_FITS_PER_WEIGHT = 4
MAX_SWITCH_SWEEPS = 10


def complete_with_svm(vectors: Floats | Sparse, ballot: Ballot, seed: int) -> Ballot:
    """Label the bin with a linear SVM, one cluster against the rest."""
    return _complete(vectors, ballot, seed, transductive=False)


def complete_with_tsvm(vectors: Floats | Sparse, ballot: Ballot, seed: int) -> Ballot:
    """Label the bin with a transductive SVM, whose margin avoids the binned documents too.

    The bin is shared out in the proportions of the filed documents. Pairs of binned documents then swap
    labels whenever that lowers the loss, and the SVM is fitted again, while their weight rises to that
    of the filed ones: the label switching of Joachims (1999), with many swaps for each fit.
    """
    return _complete(vectors, ballot, seed, transductive=True)


COMPLETIONS: dict[str, Completion] = {"svm": complete_with_svm, "tsvm": complete_with_tsvm}


def share_out(scores: Floats, proportions: Floats) -> Labels:
    """Give each row a column, in the given proportions. The highest scores choose first."""
    bounds = np.rint(proportions.cumsum() / proportions.sum() * len(scores)).astype(int)
    room = np.diff(bounds, prepend=0)
    labels = np.full(len(scores), UNASSIGNED)
    while len(waiting := np.flatnonzero(labels == UNASSIGNED)):
        wishes = np.where(room > 0, scores[waiting], -np.inf).argmax(axis=1)
        for column in np.unique(wishes):
            rows = waiting[wishes == column]
            rows = rows[np.argsort(-scores[rows, column], kind="stable")[: room[column]]]
            labels[rows] = column
            room[column] -= len(rows)
    return labels


def switch_labels(costs: Floats, labels: Labels) -> Labels:
    """Swap the labels of pairs of rows as long as that lowers the total of `costs[row, label]`."""
    members = [np.flatnonzero(labels == label) for label in range(costs.shape[1])]
    for _ in range(MAX_SWITCH_SWEEPS):
        swapped = 0
        for first, second in combinations(range(len(members)), 2):
            here, there = members[first], members[second]
            leaving, coming = (
                costs[here, second] - costs[here, first],
                costs[there, first] - costs[there, second],
            )
            pairs = min(len(here), len(there))
            out, back = np.argsort(leaving, kind="stable")[:pairs], np.argsort(coming, kind="stable")[:pairs]
            better = leaving[out] + coming[back] < 0
            here[out[better]], there[back[better]] = there[back[better]], here[out[better]]
            swapped += int(better.sum())
        if not swapped:
            break
    switched = labels.copy()
    for label, rows in enumerate(members):
        switched[rows] = label
    return switched


def _complete(vectors: Floats | Sparse, ballot: Ballot, seed: int, *, transductive: bool) -> Ballot:
    binned = ballot.labels == UNASSIGNED
    if binned.all() or not binned.any():
        return ballot
    clusters, targets = np.unique(ballot.labels[~binned], return_inverse=True)
    guesses, margins = np.zeros(binned.sum(), np.int64), np.zeros(binned.sum())
    if len(clusters) > 1:
        # Filed rows first. Unit length suits the SVM's default cost, which L1 rows are far too short for.
        unit = normalise_rows(vectors[np.argsort(binned, kind="stable")])
        scores = _fit(unit[: len(targets)], targets, None, seed)(unit[len(targets) :])
        guesses = scores.argmax(axis=1)
        if transductive:
            guesses, scores = _transduce(unit, targets, scores, seed)
        margins = scores[np.arange(len(guesses)), guesses]
    labels, confidence = ballot.labels.copy(), ballot.confidence.astype(np.float64)
    labels[binned] = clusters[guesses]
    confidence[binned] = margins - margins.max() + confidence[~binned].min() - 1
    return Ballot(labels, confidence)


def _transduce(unit: Floats | Sparse, targets: Labels, scores: Floats, seed: int) -> tuple[Labels, Floats]:
    unlabelled = unit[len(targets) :]
    guesses = switch_labels(_costs(scores), share_out(scores, np.bincount(targets).astype(np.float64)))
    for weight in ANNEALING:
        weights = np.append(np.ones(len(targets)), np.full(len(guesses), weight))
        for _ in range(MAX_FITS_PER_WEIGHT):
            scores = _fit(unit, np.append(targets, guesses), weights, seed)(unlabelled)
            previous, guesses = guesses, switch_labels(_costs(scores), guesses)
            if np.array_equal(previous, guesses):
                break
    return guesses, scores


def _costs(scores: Floats) -> Floats:
    """The squared hinge loss of giving a row each label, less the part that is the same for all labels."""
    return np.asarray(np.maximum(0, 1 - scores) ** 2 - np.maximum(0, 1 + scores) ** 2)


def _fit(
    rows: Floats | Sparse, targets: Labels, weights: Floats | None, seed: int
) -> Callable[[Floats | Sparse], Floats]:
    """Fit an SVM, and return its scorer: rows x labels."""
    from sklearn.svm import LinearSVC

    if not isinstance(rows, np.ndarray):
        rows = rows.copy()
        rows.indices, rows.indptr = safely_cast_index_arrays(rows)  # liblinear takes only 32-bit indices.
    # It warns when it stops early and when most clusters are tiny. The user can do nothing about either.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        svm = LinearSVC(random_state=seed).fit(rows, targets, sample_weight=weights)
    planes, offsets = svm.coef_, svm.intercept_
    if len(planes) == 1:
        planes, offsets = np.vstack([-planes, planes]), np.append(-offsets, offsets)
    return lambda others: np.asarray(others @ planes.T + offsets)
