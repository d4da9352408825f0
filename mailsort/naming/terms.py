"""The terms that tell most about being in a folder, by mutual information."""

import re
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import UNASSIGNED, Floats, Labels, Sparse, cluster_sizes, dense, number_values, ratio
from mailsort.clustering.information import over_represented
from mailsort.features.corpus import Corpus

BUSY = 20
"""A sender with more messages than this counts for less than their number."""
SAMPLE = 1000
"""Messages of a folder. They come in the order of a hash, so the first are a fair sample."""
BACKGROUND_SAMPLE = 12_000
SPELLING_SAMPLE = 400
PLURAL = 0.15
_CODE = re.compile(r"(?=.{5})[a-z]+\d+[a-z]\w*")


class Term(NamedTuple):
    word: str
    bits: float


class Profile(NamedTuple):
    """How a folder uses the terms."""

    rows: Labels
    """A sample of its messages."""
    held: Sparse
    """Those messages x terms: 1 where the message has the term."""
    weights: Floats
    """Of those messages, summing to 1."""
    bits: Floats
    """Each term's mutual information with being in the folder, or 0 if it is commoner elsewhere."""

    def holding(self, terms: list[int]) -> Floats:
        """For each message, how many of the terms it has."""
        chosen = np.zeros(self.held.shape[1], np.float32)
        chosen[terms] = 1
        return dense(self.held @ chosen)

    def coverage(self, term: int) -> float:
        """The share of the mail that has the term."""
        return float(self.weights @ self.holding([term]))


class Terms:
    def __init__(self, corpus: Corpus) -> None:
        self._words, self._text = corpus.counts.words, corpus.counts.text
        self._word_terms = corpus.lexicon.word_terms(corpus.counts)
        # A long thread repeats its words, as does a busy sender, which makes them no more telling.
        senders = number_values(message.sender for message in corpus.messages)
        repeats = np.maximum(
            cluster_sizes(corpus.threads)[corpus.threads], cluster_sizes(senders)[senders] / BUSY
        )
        self._weights = (repeats**-0.5).astype(np.float32)
        weights = self._weights[:BACKGROUND_SAMPLE]
        in_text = dense(weights @ self._held(self._text[:BACKGROUND_SAMPLE]))
        in_subject = dense(weights @ self._held(corpus.counts.subjects[:BACKGROUND_SAMPLE]))
        self._everywhere = in_text * (self._weights.sum() / weights.sum())
        self.subject_rate = ratio(in_subject, in_text)
        """Of the messages with a term, the share that have it in the subject. It is high for topics."""
        self.of_word = dict(zip(corpus.lexicon.words, corpus.lexicon.terms.tolist(), strict=True))
        """The term of each known word, and UNASSIGNED for a stop word."""
        self.countable = _countable(self._words, corpus.counts.subjects[:BACKGROUND_SAMPLE])
        """The words whose plural is common in subjects. Folders are called Cars rather than Car."""
        self._of_column = np.full(len(self._words), UNASSIGNED, np.int32)
        self._of_column[np.diff(self._word_terms.indptr) > 0] = self._word_terms.indices

    def profile(self, rows: Labels) -> Profile:
        sample, size = rows[:SAMPLE], self._weights[rows].sum()
        held, weights = self._held(self._text[sample]), self._weights[sample] / self._weights[sample].sum()
        inside = dense(weights @ held) * size
        # A little mail without any terms is added, so that a folder of everything has terms too.
        rest = self._weights.sum() * 1.01 - size
        table = csr_array(np.stack([inside, np.clip(self._everywhere - inside, 0, rest) * (inside > 0)]))
        return Profile(
            sample, held, weights, over_represented(table, np.array([size, rest]))[[0]].toarray()[0]
        )

    def spell(self, rows: Labels, terms: Labels) -> list[str]:
        """Each term as the whole word that these messages use most for it."""
        used = self._text[rows[:SPELLING_SAMPLE]].indices
        columns, uses = np.unique(used[np.isin(self._of_column[used], terms)], return_counts=True)
        best = {
            self._of_column[column]: self._words[column]
            for column in columns[np.argsort(uses, kind="stable")]
        }
        # The lower case of a Turkish İ has a second dot.
        return [best.get(term, "").replace("i\u0307", "i") for term in terms]

    def top(self, profile: Profile, count: int) -> list[Term]:
        """The most informative terms, without numbers and codes."""
        telling = np.flatnonzero(profile.bits)
        best = telling[np.argsort(-profile.bits[telling], kind="stable")[:count]]
        terms = zip(self.spell(profile.rows, best), profile.bits[best].tolist(), strict=True)
        return [Term(word, bits) for word, bits in terms if is_wordlike(word)]

    def _held(self, counts: Sparse) -> Sparse:
        held = csr_array(counts @ self._word_terms)
        held.data[:] = 1
        return held


def _countable(words: list[str], subjects: Sparse) -> set[str]:
    columns, counts = np.unique(subjects.indices, return_counts=True)
    uses = {words[column]: count for column, count in zip(columns.tolist(), counts.tolist(), strict=True)}
    return {word for word, count in uses.items() if uses.get(f"{word}s", 0) >= max(2, PLURAL * count)}


def is_wordlike(word: str) -> bool:
    """Not a number, a code or a stray letter or two."""
    if word[:1].isdigit() or _CODE.fullmatch(word):
        return False
    return sum(map(str.isdigit, word)) * 2 < len(word) and len(word) > (2 if word < "\u0e00" else 1)
