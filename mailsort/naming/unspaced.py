"""Readable terms for scripts without spaces, which are read as overlapping pairs of characters."""

import re
from collections.abc import Iterator, Sequence

from mailsort.naming.terms import Term
from mailsort.reading.words import UNSPACED

ALIKE = 0.9
"""The pairs of one word stand in the same messages, so each has this share of the best one's bits."""
MAX_WORD_CHARACTERS = 6


def is_pair(term: Term) -> bool:
    return re.fullmatch(f"{UNSPACED}{{2}}", term.word) is not None


def is_set_phrase(text: str) -> bool:
    """Too long for a word, and so for a good name."""
    return len(re.findall(UNSPACED, text)) > MAX_WORD_CHARACTERS


def joined(terms: Sequence[Term]) -> Iterator[Term]:
    """The terms, which come best first, with the pairs of one word or set phrase put together again."""
    rest = list(terms)
    while rest:
        term = rest.pop(0)
        word = term.word
        alike = [
            other for other in rest if is_pair(term) and is_pair(other) and other.bits >= ALIKE * term.bits
        ]
        while overlapping := [pair for pair in alike if pair.word[0] == word[-1] or pair.word[1] == word[0]]:
            pair = overlapping[0]
            word = word + pair.word[1] if pair.word[0] == word[-1] else pair.word[0] + word
            alike.remove(pair)
            rest.remove(pair)
        yield Term(word, term.bits)
