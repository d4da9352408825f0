"""Decides where new mail belongs, by the model and the user's latest moves."""

from collections.abc import Sequence

import numpy as np

from mailsort.arrays import UNASSIGNED, Labels, Sparse, dense
from mailsort.classifier.calibration import concatenated
from mailsort.classifier.decision import Decision, Example
from mailsort.classifier.examples import NOWHERE
from mailsort.classifier.lessons import OUTVOTED, Lessons, Precedent, to_follow, to_heed
from mailsort.classifier.model import Model
from mailsort.classifier.reasons import reasons_for
from mailsort.classifier.traits import KINDS, traits_of
from mailsort.features.counts import count_words
from mailsort.reading.message import Message

_BLOCK = 500
_UNLIKE = 0.3
_FAINT = 0.1
"""Products below this are noise, as when the model knows none of a message's words."""
_SUBJECT_LENGTH = 60


class Classifier:
    def __init__(self, model: Model, newer: Sequence[Example] = (), moved: Sequence[Example] = ()) -> None:
        """`newer` came since the training, and `moved` are the user's latest moves. Both are oldest first."""
        self.model = model.extended(newer)
        self._lessons = Lessons(moved)

    def decide(
        self, messages: Sequence[Message], precision: float, lately: Sequence[float] = ()
    ) -> list[Decision]:
        """`lately` are the confidences of the decisions before these."""
        if not messages:
            return []
        blocks, reasons, precedents = [], [], []
        for start in range(0, len(messages), _BLOCK):
            block = messages[start : start + _BLOCK]
            counts = count_words(block, keep_footers=True)[1]
            vectors, traits = self.model.vectors(counts), traits_of(block)
            blocks.append(self.model.verdicts(vectors, traits))
            reasons += reasons_for(self.model, block, counts, vectors, traits, blocks[-1].labels)
            precedents += self._precedents(block, vectors, traits)
        verdicts = concatenated(blocks)
        thresholds = self.model.judge.thresholds(precision, verdicts, lately)
        decisions = []
        for row, message in enumerate(messages):
            folder = self.model.folders[verdicts.labels[row]]
            learned = _as_learned(folder, float(verdicts.confidences[row]), thresholds[row], reasons[row])
            decisions.append(self._as_taught(message, precedents[row], learned) or learned)
        return decisions

    def _as_taught(self, message: Message, precedents: list[Precedent], learned: Decision) -> Decision | None:
        if lesson := self._lessons.in_thread(message):
            return Decision(lesson.folder, f"{_recalled(lesson)}, and this is the same thread.")
        lesson = to_follow(message, precedents)
        if lesson and (lesson.folder is None or lesson.folder != learned.folder):
            return Decision(lesson.folder, f"{_recalled(lesson)}, and this is like it, from the same sender.")
        if learned.folder and (lesson := to_heed(precedents, learned.folder)):
            reason = f"It would fit {learned.folder}. But {_recalled(lesson, 'you')}, from the same sender."
            return Decision(None, reason, learned.confidence)
        return None

    def _precedents(
        self, messages: Sequence[Message], vectors: Sparse, traits: Labels
    ) -> list[list[Precedent]]:
        related = [self._lessons.from_sender(message) for message in messages]
        taught = {lesson.message.key: lesson.message for lessons in related for lesson in lessons}
        if not taught:
            return [[] for _ in messages]
        columns = {key: column for column, key in enumerate(taught)}
        products = dense(vectors @ self.model.vectors(count_words(taught.values(), keep_footers=True)[1]).T)
        labels, likeness, _ = self.model.witnesses.neighbours(vectors)
        pasts = self.model.witnesses.history.latest(traits, KINDS.index("sender"))
        numbers = {folder: number for number, folder in enumerate(self.model.folders)}

        def precedent(row: int, lesson: Example) -> Precedent:
            label = numbers.get(lesson.folder, UNASSIGNED)
            rival = likeness[row].max(initial=0, where=(labels[row] != label) & (labels[row] != NOWHERE))
            unopposed = np.isin(pasts[row], (label, NOWHERE, UNASSIGNED)).all()
            nearness = (products[row, columns[lesson.message.key]] + _FAINT) / (rival + _FAINT)
            return Precedent(lesson, nearness, bool(unopposed))

        def stands(row: int, lesson: Example) -> bool:
            latest = pasts[row, :OUTVOTED]
            return lesson.folder not in numbers or numbers[lesson.folder] in latest or UNASSIGNED in latest

        return [
            [precedent(row, lesson) for lesson in lessons if stands(row, lesson)]
            for row, lessons in enumerate(related)
        ]


def _as_learned(folder: str | None, confidence: float, threshold: float, evidence: str) -> Decision:
    if folder is None or confidence < _UNLIKE:
        return Decision(None, "It is not much like the mail in any folder.", confidence)
    if confidence < threshold:
        odds = f"{int(100 * confidence)}% likely, and filing needs {int(np.ceil(100 * threshold))}%"
        return Decision(None, f"It might belong in {folder}, but that is only {odds}.", confidence)
    return Decision(folder, evidence or "It is like the mail there.", confidence)


def _recalled(lesson: Example, you: str = "You") -> str:
    subject = f'"{lesson.message.subject[:_SUBJECT_LENGTH]}"'
    if lesson.folder:
        return f"{you} moved {subject} to {lesson.folder}"
    return f"{you} took {subject} out of {lesson.former}" if lesson.former else f"{you} set {subject} aside"
