"""Chooses among the names that origins, phrases and terms offer."""

from collections.abc import Iterable, Sequence
from itertools import chain, count

from mailsort.maildir.names import MAX_NAME_LENGTH, legal_name
from mailsort.naming.origins import Origin
from mailsort.naming.phrases import Phrase
from mailsort.reading.words import words_of

OFFERED = 3
FALLBACK = "Group"


def offer_names(origins: Sequence[Origin], phrases: Sequence[Phrase], words: Sequence[str]) -> list[str]:
    """The three best names, each legal in every layout."""
    topics = [capitalised(text) for text in (*(phrase.text for phrase in phrases), *words)]
    names = [origin.name for origin in origins if origin.exclusive][:2]
    for origin in [origin for origin in origins if not origin.exclusive][:1]:
        said = "".join(words_of(origin.name))
        other = (topic for topic in topics if not any(word in said for word in words_of(topic)))
        names.append(f"{origin.name} {next(other, '')}")
    legal: dict[str, str] = {}
    for name in map(legal_name, chain(names, topics, [FALLBACK] * (not names and not topics))):
        if any(map(str.isalpha, name)):
            legal.setdefault(name.lower().replace("-", " "), name)
    return list(legal.values())[:OFFERED] or [FALLBACK]


def distinct_names(offers: Iterable[Sequence[str]], taken: Iterable[str]) -> list[str]:
    """For each folder in turn, its best name that is still free in any letter case."""
    used, names = {name.lower() for name in taken}, []
    for offer in offers:
        numbered = (f"{offer[0][: MAX_NAME_LENGTH - 4].rstrip(' -')} {number}" for number in count(2))
        names.append(next(name for name in chain(offer, numbered) if name.lower() not in used))
        used.add(names[-1].lower())
    return names


def capitalised(text: str) -> str:
    """Leaves `iPhone` alone."""
    return text[0].upper() + text[1:] if text.partition(" ")[0].islower() else text
