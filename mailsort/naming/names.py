"""Chooses among the names that origins, phrases and terms offer."""

from collections.abc import Iterable, Sequence
from itertools import chain, count

from mailsort.maildir.names import MAX_NAME_LENGTH, is_special_name, legal_name
from mailsort.naming.origins import Origin
from mailsort.naming.phrases import Phrase
from mailsort.reading.words import words_of

OFFERED = 3
FALLBACK = "Group"
PROJECT = 0.3
"""A phrase in this share of a team's subjects is what they work on."""
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue"})


def offer_names(
    origins: Sequence[Origin], phrases: Sequence[Phrase], words: Sequence[str], *, german: bool = False
) -> list[str]:
    """The three best names, each legal in every layout."""
    topics = [capitalised(text) for text in (*(phrase.text for phrase in phrases), *words)]
    names = [origin.name for origin in origins if origin.exclusive][:2]
    if origins and origins[0].team and phrases and phrases[0].share >= PROJECT:
        names.insert(0, topics[0])
    for origin in [origin for origin in origins if not origin.exclusive and not origin.team][:1]:
        said = "".join(words_of(origin.name))
        other = (topic for topic in topics if not any(word in said for word in words_of(topic)))
        names.append(f"{origin.name} {next(other, '')}")
    legal: dict[str, str] = {}
    for text in (*names, *topics):
        name = legal_name((text.translate(_UMLAUTS) if german else text).replace(" & ", " and "))
        if any(map(str.isalpha, name)) and not is_special_name(text):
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
