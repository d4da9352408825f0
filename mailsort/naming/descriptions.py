"""What a group of messages is about, in the terms in which a person would check it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels
from mailsort.features.corpus import Corpus
from mailsort.features.subjects import topic_of
from mailsort.naming import topics
from mailsort.naming.names import FALLBACK, capitalised, offer_names
from mailsort.naming.origins import TEAM, Origins
from mailsort.naming.people import find_owner, find_people
from mailsort.naming.phrases import PhraseFinder, in_title
from mailsort.naming.terms import BACKGROUND_SAMPLE, Profile, Term, Terms
from mailsort.naming.unspaced import is_content, is_pair, is_set_phrase, whole_words
from mailsort.naming.wordlists import VAGUE, is_unfit
from mailsort.reading.words import words_of

SAMPLE = 300
"""The messages, or threads, of a folder whose senders and subjects are looked at."""
OWNER_SAMPLE = 3000
TERMS = 10
SENDERS = 5
SUBJECTS = 3
CONTENT_RATE = 0.02
"""A word that so seldom stands in a subject is probably grammar, or from a signature."""
TOPIC_RATE = 0.25
"""One that does so this often is a topic, even if an address starts with it."""
COMMON_NAME = 3
"""Unless it goes with this many surnames."""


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
        self._terms = Terms(corpus)
        owner = find_owner(corpus.messages[:OWNER_SAMPLE])
        self._origins = Origins(corpus.messages, owner, self._terms.of_word)
        people = find_people(corpus.messages[:BACKGROUND_SAMPLE], corpus.counts.parties)
        self._people = {
            name: surnames
            for name, surnames in people.items()
            if len(surnames) >= COMMON_NAME or self._subject_rate(name) < TOPIC_RATE
        }
        self._banned = owner.words | self._origins.workplace
        self._phrases = PhraseFinder(self._terms, self._people, self._banned)
        self._worded: dict[tuple[int, str], tuple[list[str], list[Term]]] = {}

    def describe(self, rows: Labels, typicality: Floats, parent: str = "") -> Description:
        if not len(rows):
            return Description([], [], [], [])
        names, terms = self._wording(rows, parent)
        messages = self._messages
        senders = Counter(messages[row].sender_name or messages[row].sender for row in rows.tolist())
        del senders[""]
        typical = rows[np.argsort(-typicality[rows], kind="stable")[:SAMPLE]]
        subjects = dict.fromkeys(topic_of(subject)[0] for subject in self._subjects(typical))
        return Description(
            names, terms, senders.most_common(SENDERS), list(filter(None, subjects))[:SUBJECTS]
        )

    def names(self, rows: Labels, term: int | None = None, parent: str = "") -> list[str]:
        """Those on offer for a folder, best first. None repeats the name of its `parent`.

        A folder that is defined by a `term` is called by it.
        """
        if term is not None:
            return offer_names(map(capitalised, filter(None, self._terms.spell(rows, np.array([term])))))
        return self._wording(rows, parent)[0] if len(rows) else offer_names([])

    def parent_names(self, children: Sequence[Labels]) -> list[str]:
        """Those on offer for the parent of folders with these rows: names that cover them all."""
        children = sorted((rows for rows in children if len(rows)), key=len, reverse=True)
        if len(children) < 2:
            return self.names(children[0]) if children else offer_names([])
        rows = np.sort(np.concatenate(children))
        profile, sample = self._terms.profile(rows), [self._messages[row] for row in rows[:SAMPLE].tolist()]
        shared = (
            phrase.text
            for phrase in self._phrases.find(self._subjects(rows), profile.bits, set())
            if not phrase.vague and self._covers_all(phrase.term, profile, children)
        )
        work = topics.WORK if self._origins.is_work(sample) else ""
        wordings = [
            *(origin.name for origin in self._origins.of(sample, len(rows))),
            next(shared, ""),
            self._origins.circle(sample),
            topics.theme_of(profile, self._terms.of_word).text,
            work if len(rows) >= topics.TUNING.most_work * self._origins.letters else "",
            topics.after_child(map(self.names, children)),
            work,
        ]
        return offer_names(filter(None, wordings))

    def _covers_all(self, term: int, parent: Profile, children: Sequence[Labels]) -> bool:
        least = topics.TUNING.small_child * sum(map(len, children))
        return parent.coverage(term) >= topics.TUNING.enough and all(
            self._terms.profile(rows[:SAMPLE]).coverage(term) >= topics.TUNING.every_child
            for rows in children
            if len(rows) >= least
        )

    def _wording(self, rows: Labels, parent: str) -> tuple[list[str], list[Term]]:
        """Kept, as a folder is described soon after it is named."""
        if (key := (hash(rows.tobytes()), parent)) not in self._worded:
            profile = self._terms.profile(rows)
            terms = self._top(profile, self._subjects(rows))
            avoided = self._phrases.keys(topics.said_by(parent))
            wordings = self._wordings(rows, profile, terms, avoided, nested=bool(parent))
            fresh = (text for text in wordings if text and text.casefold() != parent.casefold())
            self._worded[key] = offer_names(fresh), terms
        return self._worded[key]

    def _top(self, profile: Profile, subjects: list[str]) -> list[Term]:
        """The content words with the most mutual information."""
        terms = [term for term in self._terms.top(profile, 20 * TERMS) if self._is_content(term.word)]
        topical = [term for term in terms if self._subject_rate(term.word) >= CONTENT_RATE or is_pair(term)]
        return whole_words((topical if len(topical) >= TERMS / 2 else terms)[: 6 * TERMS], subjects)[:TERMS]

    def _wordings(
        self, rows: Labels, profile: Profile, terms: list[Term], avoided: set[int | str], *, nested: bool
    ) -> Iterator[str]:
        """All that the folder could be called, best first."""
        sample = [self._messages[row] for row in rows[:SAMPLE].tolist()]
        origins = self._origins.of(sample, len(rows))
        yield from [origin.name for origin in origins if origin.voice][:2]
        phrases = list(self._phrases.find(self._subjects(rows), profile.bits, avoided))
        phrase = topics.covering(phrases, profile)
        if phrase.coverage >= topics.TUNING.enough and phrases[0].share >= topics.TUNING.project:
            yield phrase.text
        yield from (origin.name for origin in origins)
        said = {word for phrase in phrases for word in words_of(phrase.text)}
        words = [
            word
            for word, _ in terms
            if word not in VAGUE
            and not is_set_phrase(word)
            and avoided.isdisjoint(self._phrases.keys([word]))
        ]
        theme = topics.theme_of(profile, self._terms.of_word)
        yield (
            topics.best_of(phrase, theme, self._origins.circle(sample))
            or (self._common_word(profile, words) if len({each.sender for each in sample}) >= TEAM else "")
            or (topics.WORK if self._origins.is_work(sample) and not nested else FALLBACK)
        )
        yield from (phrase.text, theme.text)
        yield from (phrase.text for phrase in phrases if not phrase.vague)
        yield from (in_title([word]) for word in words if word not in said)

    def _common_word(self, profile: Profile, words: list[str]) -> str:
        """One that most of the bodies have. If they were all from one sender, it would be a signature."""
        for word in words:
            term = self._terms.of_word.get(words_of(word)[0], UNASSIGNED)
            if term != UNASSIGNED and profile.coverage(term) >= topics.TUNING.enough:
                return in_title([word])
        return ""

    def _is_content(self, word: str) -> bool:
        return (
            word not in self._banned and word not in self._people and is_content(word) and not is_unfit(word)
        )

    def _subject_rate(self, word: str) -> float:
        term = self._terms.of_word.get(word, UNASSIGNED)
        return 0 if term == UNASSIGNED else float(self._terms.subject_rate[term])

    def _subjects(self, rows: Labels) -> list[str]:
        """Of the first threads."""
        firsts = rows[np.sort(np.unique(self._threads[rows], return_index=True)[1])]
        return [self._messages[row].subject for row in firsts[:SAMPLE].tolist()]
