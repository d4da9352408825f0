"""Validation folds: the features of mail whose folder is known, but was hidden from the feature extractor."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mailsort.arrays import Labels, cluster_sizes
from mailsort.classifier.examples import NOWHERE, Examples, spread_over
from mailsort.classifier.features import Candidates, fit_extractor

PERIODS = 6
MAX_VALIDATED = 6000
VALIDATED_SHARE = 0.6
HELD_OUT_ROUNDS = 3
MAX_HELD_OUT = 400
MAX_KEPT = 8000


class Fold(NamedTuple):
    candidates: Candidates
    truth: Labels


def chronological_folds(examples: Examples, classes: int) -> Iterator[Fold]:
    """Forward chaining: each period of the newer mail, as seen from the mail before it."""
    count = len(examples)
    first = max(1, count - min(MAX_VALIDATED, round(VALIDATED_SHARE * count)))
    for start, stop in pairwise(np.unique(np.linspace(first, count, PERIODS + 1).astype(int))):
        yield fold_of(examples, np.arange(start), np.arange(start, stop), classes)


def held_out_folder_folds(examples: Examples, classes: int) -> Iterator[Fold]:
    """The mail of some folders, as seen without those folders. It stands in for topics yet to come."""
    turns = np.argsort(np.argsort(-cluster_sizes(examples.labels, classes), kind="stable")) % HELD_OUT_ROUNDS
    filed = examples.labels != NOWHERE
    for turn in range(HELD_OUT_ROUNDS):
        hidden = (turns[examples.labels] == turn) & filed
        if hidden.any() and (filed & ~hidden).any():
            kept = spread_over(np.flatnonzero(~hidden), MAX_KEPT)
            yield fold_of(examples, kept, spread_over(np.flatnonzero(hidden), MAX_HELD_OUT), classes)


def fold_of(examples: Examples, training: Labels, validation: Labels, classes: int) -> Fold:
    extractor, new = fit_extractor(examples.take(training), classes), examples.take(validation)
    return Fold(extractor.extract(new.vectors, new.traits, new.days), new.labels)


def joined(folds: Sequence[Fold]) -> Fold:
    candidates = Candidates(*map(np.concatenate, zip(*(fold.candidates for fold in folds), strict=True)))
    return Fold(candidates, np.concatenate([fold.truth for fold in folds]))
