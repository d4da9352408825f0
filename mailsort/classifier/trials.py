"""Cases whose answer is known, but was hidden from the witnesses."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mailsort.arrays import Labels, cluster_sizes
from mailsort.classifier.evidence import Case, call_witnesses
from mailsort.classifier.examples import NOWHERE, Examples, spread_over

PERIODS = 6
MAX_TRIED = 6000
TRIED_SHARE = 0.6
STRANGER_ROUNDS = 3
MAX_STRANGERS = 400
MAX_HOSTS = 8000


class Trial(NamedTuple):
    case: Case
    truth: Labels


def trials_in_time(examples: Examples, classes: int) -> Iterator[Trial]:
    """Each period of the newer mail, judged by the mail before it."""
    count = len(examples)
    first = max(1, count - min(MAX_TRIED, round(TRIED_SHARE * count)))
    for start, stop in pairwise(np.unique(np.linspace(first, count, PERIODS + 1).astype(int))):
        yield trial(examples, np.arange(start), np.arange(start, stop), classes)


def trials_of_strangers(examples: Examples, classes: int) -> Iterator[Trial]:
    """The mail of some folders, judged as if they did not exist. It stands in for topics yet to come."""
    turns = np.argsort(np.argsort(-cluster_sizes(examples.labels, classes), kind="stable")) % STRANGER_ROUNDS
    filed = examples.labels != NOWHERE
    for turn in range(STRANGER_ROUNDS):
        hidden = (turns[examples.labels] == turn) & filed
        if hidden.any() and (filed & ~hidden).any():
            hosts = spread_over(np.flatnonzero(~hidden), MAX_HOSTS)
            yield trial(examples, hosts, spread_over(np.flatnonzero(hidden), MAX_STRANGERS), classes)


def trial(examples: Examples, known: Labels, tried: Labels, classes: int) -> Trial:
    witnesses, new = call_witnesses(examples.take(known), classes), examples.take(tried)
    return Trial(witnesses.hear(new.vectors, new.traits), new.labels)
