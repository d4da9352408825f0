"""What a group of messages is about, in the terms in which a person would check it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from mailsort.arrays import Floats, Labels
from mailsort.features.corpus import Corpus
from mailsort.features.languages import LANGUAGES
from mailsort.features.subjects import topic_of
from mailsort.naming.names import offer_names
from mailsort.naming.origins import Origins
from mailsort.naming.owner import find_owner
from mailsort.naming.phrases import NO_NAMES, find_phrases
from mailsort.naming.terms import Term, Terms
from mailsort.naming.unspaced import is_pair, is_set_phrase, joined

SAMPLE = 800
TERMS = 10
SENDERS = 5
SUBJECTS = 3


@dataclass(frozen=True)
class Description:
    names: list[str]
    terms: list[Term]
    senders: list[tuple[str, int]]
    """The commonest, with how many messages each sent."""
    subjects: list[str]
    """Typical ones."""


class Describer:
    """Rows are given in ascending order. That is the order of a hash, so the first are a fair sample."""

    def __init__(self, corpus: Corpus) -> None:
        self._messages, self._threads = corpus.messages, corpus.threads
        self._languages = corpus.languages
        self._terms = Terms(corpus)
        self._owner = find_owner(corpus.messages[: 5 * SAMPLE])
        self._origins = Origins(corpus.messages, self._owner)
        self._worded: dict[int, tuple[list[str], list[Term]]] = {}

    def describe(self, rows: Labels, typicality: Floats) -> Description:
        if not len(rows):
            return Description([], [], [], [])
        names, terms = self._wording(rows)
        messages = self._messages
        senders = Counter(messages[row].sender_name or messages[row].sender for row in rows.tolist())
        del senders[""]
        typical = rows[np.argsort(-typicality[rows], kind="stable")[:SAMPLE]]
        subjects = dict.fromkeys(topic_of(messages[row].subject)[0] for row in self._one_a_thread(typical))
        return Description(
            names,
            terms,
            senders.most_common(SENDERS),
            list(filter(None, subjects))[:SUBJECTS],
        )

    def names(self, rows: Labels, term: int | None = None) -> list[str]:
        """Those on offer for a folder. One that is defined by a `term` is called by it."""
        if term is not None or not len(rows):
            return offer_names([], [], list(filter(None, self._terms.spell(rows, np.array([term or 0])))))
        return self._wording(rows)[0]

    def _wording(self, rows: Labels) -> tuple[list[str], list[Term]]:
        """Kept, as a folder is described soon after it is named."""
        if (key := hash(rows.tobytes())) not in self._worded:
            bits = self._terms.information(rows)
            terms = self._top(rows, bits)
            self._worded[key] = self._names(rows, bits, terms), terms
        return self._worded[key]

    def _top(self, rows: Labels, bits: Floats) -> list[Term]:
        terms = self._terms.top(rows, bits, TERMS + len(self._owner.words))
        if any(map(is_pair, terms)):
            # Several pairs of characters make one word, so more are needed.
            terms = list(joined(self._terms.top(rows, bits, 5 * TERMS)))
        return [term for term in terms if term.word not in self._owner.words][:TERMS]

    def _names(self, rows: Labels, bits: Floats, terms: list[Term]) -> list[str]:
        origins = self._origins.of([self._messages[row] for row in rows[:SAMPLE].tolist()], len(rows))
        subjects = [self._messages[row].subject for row in self._one_a_thread(rows)[:SAMPLE]]
        banned = self._owner.words | self._origins.everywhere | NO_NAMES
        phrases = list(find_phrases(subjects, bits, self._terms.of_word, banned))
        words = [term.word for term in terms if term.word not in banned]
        words.sort(key=is_set_phrase)
        languages = self._languages[rows[rows < len(self._languages)]]
        german = LANGUAGES[np.bincount(languages, minlength=1).argmax()] == "de"
        return offer_names(origins, phrases, words, german=german)

    def _one_a_thread(self, rows: Labels) -> list[int]:
        return list(rows[np.sort(np.unique(self._threads[rows], return_index=True)[1])].tolist())
