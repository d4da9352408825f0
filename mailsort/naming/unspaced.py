"""Readable terms for scripts without spaces, which are read as overlapping pairs of characters."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from mailsort.naming.terms import Term
from mailsort.reading.words import UNSPACED

ALIKE = 0.9
"""The pairs of one word stand in the same messages, so each has this share of the best one's bits."""
MAX_WORD_CHARACTERS = 8
_HIRAGANA, _KATAKANA, _KANJI = "[\u3040-\u309f]", "[\u30a1-\u30fa\u30fc]", "[\u3400-\u9fff]"
_GRAMMAR = re.compile(f"{_HIRAGANA}|・|{_KATAKANA}{_KANJI}|{_KANJI}{_KATAKANA}")
_JAPANESE_WORD = re.compile(f"{_KATAKANA}{{2,}}|(?<!{_KANJI}){_KANJI}{{2,4}}(?!{_KANJI})")


def is_pair(term: Term) -> bool:
    return re.fullmatch(f"{UNSPACED}{{2}}", term.word) is not None


def is_content(word: str) -> bool:
    """Japanese writes grammar in hiragana, and a pair that mixes kanji with katakana spans two words."""
    return not _GRAMMAR.search(word)


def is_set_phrase(text: str) -> bool:
    """Too long for a word, and so for a good name."""
    return len(re.findall(UNSPACED, text)) > MAX_WORD_CHARACTERS


def whole_words(terms: Sequence[Term], subjects: Sequence[str]) -> list[Term]:
    """The terms, which come best first, with the words that their pairs are part of in place of the pairs.

    In Japanese a change of script ends a word, so the `subjects` show whole ones.
    """
    if not any(map(is_pair, terms)):
        return list(terms)
    word_of: dict[str, str] = {}
    for word, _ in Counter(_JAPANESE_WORD.findall(" ".join(subjects))).most_common():
        for start in range(len(word) - 1):
            word_of.setdefault(word[start : start + 2], word)
    best: dict[str, Term] = {}
    for term in _joined([Term(word_of.get(word, word), bits) for word, bits in terms]):
        if term.word in word_of.values() or not re.fullmatch(f"{_KATAKANA}{{2,3}}", term.word):
            best.setdefault(term.word, term)
    return list(best.values())


def _joined(terms: Sequence[Term]) -> Iterator[Term]:
    """Puts overlapping pairs together again that stand in the same messages."""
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
