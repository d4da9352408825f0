"""Names from what mail is about: the most informative words of its subjects, in their usual phrase."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from mailsort.arrays import UNASSIGNED, Floats
from mailsort.features.languages import is_stop_word
from mailsort.features.subjects import topic_of
from mailsort.naming.terms import is_wordlike

HABIT = 0.6
"""A word takes in the neighbour that it has this often."""
MAX_WORDS = 3
ACRONYM = 5
CANDIDATES = 12
_NO_NAMES = """january february march april may june july august september october november december
jan feb mar apr jun jul aug sep sept oct nov dec monday tuesday wednesday thursday
friday saturday sunday mon tue wed thu fri sat sun today tomorrow januar februar märz
mai juni juli oktober dezember fwd attached attachment csv doc docx gif jpeg jpg pdf png
ppt pptx rtf txt xls xlsx zip http https www"""
NO_NAMES = set(_NO_NAMES.split())
"""Dates and file types."""
VAGUE = 0.4
"""The merit left to a word that a stop list holds."""
PLURAL = 0.15
"""Folders are called Cars rather than Car, if the subjects use the plural this often."""
_TOKEN = re.compile(r"[^\W_]+-\d\w*|[^\W_]+(?:['’][^\W_]+)?|[^\w\s-]")


class Phrase(NamedTuple):
    text: str
    terms: frozenset[int]
    share: float
    """Of the subjects that hold it."""


def find_phrases(
    subjects: Sequence[str], bits: Floats, term_of: Mapping[str, int], banned: Collection[str]
) -> Iterator[Phrase]:
    """Best first. No two share a term."""
    lines = [_TOKEN.findall(topic_of(subject)[0]) for subject in subjects]
    places: dict[int, list[tuple[list[str], int]]] = defaultdict(list)
    for line in lines:
        terms = {_term(word, term_of, banned): at for at, word in enumerate(line) if is_wordlike(word)}
        for term, at in terms.items():
            places[term].append((line, at))
    places.pop(UNASSIGNED, None)
    merits = {term: bits[term] * _prominence(found) for term, found in places.items() if bits[term]}
    used: set[int] = set()
    for term in sorted(merits, key=merits.__getitem__, reverse=True)[:CANDIDATES]:
        if term not in used:
            words = _grow(places[term], term_of, banned)
            phrase = frozenset(_term(word, term_of, banned) for word in words)
            if used.isdisjoint(phrase):
                used |= phrase - {UNASSIGNED}
                yield Phrase(" ".join(words), phrase, len(places[term]) / len(lines))


def _prominence(places: list[tuple[list[str], int]]) -> float:
    line, at = places[0]
    return float((len(places) - 0.9) ** 0.2 * (VAGUE if is_stop_word(line[at].lower()) else 1))


def _term(word: str, term_of: Mapping[str, int], banned: Collection[str]) -> int:
    word = word.lower()
    if word in banned or word[0].isdigit():
        return UNASSIGNED
    return term_of.get(word, UNASSIGNED)


def _grow(
    places: list[tuple[list[str], int]], term_of: Mapping[str, int], banned: Collection[str]
) -> list[str]:
    """The commonest spelling of the longest phrase that most of these uses of a word are part of."""
    spans = [(line, at, at + 1) for line, at in places]
    least = max(3, HABIT * len(spans))
    for _ in range(MAX_WORDS - 1):
        longer: dict[tuple[int, int], list[tuple[list[str], int, int]]] = defaultdict(list)
        for line, start, end in spans:
            for side, at in ((0, end), (1, start - 1)):
                if 0 <= at < len(line) and (term := _term(line[at], term_of, banned)) != UNASSIGNED:
                    longer[side, term].append((line, min(start, at), max(end, at + 1)))
        best = max(longer.values(), key=len, default=[])
        if len(best) < least:
            break
        spans = best
    return _spell(spans)


def _spell(spans: list[tuple[list[str], int, int]]) -> list[str]:
    spellings: Counter[str] = Counter()
    for line, start, end in spans:
        # Capitals are an acronym only where the rest of the line is not shouted too.
        shouted = "".join(line).isupper()
        spellings[
            " ".join(word.lower() if shouted and len(word) > 3 else word for word in line[start:end])
        ] += 1
    forms = Counter(text.lower() for text in spellings.elements())
    form, uses = forms.most_common(1)[0]
    if forms[f"{form}s"] >= max(2, PLURAL * uses):
        form += "s"
    ranked = [text for text, _ in spellings.most_common() if text.lower() == form]
    return [word.title() if word.isupper() and len(word) > ACRONYM else word for word in ranked[0].split()]
