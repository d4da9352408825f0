"""Decides where mail belongs, by the model and the user's latest moves."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from mailsort.arrays import UNASSIGNED, Floats, Labels, dense, row_blocks
from mailsort.classifier.calibration import probabilities
from mailsort.classifier.decision import Decision, Example
from mailsort.classifier.examples import NOWHERE
from mailsort.classifier.lessons import Lessons, Precedent, to_follow, to_heed
from mailsort.classifier.model import Model
from mailsort.classifier.reasons import reasons_for
from mailsort.classifier.traits import KINDS, hash_of, traits_of
from mailsort.classifier.tuning import TUNING
from mailsort.features.corpus import Corpus
from mailsort.features.counts import Counts, count_words
from mailsort.reading.message import Message

_UNLIKE = 0.3
_FAINT = 0.1
"""Products below this are noise, as when the model knows none of a message's words."""
_SHORT_WORD = 3
_SUBJECT_LENGTH = 60


class Classifier:
    def __init__(self, model: Model, newer: Sequence[Example] = (), moved: Sequence[Example] = ()) -> None:
        """`newer` came since the training, and `moved` are the user's latest moves. Both are oldest first."""
        self.model = model.extended(newer)
        self._lessons = Lessons(moved)

    def decide(
        self, messages: Sequence[Message], precision: float, lately: Sequence[float] = ()
    ) -> list[Decision]:
        """Where new mail goes, and why. `lately` are the confidences of the decisions before these."""
        if not messages:
            return []
        counts = count_words(messages, keep_footers=True)[1]
        predictions = self.model.predict(counts, traits_of(messages))
        thresholds = self.model.calibrator.thresholds(precision, predictions, lately)
        reasons = reasons_for(self.model, messages, counts, predictions.labels)
        decisions = self._decisions(messages, counts, *predictions[:2], thresholds, reasons)
        candidates = self.model.extractor.extract(self.model.vectors(counts), traits_of(messages))
        chances = probabilities(candidates, self.model.calibrator.weights)
        for row, labels in enumerate(candidates.labels):
            pairs = sorted(zip(chances[row].tolist(), labels, strict=True), reverse=True)
            likely = [(name, chance) for chance, at in pairs if chance and (name := self.model.folders[at])]
            decisions[row] = replace(decisions[row], likely=tuple(likely[:3]))
        return decisions

    def keys_from(self, sender: str, count: int) -> list[str]:
        """The content keys of the newest examples from a sender."""
        senders = self.model.extractor.history.traits[:, KINDS.index("sender")]
        return [key.decode() for key in self.model.keys[senders == hash_of(sender)][::-1][:count].tolist()]

    def match(self, corpus: Corpus, precision: float) -> list[Decision]:
        """The same for a pile of unsorted mail, in which topics without a folder can be told apart."""
        from mailsort.classifier.surroundings import SAMPLE, Surroundings

        model, counts, rows = self.model, corpus.counts.with_footers(), np.arange(len(corpus.messages))
        labels, confidences, habitual = predictions = model.predict(counts, traits_of(corpus.messages))
        around = Surroundings(model.extractor, model.vectors(counts, rows[:SAMPLE]))
        belonging = np.concatenate(
            [around.belonging(model.vectors(counts, rows[at]), labels[at]) for at in row_blocks(len(rows))]
        )
        thresholds = model.calibrator.thresholds(precision, predictions)
        confidences[(belonging < TUNING.least_belonging) & ~habitual] = 0
        return self._decisions(corpus.messages, counts, labels, confidences, thresholds, [""] * len(rows))

    def _decisions(
        self,
        messages: Sequence[Message],
        counts: Counts,
        labels: Labels,
        confidences: Floats,
        thresholds: Floats,
        reasons: Sequence[str],
    ) -> list[Decision]:
        precedents, folders = self._precedents(messages, counts), (self.model.folders[at] for at in labels)
        learned = map(_as_learned, folders, confidences.tolist(), thresholds.tolist(), reasons)
        return [
            self._as_taught(message, precedents.get(row, []), decision) or decision
            for row, (message, decision) in enumerate(zip(messages, learned, strict=True))
        ]

    def _as_taught(self, message: Message, precedents: list[Precedent], learned: Decision) -> Decision | None:
        if lesson := self._lessons.in_thread(message):
            return Decision(lesson.folder, f"{_recalled(lesson)}, and this is the same thread.")
        lesson = to_follow(precedents)
        if lesson and (lesson.folder is None or lesson.folder != learned.folder):
            return Decision(lesson.folder, f"{_recalled(lesson)}, and this is like it, from the same sender.")
        if learned.folder and (lesson := to_heed(precedents, learned.folder)):
            reason = f"It would fit {learned.folder}. But {_recalled(lesson, 'you')}, from the same sender."
            return Decision(None, reason, learned.confidence)
        return None

    def _precedents(self, messages: Sequence[Message], counts: Counts) -> dict[int, list[Precedent]]:
        """By row: the lessons about the sender of that message that have not lapsed."""
        related = {
            row: found for row, each in enumerate(messages) if (found := self._lessons.from_sender(each))
        }
        if not related:
            return {}
        taught = {lesson.message.key: lesson.message for lessons in related.values() for lesson in lessons}
        columns = {key: column for column, key in enumerate(taught)}
        model, taught_counts = self.model, count_words(taught.values(), keep_footers=True)[1]
        vectors = model.vectors(counts, np.array(list(related)))
        products = dense(vectors @ model.vectors(taught_counts).T)
        labels, similarity, _ = model.extractor.neighbours(vectors)
        traits = traits_of([messages[row] for row in related])
        pasts = model.extractor.history.latest(traits, KINDS.index("sender"))
        numbers = {folder: number for number, folder in enumerate(model.folders)}
        taught_words = [_long_words(taught_counts, column) for column in range(len(taught))]
        found_for: dict[int, list[Precedent]] = {row: [] for row in related}
        for at, (row, lessons) in enumerate(related.items()):
            words, latest = _long_words(counts, row), pasts[at, : TUNING.outvoted].tolist()
            for lesson in lessons:
                label, column = numbers.get(lesson.folder, UNASSIGNED), columns[lesson.message.key]
                if label == UNASSIGNED or label in latest or UNASSIGNED in latest:
                    others = taught_words[column]
                    cosine = len(words & others) / max(1, len(words) * len(others)) ** 0.5
                    rival = similarity[at].max(
                        initial=0, where=(labels[at] != label) & (labels[at] != NOWHERE)
                    )
                    nearness = (products[at, column] + _FAINT) / (rival + _FAINT)
                    unopposed = set(pasts[at].tolist()) <= {label, NOWHERE, UNASSIGNED}
                    found_for[row].append(Precedent(lesson, cosine, nearness, unopposed))
        return found_for


def _long_words(counts: Counts, row: int) -> set[str]:
    columns = counts.text.indices[slice(*counts.text.indptr[row : row + 2])]
    return {word for column in columns.tolist() if len(word := counts.words[column]) > _SHORT_WORD}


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
