"""What was learned from the folders of one account."""

from collections.abc import Sequence
from dataclasses import dataclass

import msgspec
import numpy as np

from mailsort.arrays import Floats, Labels
from mailsort.features.counts import Counts, count_words
from mailsort.features.lexicon import Lexicon, learn_lexicon
from mailsort.features.threads import find_threads
from mailsort.filing.calibration import Judge, calibrate
from mailsort.filing.evidence import Witnesses, call_witnesses
from mailsort.filing.examples import Examples, choose_examples
from mailsort.filing.traits import traits_of
from mailsort.filing.trials import trials_in_time, trials_of_strangers
from mailsort.reading.message import Message


class Example(msgspec.Struct, frozen=True, gc=False):
    message: Message
    folder: str


@dataclass(frozen=True)
class Model:
    folders: list[str]
    lexicon: Lexicon
    witnesses: Witnesses
    judge: Judge

    def guess(self, messages: Sequence[Message], counts: Counts) -> tuple[Labels, Floats]:
        case = self.witnesses.hear(self.lexicon.vectors(counts), traits_of(messages))
        best, confidences = self.judge.verdicts(case)
        return case.candidates[np.arange(len(best)), best], confidences


def train(folders: Sequence[str], known: Sequence[Example]) -> Model:
    labels = [folders.index(example.folder) for example in known]
    chosen = choose_examples([example.message for example in known], labels)
    messages, counts = count_words((known[at].message for at in chosen), keep_footers=True)
    lexicon, _ = learn_lexicon(counts, find_threads(messages))
    examples = Examples(
        lexicon.vectors(counts), traits_of(messages), np.array(labels)[chosen], np.ones(len(chosen))
    )
    classes = len(folders)
    judge = calibrate(list(trials_in_time(examples, classes)), list(trials_of_strangers(examples, classes)))
    return Model(list(folders), lexicon, call_witnesses(examples, classes), judge)
