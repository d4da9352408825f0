"""Validation folds: the features of mail whose folder is known, but was hidden from the feature extractor."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mailsort.arrays import Labels
from mailsort.classifier.examples import Examples
from mailsort.classifier.features import Candidates, fit_extractor

PERIODS = 6
MAX_VALIDATED = 3000
MAX_FITTED = 30_000
"""The examples that all folds together may train on. A large mailbox gets fewer periods."""
VALIDATED_SHARE = 0.6


class Fold(NamedTuple):
    candidates: Candidates
    truth: Labels


def chronological_folds(examples: Examples, classes: int) -> Iterator[Fold]:
    """Forward chaining: each period of the newer mail, as seen from the mail before it."""
    count = len(examples)
    first = max(1, count - min(MAX_VALIDATED, round(VALIDATED_SHARE * count)))
    periods = np.clip(MAX_FITTED // count, 2, PERIODS)
    for start, stop in pairwise(np.unique(np.linspace(first, count, periods + 1).astype(int))):
        extractor = fit_extractor(examples.take(np.arange(start)), classes)
        new = examples.take(np.arange(start, stop))
        yield Fold(extractor.extract(new.vectors, new.traits, new.days), new.labels)


def joined(folds: Sequence[Fold]) -> Fold:
    candidates = Candidates(*map(np.concatenate, zip(*(fold.candidates for fold in folds), strict=True)))
    return Fold(candidates, np.concatenate([fold.truth for fold in folds]))
