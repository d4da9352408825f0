"""The phrases in a folder's subjects: each informative word, with the words that usually stand beside it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from mailsort.arrays import UNASSIGNED, Floats
from mailsort.features.languages import is_stop_word
from mailsort.features.subjects import topic_of
from mailsort.naming.terms import Terms, is_wordlike
from mailsort.naming.unspaced import is_content
from mailsort.naming.wordlists import VAGUE, is_unfit
from mailsort.reading.words import UNSPACED


@dataclass(frozen=True)
class PhraseTuning:
    habit: float = 0.6
    """A word takes in the neighbour that it has this often."""
    most_words: int = 3
    most_characters: int = 8
    """In a script without spaces."""
    candidates: int = 12
    least_subjects: int = 2
    """A word from fewer threads is a stray one, unless they are a third of all."""
    vague: float = 0.3
    """The merit left to a word that fits any topic, is no noun, or is somebody's surname."""
    acronym: int = 5
    """A longer word in capitals is only shouted."""
    capitals: float = 0.3
    """A shorter one that is in capitals this often is an acronym."""


TUNING = PhraseTuning()
SUBJECT_CHARACTERS = 150
_TOKEN = re.compile(
    rf"(?=({UNSPACED}{{2}}))|((?:(?!{UNSPACED})[^\s!-/:-@\[-`{{-¿\u2000-\u303f\uff00-\uff0f\uff1a-\uff20\U0001f000-\U0001ffff])+)"
)
_JOINS = {" ", "-", " & ", "&", ""}
_PARTICLES = {"el", "la", "las", "le", "los", "van"}
_SHOUTED = re.compile(r"^[^a-z]*$|[A-Z]{5}\W+[A-Z]{3}|[A-Z]{3}\W+[A-Z]{5}")
_NO_VOWELS = re.compile("[b-df-hj-np-tv-xz]+")
_NO_NOUN = re.compile(r"[a-z]{3,}(?:[^e]ed|[^ipb]ly|ional|ental|ous|ful)")
_CODE = re.compile(r"\S+@\S+|https?://\S+|\b[^\W\d]\w*-\d\w*|\.\w{3,4}\b")


class Phrase(NamedTuple):
    text: str
    term: int
    """That of its most informative word."""
    merit: float
    """Its mutual information with the folder, times the number of subjects that have it."""
    share: float
    """Of the subjects that hold it."""
    vague: bool


class _Token(NamedTuple):
    word: str
    start: int
    end: int


class _Span(NamedTuple):
    """The tokens from `first` to `last` of a subject."""

    line: str
    tokens: tuple[_Token, ...]
    first: int
    last: int

    @property
    def text(self) -> str:
        return self.line[self.tokens[self.first].start : self.tokens[self.last].end]


class PhraseFinder:
    def __init__(self, terms: Terms, people: Mapping[str, set[str]], banned: set[str]) -> None:
        """`people` has the surnames of each first name. `banned` words are in no phrase."""
        self._term_of, self._countable = terms.of_word, terms.countable
        self._people, self._banned = people, banned
        self._surnames = set().union(*people.values())

    def find(self, subjects: Sequence[str], bits: Floats, avoided: set[int | str]) -> Iterator[Phrase]:
        """Best first. No two share a word, and none has a word with one of the `avoided` keys."""
        places: dict[int, list[_Span]] = defaultdict(list)
        barred = avoided | self._banned
        for line, tokens in map(_tokens, subjects):
            positions = {self._term_of.get(token.word, UNASSIGNED): at for at, token in enumerate(tokens)}
            for term, at in positions.items():
                if term != UNASSIGNED and bits[term] and self._may_lead(tokens[at].word, barred):
                    places[term].append(_Span(line, tokens, at, at))
        # The first subject with a word counts for little, as any word may stand in one.
        merits = {
            term: bits[term] * (len(spans) - 0.9)
            for term, spans in places.items()
            if len(spans) >= min(TUNING.least_subjects, len(subjects) / 3)
        }
        found = []
        for term in sorted(merits, key=merits.__getitem__, reverse=True)[: TUNING.candidates]:
            spans = self._grown(places[term], barred)
            words = [token.word for token in spans[0].tokens[spans[0].first : spans[0].last + 1]]
            if len(words) == 1 or words[-1] not in self._people.get(words[0], ()):
                text = _spelling(spans)
                text += "s" if text.istitle() and text.lower() in self._countable else ""
                vague = all(map(self._is_vague, words))
                merit = float(merits[term]) * (TUNING.vague if vague else 1)
                found.append((Phrase(text, term, merit, len(places[term]) / len(subjects), vague), words))
        used: set[int | str] = set()
        for phrase, words in sorted(found, key=lambda each: -each[0].merit):
            if used.isdisjoint(own := self.keys(words)):
                used |= own
                yield phrase

    def keys(self, words: Iterable[str]) -> set[int | str]:
        """The same for all forms of these words."""
        return set(map(self._key, words))

    def _may_lead(self, word: str, barred: set[int | str]) -> bool:
        return barred.isdisjoint((word, self._key(word))) and word not in self._people and _is_usable(word)

    def _is_vague(self, word: str) -> bool:
        return word in VAGUE or word in self._surnames or is_stop_word(word) or bool(_NO_NOUN.fullmatch(word))

    def _key(self, word: str) -> int | str:
        term = self._term_of.get(word, UNASSIGNED)
        return word if term == UNASSIGNED else term

    def _grown(self, spans: list[_Span], barred: set[int | str]) -> list[_Span]:
        """The longest phrase that most of these uses of a word are part of."""
        least = max(3, TUNING.habit * len(spans))
        unspaced = re.match(UNSPACED, spans[0].text)
        for _ in range(TUNING.most_characters - 2 if unspaced else TUNING.most_words - 1):
            longer: dict[tuple[int, int | str], list[_Span]] = defaultdict(list)
            for line, tokens, first, last in spans:
                for side, (left, right) in enumerate(((last, last + 1), (first - 1, first))):
                    if (
                        left >= 0
                        and right < len(tokens)
                        and line[tokens[left].end : tokens[right].start] in _JOINS
                    ):
                        word, start, end = tokens[left if side else right]
                        if barred.isdisjoint((word, self._key(word))) and self._may_follow(line[start:end]):
                            longer[side, self._key(word)].append(
                                _Span(line, tokens, min(first, left), max(last, right))
                            )
            best = max(longer.values(), key=len, default=[])
            if len(best) < least:
                break
            spans = best
        return spans

    def _may_follow(self, written: str) -> bool:
        """A short word or stop word may be part of a name, as in "Apollo XI" or "El Paso"."""
        word = written.lower()
        if word in VAGUE or word in _PARTICLES:
            return written[0].isupper()
        known = self._term_of.get(word, UNASSIGNED) != UNASSIGNED
        return known and word.isalpha() and (_is_usable(word) or (len(word) == 2 and written.isupper()))


@lru_cache(maxsize=65536)
def _is_usable(word: str) -> bool:
    return is_wordlike(word) and is_content(word) and not is_unfit(word)


@lru_cache(maxsize=16384)
def _tokens(subject: str) -> tuple[str, tuple[_Token, ...]]:
    """The topic and its words. A script without spaces gives overlapping pairs, as in the lexicon."""
    line = _CODE.sub(" | ", topic_of(subject)[0][:SUBJECT_CHARACTERS])
    spans = (found.span(found.lastindex or 0) for found in _TOKEN.finditer(line))
    return line, tuple(_Token(line[start:end].lower(), start, end) for start, end in spans)


def _spelling(spans: list[_Span]) -> str:
    """The commonest way in which a phrase is written."""
    # Capitals are an acronym only where the rest of the line is not shouted too.
    spellings = Counter(span.text for span in spans if not _SHOUTED.search(span.line)) or Counter(
        span.text.lower() if len(span.text) > 3 else span.text for span in spans
    )
    forms = Counter(text.lower() for text in spellings.elements())
    form = max(forms, key=lambda text: (forms[text], text))
    written = [text.split() for text in spellings.elements() if text.lower() == form]
    return " ".join(map(in_title, zip(*written, strict=True)))


def in_title(spellings: Sequence[str]) -> str:
    """A word as it stands in a name, given how it is written: `Turbine`, `FERC` or `iPhone`."""
    word = Counter(sorted(spellings)).most_common(1)[0][0]
    if len(word) <= TUNING.acronym and (
        sum(map(str.isupper, spellings)) >= TUNING.capitals * len(spellings) or _NO_VOWELS.fullmatch(word)
    ):
        return word.upper()
    return word.capitalize() if word.islower() or word.isupper() else word
