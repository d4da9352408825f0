"""What was learned from the folders of one account."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mailsort.arrays import Labels, Mask, Sparse
from mailsort.classifier.calibration import Judge, Verdicts, calibrate, untried_judge
from mailsort.classifier.decision import Example, Standing
from mailsort.classifier.evidence import Witnesses, call_witnesses
from mailsort.classifier.examples import Examples, choose_examples
from mailsort.classifier.traits import hash_of, traits_of
from mailsort.classifier.trials import trial, trials_in_time, trials_of_strangers
from mailsort.features.counts import Counts, count_words
from mailsort.features.lexicon import Lexicon, learn_lexicon
from mailsort.features.threads import find_threads
from mailsort.progress import Progress, silently

WEIGHTS = {Standing.FILED: 0.7, Standing.MOVED: 1.5}
PRESUMED_WEIGHT = 0.3
SUBJECT_STRESS = 2.5
PARTY_STRESS = 1.2
"""Subjects and addresses say more about where people file a message than about its topic."""
_LIKELY = 0.25
"""Unfiled mail with this chance of fitting a folder may be its backlog, and so is no example."""


@dataclass(frozen=True)
class Model:
    folders: list[str | None]
    """The folder of each class. That of NOWHERE is None."""
    lexicon: Lexicon
    witnesses: Witnesses
    judge: Judge
    keys: Labels
    """A hash of each example's content key."""

    def vectors(self, counts: Counts, chosen: Labels | None = None) -> Sparse:
        return _vectors(self.lexicon, counts, chosen)

    def verdicts(self, vectors: Sparse, traits: Labels) -> Verdicts:
        return self.judge.verdicts(self.witnesses.hear(vectors, traits))

    def extended(self, newer: Sequence[Example]) -> "Model":
        """Takes in examples at once, oldest first. One that it knew in another folder changes sides."""
        newer = [example for example in newer if example.folder in self.folders and not example.presumed]
        if not newer:
            return self
        counts = count_words((example.message for example in newer), keep_footers=True)[1]
        examples, keys = _examples(newer, self.folders, self.vectors(counts)), _keys(newer)
        _, then, now = np.intersect1d(self.keys, keys, return_indices=True)
        return replace(
            self, witnesses=self.witnesses.extended(examples, then, now), keys=np.append(self.keys, keys)
        )


def train(known: Sequence[Example], progress: Progress = silently, *, tried: bool = True) -> Model:
    """At least one of the examples must be in a folder. Unless `tried`, the judge keeps its prior."""
    progress("Learning your folders", 0, 0)
    known = [known[at] for at in choose_examples(known)]
    folders = [None, *sorted({example.folder for example in known if example.folder})]
    messages, counts = count_words((example.message for example in known), keep_footers=True)
    lexicon, _ = learn_lexicon(counts, find_threads(messages))
    examples, classes = _examples(known, folders, _vectors(lexicon, counts)), len(folders)
    kept = _without_backlog(examples, np.array([example.presumed for example in known]), classes)
    examples = examples.take(kept)
    judge = untried_judge(classes)
    if tried:
        progress("Testing what was learned", 0, 0)
        judge = calibrate(
            list(trials_in_time(examples, classes)), list(trials_of_strangers(examples, classes)), classes
        )
    return Model(folders, lexicon, call_witnesses(examples, classes), judge, _keys(known)[kept])


def _without_backlog(examples: Examples, presumed: Mask, classes: int) -> Labels:
    """The rows to learn from: not the unfiled mail that the folders alone would claim."""
    kept = ~presumed
    if presumed.any():
        case = trial(examples, np.flatnonzero(kept), np.flatnonzero(presumed), classes).case
        kept[presumed] = untried_judge(classes).verdicts(case).confidences < _LIKELY
    return np.flatnonzero(kept)


def _examples(known: Sequence[Example], folders: Sequence[str | None], vectors: Sparse) -> Examples:
    numbers = {folder: number for number, folder in enumerate(folders)}
    return Examples(
        vectors,
        traits_of([example.message for example in known]),
        np.array([numbers[example.folder] for example in known], np.int32),
        np.array([PRESUMED_WEIGHT if each.presumed else WEIGHTS.get(each.standing, 1.0) for each in known]),
    )


def _keys(known: Sequence[Example]) -> Labels:
    return np.array([hash_of(example.message.key) for example in known], np.int64)


def _vectors(lexicon: Lexicon, counts: Counts, chosen: Labels | None = None) -> Sparse:
    vectors = lexicon.vectors(counts, chosen)
    block = np.minimum(vectors.indices // max(1, lexicon.term_count), 2)
    vectors.data *= np.array([1, SUBJECT_STRESS, PARTY_STRESS], np.float32)[block]
    return vectors
