"""The situations that `fit_prior.py` fits on, made from labelled mail in date order."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels, Mask, Sparse
from mailsort.classifier.calibration import PRIOR
from mailsort.classifier.decision import Example
from mailsort.classifier.features import Candidates, FeatureExtractor
from mailsort.classifier.folds import Fold, chronological_folds
from mailsort.classifier.model import Model, train_for_pile, vectorise
from mailsort.classifier.neighbours import heaviest
from mailsort.classifier.piles import SAMPLE
from mailsort.classifier.reliability import empty_record
from mailsort.classifier.replay import BATCHES
from mailsort.classifier.traits import SENDER, days_of, traits_of
from mailsort.features.corpus import build_corpus
from mailsort.features.counts import count_words

DRAWER = "(junk drawer)"


class Batch(NamedTuple):
    """New mail, and the validation folds of a model that was trained on the mail before it."""

    folders: list[str | None]
    themed: Mask
    folds: list[Fold]
    known_senders: Labels
    new: Fold
    new_senders: Labels


class Pile(NamedTuple):
    """Unsorted mail beside some folders."""

    extractor: FeatureExtractor
    terms: Sparse
    days: Floats
    threads: Labels
    candidates: Candidates
    truth: Labels
    belonging: int
    """How much of it has a folder."""


def batch_of(known: Sequence[Example], new: Sequence[Example]) -> Batch:
    data = vectorise(known)
    examples, classes, messages = data.examples, len(data.folders), [each.message for each in new]
    model, traits = data.model(PRIOR, empty_record(classes)), traits_of(messages)
    vectors = model.vectors(count_words(messages, keep_footers=True)[1])
    fold = Fold(model.extractor.extract(vectors, traits, days_of(messages)), _truth(model, new))
    folds = list(chronological_folds(examples, classes))
    return Batch(data.folders, data.themed, folds, examples.traits[:, SENDER], fold, traits[:, SENDER])


def batches(mail: Sequence[Example]) -> Iterator[Batch]:
    """The newer half arrives in parts, each of which the owner has filed before the next."""
    for rows in np.array_split(np.arange(len(mail) // 2, len(mail)), BATCHES):
        yield batch_of(mail[: rows[0]], mail[rows[0] : rows[-1] + 1])


class Habit(NamedTuple):
    folders: slice
    """Which of the owner's folders exist, by size."""
    files: Callable[[float, float], bool]
    """Whether a message is filed, given its place in its topic's life and a random number, both 0 to 1."""
    unsorted: float = 1
    """The share of the other mail that has been kept."""


_ODD, _EVEN, _ALL = slice(1, None, 2), slice(0, None, 2), slice(None)
HABITS = {
    "stopped filing": Habit(_ODD, lambda age, _: age < 0.5),
    "stopped filing, other folders": Habit(_EVEN, lambda age, _: age < 0.5),
    "stopped filing, small inbox": Habit(_EVEN, lambda age, _: age < 0.5, 0.15),
    "started filing": Habit(_EVEN, lambda age, _: age >= 0.5),
    "files a tenth": Habit(_ODD, lambda _, luck: luck < 0.1),
    "files some": Habit(_ODD, lambda _, luck: luck < 0.4),
    "files most, in every folder": Habit(_ALL, lambda _, luck: luck < 0.7),
    "files nearly all": Habit(_ODD, lambda _, luck: luck < 0.95),
    "one folder": Habit(slice(1, 2), lambda _, luck: luck < 0.5, 0.5),
    "two folders, stopped filing": Habit(slice(2, 4), lambda age, _: age < 0.5, 0.5),
    "three folders, tiny inbox": Habit(slice(0, 3), lambda _, luck: luck < 0.3, 0.05),
}


def pile_of(mail: Sequence[Example], habit: Habit) -> Pile | None:
    """What an owner with that habit, and a junk drawer, leaves unsorted. None if no folder has a theme."""
    chance, sizes, seen = random.Random(0), Counter(each.folder for each in mail), Counter[str | None]()
    existing = [name for name, _ in sizes.most_common() if name][habit.folders]
    known, left = [], []
    for each in mail:
        if each.folder in existing and habit.files(seen[each.folder] / sizes[each.folder], chance.random()):
            known.append(each)
        elif chance.random() < 1 / 16:
            known.append(Example(each.message, DRAWER))
        elif chance.random() < habit.unsorted:
            left.append(each)
        seen[each.folder] += 1
    left.sort(key=lambda each: each.message.key)
    model, _ = train_for_pile(known + [Example(each.message, None) for each in left[:SAMPLE]])
    if not model:
        return None
    corpus = build_corpus(each.message for each in left)
    vectors, days = model.vectors(corpus.counts.with_footers()), days_of(corpus.messages)
    candidates = model.extractor.extract(vectors, traits_of(corpus.messages), days)
    belonging = sum(each.folder in existing for each in left)
    truth = _truth(model, left)
    return Pile(model.extractor, heaviest(vectors), days, corpus.threads, candidates, truth, belonging)


def _truth(model: Model, mail: Sequence[Example]) -> Labels:
    numbers = {name: number for number, name in enumerate(model.folders) if name}
    return np.array([numbers.get(each.folder or "", UNASSIGNED) for each in mail])
