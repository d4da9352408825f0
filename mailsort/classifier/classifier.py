"""Decides where mail belongs, by the model and the user's latest moves."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from mailsort.arrays import UNASSIGNED, Floats, Labels, Sparse, dense
from mailsort.classifier import thresholds
from mailsort.classifier.calibration import Ranking, logistic
from mailsort.classifier.decision import Decision, Example, Prediction
from mailsort.classifier.examples import NOWHERE
from mailsort.classifier.lessons import Lessons, Precedent, to_follow, to_heed
from mailsort.classifier.model import Model
from mailsort.classifier.neighbours import heaviest
from mailsort.classifier.piles import by_thread, pile_confidences, pile_features
from mailsort.classifier.prior import ARRIVAL_WEIGHTS, PILE_WEIGHTS
from mailsort.classifier.reasons import reasons_for
from mailsort.classifier.traits import SENDER, days_of, hash_of, traits_of
from mailsort.classifier.tuning import TUNING
from mailsort.features.corpus import Corpus
from mailsort.features.counts import Counts, count_words
from mailsort.reading.message import Message

OFFERED = 3
_UNLIKE = 0.3
_FAINT = 0.1
"""Products below this are noise, as when the model knows none of a message's words."""
_SHORT_WORD = 3
_SUBJECT_LENGTH = 60


class Classifier:
    def __init__(self, model: Model, newer: Sequence[Example] = (), moved: Sequence[Example] = ()) -> None:
        """`newer` came since the training, and `moved` are the user's latest moves. Both are oldest first."""
        self.model = model.extended(newer)
        self._lessons = Lessons(moved, model.unthemed)

    def decide(
        self, messages: Sequence[Message], precision: float, lately: Sequence[Prediction] = ()
    ) -> list[Decision]:
        """Where new mail goes, and why. `lately` tells of the mail before it, oldest first."""
        if not messages:
            return []
        model, counts = self.model, count_words(messages, keep_footers=True)[1]
        vectors = model.vectors(counts)
        ranking = model.rank(vectors, messages)
        record = model.record.continued(lately, model.folders)
        features = record.features(ranking, traits_of(messages)[:, SENDER])
        confidences = logistic(features, ARRIVAL_WEIGHTS) * model.themed[ranking.best]
        needed = thresholds.by_folder(precision, lately, model.folders)[ranking.best]
        needed = thresholds.with_caution(needed, ranking, record, model.extractor.sizes[0])
        reasons = reasons_for(model, messages, counts, vectors, ranking.best)
        precedents = self._precedents(messages, counts, vectors)
        decisions = []
        for row, (message, label) in enumerate(zip(messages, ranking.best.tolist(), strict=True)):
            folder = model.folders[label]
            favoured = folder if ranking.chance[row] >= _UNLIKE else None
            if favoured and not model.themed[label]:
                learned = Decision(None, f"It is most like the mail in {folder}, which has no one theme.", 0)
            else:
                learned = _as_learned(folder, float(confidences[row]), needed[row], reasons[row])
            decision = self._as_taught(message, precedents.get(row, []), learned, favoured) or learned
            decisions.append(replace(decision, likely=self._likely(ranking, row)))
        return decisions

    def match(self, corpus: Corpus) -> tuple[Labels, Floats]:
        """For a pile of unsorted mail: the likeliest class of each message's thread, and its probability."""
        model, messages, counts = self.model, corpus.messages, corpus.counts.with_footers()
        vectors = model.vectors(counts)
        ranking = model.rank(vectors, messages)
        labels = ranking.best.copy()
        features = pile_features(model.extractor, heaviest(vectors), days_of(messages), ranking)
        confidences = pile_confidences(ranking, features, PILE_WEIGHTS)
        precedents = self._precedents(messages, counts, vectors)
        for row, message in enumerate(messages if self._lessons else ()):
            learned = Decision(model.folders[labels[row]], "")
            favoured = learned.folder if confidences[row] >= _UNLIKE else None
            if taught := self._as_taught(message, precedents.get(row, []), learned, favoured):
                followed = taught.folder is not None and taught.folder in model.folders
                labels[row] = model.folders.index(taught.folder) if followed else labels[row]
                confidences[row] = followed
        return by_thread(labels, confidences, corpus.threads)

    def homes(self, messages: Sequence[Message]) -> Labels:
        """The class with most of the recent mail of each one's sender, or UNASSIGNED."""
        senders = {message.sender: message for message in messages}
        pasts = self.model.extractor.history.latest(traits_of(list(senders.values())), SENDER)
        votes = ((pasts[:, None] == pasts[:, :, None]) & (pasts[:, None] != UNASSIGNED)).sum(axis=2)
        home = dict(zip(senders, pasts[np.arange(len(pasts)), votes.argmax(axis=1)].tolist(), strict=True))
        return np.array([home[message.sender] for message in messages], np.int32)

    def keys_from(self, sender: str, count: int) -> list[str]:
        """The content keys of the newest examples from a sender."""
        rows = np.flatnonzero(self.model.extractor.history.traits[:, SENDER] == hash_of(sender))
        return [key.decode() for key in self.model.keys[rows[::-1][:count]].tolist()]

    def _likely(self, ranking: Ranking, row: int) -> tuple[tuple[str, float], ...]:
        pairs = zip(ranking.labels[row].tolist(), ranking.probabilities[row].tolist(), strict=True)
        folders, themed = self.model.folders, self.model.themed
        return tuple((name, p) for at, p in pairs if p and themed[at] and (name := folders[at]))[:OFFERED]

    def _as_taught(
        self, message: Message, precedents: list[Precedent], learned: Decision, favoured: str | None
    ) -> Decision | None:
        if lesson := self._lessons.in_thread(message):
            return Decision(lesson.folder, f"{_recalled(lesson)}, and this is the same thread.")
        lesson = to_follow(precedents, favoured)
        if lesson and (lesson.folder is None or lesson.folder != learned.folder):
            return Decision(lesson.folder, f"{_recalled(lesson)}, and this is like it, from the same sender.")
        if learned.folder and (lesson := to_heed(precedents, learned.folder)):
            reason = f"It would fit {learned.folder}. But {_recalled(lesson, 'you')}, from the same sender."
            return Decision(None, reason, learned.confidence)
        return None

    def _precedents(
        self, messages: Sequence[Message], counts: Counts, vectors: Sparse
    ) -> dict[int, list[Precedent]]:
        """By row: the lessons about the sender of that message that have not lapsed."""
        related = {
            row: found for row, each in enumerate(messages) if (found := self._lessons.from_sender(each))
        }
        if not related:
            return {}
        taught = {lesson.message.key: lesson.message for lessons in related.values() for lesson in lessons}
        columns = {key: column for column, key in enumerate(taught)}
        model, taught_counts = self.model, count_words(taught.values(), keep_footers=True)[1]
        vectors = vectors[list(related)]
        products = dense(vectors @ model.vectors(taught_counts).T)
        labels, similarity, _ = model.extractor.neighbours(vectors)
        traits = traits_of([messages[row] for row in related])
        pasts = model.extractor.history.latest(traits, SENDER)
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
        needed = f"{int(np.ceil(100 * threshold))}%" if threshold <= 0.99 else "more"
        odds = f"{int(100 * confidence)}% likely, and filing needs {needed}"
        return Decision(None, f"It might belong in {folder}, but that is only {odds}.", confidence)
    return Decision(folder, evidence or "It is like the mail there.", confidence)


def _recalled(lesson: Example, you: str = "You") -> str:
    subject = f'"{lesson.message.subject[:_SUBJECT_LENGTH]}"'
    if lesson.folder:
        return f"{you} moved {subject} to {lesson.folder}"
    return f"{you} took {subject} out of {lesson.former}" if lesson.former else f"{you} set {subject} aside"
