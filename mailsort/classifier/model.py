"""What was learned from the folders of one account."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mailsort.arrays import Floats, Labels, Mask, Sparse, row_blocks
from mailsort.classifier.calibration import PRIOR, Ranking, calibrate, rank
from mailsort.classifier.decision import Example, Standing
from mailsort.classifier.examples import Examples, choose_examples, in_date_order
from mailsort.classifier.features import FeatureExtractor, fit_extractor
from mailsort.classifier.folds import Fold, chronological_folds, joined
from mailsort.classifier.neighbours import heaviest
from mailsort.classifier.piles import pile_confidences, pile_features
from mailsort.classifier.prior import PILE_WEIGHTS
from mailsort.classifier.reliability import TrackRecord, empty_record, track_record
from mailsort.classifier.themes import themed_classes
from mailsort.classifier.traits import SENDER, days_of, traits_of
from mailsort.classifier.tuning import TUNING
from mailsort.features.counts import Counts, count_words
from mailsort.features.lexicon import Lexicon, learn_lexicon
from mailsort.features.threads import find_threads
from mailsort.progress import Progress, silently
from mailsort.reading.message import Message

_FEW = 5000
"""With more examples, rare words would fill the memory and add little."""
_WEIGHTS = {Standing.FILED: TUNING.filed_weight, Standing.MOVED: TUNING.moved_weight}


@dataclass(frozen=True)
class Model:
    folders: list[str | None]
    """The folder of each class. That of NOWHERE is None."""
    themed: Mask
    """For each class, whether it may attract mail."""
    lexicon: Lexicon
    extractor: FeatureExtractor
    weights: Floats
    """One for each of FEATURES."""
    record: TrackRecord
    keys: Labels
    """The content key of each example, as bytes."""

    @property
    def unthemed(self) -> list[str]:
        return [name for name, themed in zip(self.folders, self.themed, strict=True) if name and not themed]

    def vectors(self, counts: Counts) -> Sparse:
        return _vectors(self.lexicon, counts)

    def rank(self, vectors: Sparse, messages: Sequence[Message]) -> Ranking:
        """The likeliest classes of each message."""
        traits, days = traits_of(messages), days_of(messages)
        found = (self.extractor.extract(vectors[at], traits[at], days[at]) for at in row_blocks(len(days)))
        return Ranking(*map(np.concatenate, zip(*(rank(each, self.weights) for each in found), strict=True)))

    def extended(self, newer: Sequence[Example]) -> "Model":
        """Takes in examples at once, oldest first. One that it knew in another folder changes sides."""
        newer = [example for example in newer if example.folder in self.folders and not example.presumed]
        if not newer:
            return self
        counts = count_words((example.message for example in newer), keep_footers=True)[1]
        examples, keys = _examples(newer, self.folders, self.vectors(counts)), _keys(newer)
        _, then, now = np.intersect1d(self.keys, keys, return_indices=True)
        return replace(
            self, extractor=self.extractor.extended(examples, then, now), keys=np.append(self.keys, keys)
        )


class TrainingSet(NamedTuple):
    folders: list[str | None]
    themed: Mask
    lexicon: Lexicon
    examples: Examples
    keys: Labels

    def take(self, rows: Labels) -> "TrainingSet":
        return self._replace(examples=self.examples.take(rows), keys=self.keys[rows])

    def model(self, weights: Floats, record: TrackRecord) -> Model:
        extractor = fit_extractor(self.examples, len(self.folders))
        return Model(self.folders, self.themed, self.lexicon, extractor, weights, record, self.keys)


def train(known: Sequence[Example], progress: Progress = silently) -> Model:
    """A model for new mail, calibrated on the newest of `known`. At least one of them must be in a folder."""
    progress("Learning your folders", 0, 0)
    known = [known[at] for at in choose_examples(known)]
    data = _without_backlog(vectorise(known), np.array([example.presumed for example in known]))
    progress("Testing what was learned", 0, 0)
    examples, classes = data.examples, len(data.folders)
    folds = list(chronological_folds(examples, classes))
    weights = calibrate(folds)
    return data.model(weights, record_of(folds, weights, examples.traits[:, SENDER], classes))


def train_for_pile(known: Sequence[Example], progress: Progress = silently) -> tuple[Model | None, list[str]]:
    """A model of the folders with a theme, if there are any, and the names of the others.

    `known` includes a sample of the pile. The weights are the prior's, since how new mail fares in
    validation says little about old mail.
    """
    progress("Learning your folders", 0, 0)
    data = vectorise([known[at] for at in in_date_order(known)], rare_words=False)
    unthemed = [name for name, themed in zip(data.folders, data.themed, strict=True) if name and not themed]
    rows = np.flatnonzero(data.themed[data.examples.labels])
    return data.take(rows).model(PRIOR, empty_record(len(data.folders))) if len(rows) else None, unthemed


def vectorise(known: Sequence[Example], *, rare_words: bool = True) -> TrainingSet:
    """`known` is in date order. `rare_words` keeps those of one thread, which new mail may yet repeat."""
    folders = [None, *sorted({example.folder for example in known if example.folder})]
    messages, counts = count_words((example.message for example in known), keep_footers=True)
    threads = find_threads(messages)
    lexicon, _ = learn_lexicon(counts, threads, 1 if rare_words and len(known) <= _FEW else 2)
    examples = _examples(known, folders, _vectors(lexicon, counts))
    return TrainingSet(
        folders, themed_classes(examples, threads, len(folders)), lexicon, examples, _keys(known)
    )


def record_of(folds: Sequence[Fold], weights: Floats, senders: Labels, classes: int) -> TrackRecord:
    """`senders` are those of all the examples, of which the chronological `folds` are the last."""
    if not folds:
        return empty_record(classes)
    candidates, truth = joined(folds)
    return track_record(rank(candidates, weights), truth, senders[-len(truth) :], classes)


def _without_backlog(data: TrainingSet, presumed: Mask) -> TrainingSet:
    """Leaves out the unfiled mail that a proposal might put in a folder."""
    if not presumed.any():
        return data
    kept, rows = ~presumed, np.flatnonzero(presumed)[np.argsort(data.keys[presumed])]
    extractor = fit_extractor(data.examples.take(np.flatnonzero(kept)), len(data.folders))
    pile = data.examples.take(rows)
    ranking = rank(extractor.extract(pile.vectors, pile.traits, pile.days), PRIOR)
    features = pile_features(extractor, heaviest(pile.vectors), pile.days, ranking)
    chances = pile_confidences(ranking, features, PILE_WEIGHTS) * data.themed[ranking.best]
    kept[rows] = chances < TUNING.backlog_probability
    return data.take(np.flatnonzero(kept))


def _examples(known: Sequence[Example], folders: Sequence[str | None], vectors: Sparse) -> Examples:
    numbers = {folder: number for number, folder in enumerate(folders)}
    messages = [example.message for example in known]
    labels = np.array([numbers[example.folder] for example in known], np.int32)
    weights = [
        TUNING.presumed_weight if each.presumed else _WEIGHTS.get(each.standing, 1.0) for each in known
    ]
    return Examples(vectors, traits_of(messages), days_of(messages), labels, np.array(weights))


def _keys(known: Sequence[Example]) -> Labels:
    return np.array([example.message.key for example in known], np.bytes_)


def _vectors(lexicon: Lexicon, counts: Counts) -> Sparse:
    vectors = lexicon.vectors(counts)
    block = np.minimum(vectors.indices // max(1, lexicon.term_count), 2)
    vectors.data *= np.array([1, TUNING.subject_scale, TUNING.party_scale], np.float32)[block]
    return vectors
