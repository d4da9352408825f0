"""What was learned from the folders of one account."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mailsort.arrays import Labels, Mask, Sparse, row_blocks
from mailsort.classifier.calibration import Calibrator, Predictions, calibrate, prior_calibrator
from mailsort.classifier.decision import Example, Standing
from mailsort.classifier.examples import Examples, choose_examples
from mailsort.classifier.features import FeatureExtractor, fit_extractor
from mailsort.classifier.folds import chronological_folds, fold_of, held_out_folder_folds
from mailsort.classifier.traits import traits_of
from mailsort.classifier.tuning import TUNING
from mailsort.features.counts import Counts, count_words
from mailsort.features.lexicon import Lexicon, learn_lexicon
from mailsort.features.threads import find_threads
from mailsort.progress import Progress, silently

_WEIGHTS = {Standing.FILED: TUNING.filed_weight, Standing.MOVED: TUNING.moved_weight}


@dataclass(frozen=True)
class Model:
    folders: list[str | None]
    """The folder of each class. That of NOWHERE is None."""
    lexicon: Lexicon
    extractor: FeatureExtractor
    calibrator: Calibrator
    keys: Labels
    """The content key of each example, as bytes."""

    def vectors(self, counts: Counts, chosen: Labels | None = None) -> Sparse:
        return _vectors(self.lexicon, counts, chosen)

    def predict(self, counts: Counts, traits: Labels) -> Predictions:
        """The likeliest class of each message. `counts` include the footers."""
        rows = np.arange(len(traits))
        blocks = [
            self.calibrator.predict(self.extractor.extract(self.vectors(counts, rows[block]), traits[block]))
            for block in row_blocks(len(rows))
        ]
        return Predictions(*map(np.concatenate, zip(*blocks, strict=True)))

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


def train(known: Sequence[Example], progress: Progress = silently, *, validate: bool = True) -> Model:
    """At least one of the examples must be in a folder. Unless `validate`, the calibrator keeps its prior."""
    progress("Learning your folders", 0, 0)
    known = [known[at] for at in choose_examples(known)]
    folders, lexicon, examples = vectorise(known)
    classes = len(folders)
    kept = _without_backlog(examples, np.array([example.presumed for example in known]), classes)
    examples = examples.take(kept)
    calibrator = prior_calibrator(classes)
    if validate:
        progress("Testing what was learned", 0, 0)
        calibrator = calibrate(
            list(chronological_folds(examples, classes)),
            list(held_out_folder_folds(examples, classes)),
            classes,
        )
    return Model(folders, lexicon, fit_extractor(examples, classes), calibrator, _keys(known)[kept])


def vectorise(known: Sequence[Example]) -> tuple[list[str | None], Lexicon, Examples]:
    """The folder of each class, the lexicon that the examples teach, and their rows."""
    folders = [None, *sorted({example.folder for example in known if example.folder})]
    messages, counts = count_words((example.message for example in known), keep_footers=True)
    lexicon, _ = learn_lexicon(counts, find_threads(messages))
    return folders, lexicon, _examples(known, folders, _vectors(lexicon, counts))


def _without_backlog(examples: Examples, presumed: Mask, classes: int) -> Labels:
    """The rows to learn from: not the unfiled mail that the folders alone would claim."""
    kept = ~presumed
    if presumed.any():
        candidates = fold_of(examples, np.flatnonzero(kept), np.flatnonzero(presumed), classes).candidates
        kept[presumed] = (
            prior_calibrator(classes).predict(candidates).confidences < TUNING.backlog_probability
        )
    return np.flatnonzero(kept)


def _examples(known: Sequence[Example], folders: Sequence[str | None], vectors: Sparse) -> Examples:
    numbers = {folder: number for number, folder in enumerate(folders)}
    return Examples(
        vectors,
        traits_of([example.message for example in known]),
        np.array([numbers[example.folder] for example in known], np.int32),
        np.array(
            [TUNING.presumed_weight if each.presumed else _WEIGHTS.get(each.standing, 1.0) for each in known]
        ),
    )


def _keys(known: Sequence[Example]) -> Labels:
    return np.array([example.message.key for example in known], np.bytes_)


def _vectors(lexicon: Lexicon, counts: Counts, chosen: Labels | None = None) -> Sparse:
    vectors = lexicon.vectors(counts, chosen)
    block = np.minimum(vectors.indices // max(1, lexicon.term_count), 2)
    vectors.data *= np.array([1, TUNING.subject_scale, TUNING.party_scale], np.float32)[block]
    return vectors
