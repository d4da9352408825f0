"""Turns word counts into weighted vectors: which words are one term, and how much each term says."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from mailsort.arrays import (
    UNASSIGNED,
    Floats,
    Labels,
    Sparse,
    column_counts,
    dense,
    membership,
    number_values,
    row_blocks,
    scale_rows,
    squared_lengths,
)
from mailsort.features.counts import Counts
from mailsort.features.languages import ENGLISH, LANGUAGES, languages_of, may_be_a_topic, stems_of, stop_lists

MAX_WORD_LENGTH = 24
SUBJECT_WEIGHT = 0.15
PARTY_WEIGHT = 0.55
SUBJECT_BONUS = 3.0
"""People name the topic in the subject, so a term that often stands there weighs more everywhere."""
TOPICAL_RATE = 0.3
"""The English stop list holds words such as "order". One that is in the subject this often is kept."""


@dataclass(frozen=True)
class Lexicon:
    """What was learned from one body of mail, so that it applies to any other message too.

    A vector has three blocks of columns: the terms of the text, those of the subject, and the parties.
    """

    words: list[str]
    terms: Labels
    """The term of each word, or UNASSIGNED for a stop word. Words with one stem share a term."""
    text_weights: Floats
    subject_weights: Floats
    parties: list[str]
    party_weights: Floats
    rare_weight: float
    """That of a word or party that no second thread has. It has no column, but dilutes the others."""

    @property
    def term_count(self) -> int:
        return len(self.text_weights)

    @property
    def party_columns(self) -> slice:
        return slice(2 * self.term_count, None)

    def word_terms(self, counts: Counts) -> Sparse:
        """The words of `counts` x terms, one-hot."""
        return self._word_columns(counts)[:, : self.term_count]

    def term_counts(self, counts: Counts) -> Sparse:
        """Messages x terms, unweighted."""
        return csr_array(counts.text @ self.word_terms(counts))

    def vectors(self, counts: Counts, chosen: Labels | None = None) -> Sparse:
        """Those of all messages, or of the `chosen` rows."""
        chosen = np.arange(counts.text.shape[0]) if chosen is None else chosen
        to_terms = self._word_columns(counts)
        to_parties = _columns(counts.parties, self.parties, np.arange(len(self.parties)))
        blocks = []
        for rows in (chosen[block] for block in row_blocks(len(chosen))):
            text = self._weigh(counts.text[rows] @ to_terms, self.text_weights, 1)
            subject = self._weigh(counts.subjects[rows] @ to_terms, self.subject_weights, SUBJECT_WEIGHT)
            parties = self._weigh(counts.involved[rows] @ to_parties, self.party_weights, PARTY_WEIGHT)
            blocks.append(hstack([text, subject, parties], format="csr"))
        return csr_array(vstack(blocks))

    def _word_columns(self, counts: Counts) -> Sparse:
        return _columns(counts.words, self.words, self.terms)

    def _weigh(self, block: Sparse, weights: Floats, length: float) -> Sparse:
        known = block.indices < len(weights)
        block.data = (
            np.log1p(block.data)
            * np.append(weights, np.float32(self.rare_weight))[np.where(known, block.indices, len(weights))]
        )
        # A row that holds only what every message holds, such as the user's address, stays short.
        norms = np.maximum(np.sqrt(squared_lengths(block)), self.rare_weight * np.log(2))
        return scale_rows(block[:, : len(weights)], length / norms)


def learn_lexicon(counts: Counts, threads: Labels, least: int = 2) -> tuple[Lexicon, Labels]:
    """The lexicon, and the language of each message. A term or party must be in `least` threads."""
    in_texts = column_counts(counts.text)
    shared = np.flatnonzero(in_texts >= least)
    words = [counts.words[column] for column in shared]
    text, subjects = counts.text[:, shared], counts.subjects[:, shared]
    listed = stop_lists(words)
    languages = languages_of(text, words, listed)

    uses = dense(membership(languages, len(LANGUAGES)) @ text).T
    stop = listed.multiply(uses).sum(axis=1) > uses.sum(axis=1) / 2
    stop |= dense(listed[:, [ENGLISH]]).ravel() > 0
    word_languages = uses.argmax(axis=1)
    topical = column_counts(subjects) >= TOPICAL_RATE * (in_texts[shared] + 5)
    stop &= ~(
        topical & (word_languages == ENGLISH) & np.array([may_be_a_topic(word) for word in words], bool)
    )
    terms = np.where(stop, UNASSIGNED, _stem(words, word_languages))

    by_thread, to_terms = membership(threads), csr_array(membership(terms).T)
    text, subjects = csr_array(text @ to_terms), csr_array(subjects @ to_terms)
    spread = column_counts(csr_array(by_thread @ text))
    kept = np.flatnonzero(spread >= least)
    # A word is common or rare within its own language, or all mail in a second one would look alike.
    term_languages = np.zeros(len(spread), np.int32)
    term_languages[terms[terms >= 0]] = word_languages[terms >= 0]
    population = np.diff(csr_array(membership(languages, len(LANGUAGES)) @ by_thread.T).indptr)[
        term_languages
    ]
    subject_rate = column_counts(subjects) / (column_counts(text) + 5)
    text_weights = np.log(2 + population / (spread + 0.5)) * (1 + SUBJECT_BONUS * np.sqrt(subject_rate))

    thread_count = by_thread.shape[0]
    party_spread = column_counts(csr_array(by_thread @ counts.involved))
    parties = np.flatnonzero(party_spread >= least)
    numbers = np.full(len(spread) + 1, UNASSIGNED, np.int32)
    numbers[kept] = np.arange(len(kept))
    known = np.flatnonzero((terms == UNASSIGNED) | (numbers[terms] != UNASSIGNED))
    lexicon = Lexicon(
        words=[words[position] for position in known],
        terms=numbers[terms[known]],
        text_weights=text_weights[kept].astype(np.float32),
        subject_weights=_rarity(column_counts(csr_array(by_thread @ subjects))[kept], thread_count),
        parties=[counts.parties[column] for column in parties],
        party_weights=_rarity(party_spread[parties], thread_count),
        rare_weight=float(np.log(2 + thread_count / 1.5)),
    )
    return lexicon, languages


def _stem(words: list[str], languages: Labels) -> Labels:
    """Numbers the stems. All numbers of one length are one term, as only their shape repeats."""
    stems = [""] * len(words)
    for language in np.unique(languages):
        positions = np.flatnonzero(languages == language).tolist()
        for position, stem in zip(
            positions, stems_of([words[at] for at in positions], language), strict=True
        ):
            stems[position] = "0" * len(stem) if stem.isdigit() else stem
    noise = [len(word) > MAX_WORD_LENGTH for word in words]
    return np.where(noise, UNASSIGNED, number_values(stems))


def _rarity(spread: Labels, population: int) -> Floats:
    return np.log((population + 1) / (spread + 0.5)).astype(np.float32)


def _columns(names: list[str], known: list[str], columns: Labels) -> Sparse:
    """Names x columns, one-hot. Each unknown name gets a column of its own, after the known ones."""
    lookup = dict(zip(known, columns.tolist(), strict=True))
    width = int(columns.max(initial=UNASSIGNED)) + 1
    targets = np.fromiter(map(lookup.get, names, range(width, width + len(names))), np.int32, len(names))
    return csr_array(membership(targets, width + len(names)).T)
