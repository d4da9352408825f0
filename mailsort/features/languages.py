"""The language of each message and word, told by stop words."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import Stemmer
import stopwordsiso
from scipy.sparse import csr_array

from mailsort.arrays import Floats, Labels, Sparse, dense

# English comes first, as it wins ties and takes the messages that have no stop words.
_LANGUAGES = "en de fr es it pt nl sv da no fi pl cs hu ro tr ru uk el ar he hi id vi th zh ja ko"
LANGUAGES = _LANGUAGES.split()
_UNSTEMMED = {"uk", "he", "vi", "th", "zh", "ja", "ko", "pl", "cs"}
ENGLISH = 0
MIN_EVIDENCE = 3
_GRAMMAR = """about after again against also another been before being between cannot could does doing dont
down each every from have here into just more most much need next only other over please should some still
than thank thanks that their them then there these they this those through under until very want were what
when where which while whose will with without would your yours"""
GRAMMAR = set(_GRAMMAR.split())


def stop_lists(words: Sequence[str]) -> Sparse:
    """Words x languages: 1 where the language lists the word as a stop word."""
    listed = _languages_by_stop_word()
    cells = [(row, column) for row, word in enumerate(words) if word in listed for column in listed[word]]
    rows, columns = np.array(cells, np.int32).reshape(-1, 2).T
    return csr_array((np.ones(len(cells), np.float32), (rows, columns)), shape=(len(words), len(LANGUAGES)))


def languages_of(text: Sparse, words: Sequence[str], listed: Sparse) -> Labels:
    """For each row of word counts, the language whose stop words it has most of."""
    # Tables and code are full of one or two letters, which are stop words in some language or other.
    telling = [row for row in np.flatnonzero(np.diff(listed.indptr)).tolist() if _is_telling(words[row])]
    evidence: Floats = dense(text[:, telling].sign() @ listed[telling])
    evidence[:, 0] = np.maximum(evidence[:, 0], MIN_EVIDENCE - 1)
    return np.asarray(evidence.argmax(axis=1))


def stems_of(words: Sequence[str], language: int) -> list[str]:
    if LANGUAGES[language] in _UNSTEMMED:
        return list(words)
    return list(Stemmer.Stemmer(LANGUAGES[language], 0).stemWords(words))


def is_stop_word(word: str) -> bool:
    return word in _languages_by_stop_word()


def may_be_a_topic(word: str) -> bool:
    """False for the English words that only hold a sentence together."""
    return len(word) > 3 and word not in GRAMMAR


def _is_telling(word: str) -> bool:
    return len(word) > 2 or not word.isascii()


@cache
def _languages_by_stop_word() -> dict[str, list[int]]:
    listed: dict[str, list[int]] = {}
    for number, language in enumerate(LANGUAGES):
        for word in stopwordsiso.stopwords(language):
            listed.setdefault(word, []).append(number)
    return listed
