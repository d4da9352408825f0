"""The terms that tell most about being in a folder, by mutual information."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import UNASSIGNED, Floats, Labels, cluster_sizes, dense, number_values
from mailsort.clustering.information import over_represented
from mailsort.features.corpus import Corpus

BUSY = 20
SAMPLE = 5000
SPELLING_SAMPLE = 500


class Term(NamedTuple):
    word: str
    bits: float


class Terms:
    def __init__(self, corpus: Corpus) -> None:
        self._words, self._text = corpus.counts.words, corpus.counts.text
        self._word_terms = corpus.lexicon.word_terms(corpus.counts)
        # A long thread repeats its words, as does a busy sender, which makes them no more telling.
        senders = number_values(message.sender for message in corpus.messages)
        repeats = np.maximum(
            cluster_sizes(corpus.threads)[corpus.threads], cluster_sizes(senders)[senders] / BUSY
        )
        self.weights = (repeats**-0.5).astype(np.float32)
        self._everywhere = self._holders(np.arange(len(self.weights)), 5 * SAMPLE)
        self.of_word = dict(zip(corpus.lexicon.words, corpus.lexicon.terms.tolist(), strict=True))
        """The term of each known word, and UNASSIGNED for a stop word."""
        self._of_column = np.full(len(self._words), UNASSIGNED, np.int32)
        self._of_column[np.diff(self._word_terms.indptr) > 0] = self._word_terms.indices

    def information(self, rows: Labels) -> Floats:
        """The bits of each term that is commoner in `rows` than elsewhere, and 0 for the others."""
        inside, size = self._holders(rows, SAMPLE), self.weights[rows].sum()
        # A little mail without any terms is added, so that a folder of everything has terms too.
        outside, rest = np.maximum(self._everywhere - inside, 0), self.weights.sum() * 1.01 - size
        table = csr_array(np.stack([inside, outside]))
        return np.asarray(over_represented(table, np.array([size, rest]))[[0]].toarray()[0])

    def spell(self, rows: Labels, terms: Labels) -> list[str]:
        """Each term as the whole word that these messages use most for it."""
        used = self._text[rows[:SPELLING_SAMPLE]].indices
        columns, uses = np.unique(used[np.isin(self._of_column[used], terms)], return_counts=True)
        best = {
            self._of_column[column]: self._words[column]
            for column in columns[np.argsort(uses, kind="stable")]
        }
        return [best.get(term, "") for term in terms]

    def top(self, rows: Labels, bits: Floats, count: int) -> list[Term]:
        best = np.argsort(-bits, kind="stable")[: 5 * count]
        best = best[bits[best] > 0]
        terms = zip(self.spell(rows, best), bits[best].tolist(), strict=True)
        return [Term(word, score) for word, score in terms if is_wordlike(word)][:count]

    def _holders(self, rows: Labels, sample: int) -> Floats:
        """The weight of the messages that hold each term, going by the first of the `rows`."""
        weights = self.weights[rows[:sample]]
        held = csr_array(self._text[rows[:sample]] @ self._word_terms)
        held.data[:] = 1
        return dense(weights @ held * (self.weights[rows].sum() / weights.sum()))


def is_wordlike(word: str) -> bool:
    """Not a number, a code or a stray letter or two."""
    if word[:1].isdigit():
        return False
    return sum(map(str.isdigit, word)) * 2 < len(word) and (len(word) > 2 or not word.isascii())
