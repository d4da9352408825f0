"""From wordings to names that folders can have."""

from collections.abc import Iterable, Sequence
from itertools import chain, count

from mailsort.maildir.names import MAX_NAME_LENGTH, legal_name
from mailsort.maildir.purposes import is_special_name
from mailsort.naming.addresses import as_in_address

OFFERED = 3
FALLBACK = "General"


def offer_names(wordings: Iterable[str]) -> list[str]:
    """The first three that make different, legal names. There is always one."""
    legal: dict[str, str] = {}
    for text in wordings:
        name = legal_name(text)
        if any(map(str.isalpha, name)) and not is_special_name(text):
            legal.setdefault(as_in_address(name), name)
        if len(legal) == OFFERED:
            break
    return list(legal.values()) or [FALLBACK]


def distinct_names(offers: Iterable[Sequence[str]], taken: Iterable[str]) -> list[str]:
    """For each folder in turn, its best name that is still free in any letter case."""
    used, names = {name.lower() for name in taken}, []
    for offer in offers:
        numbered = (f"{offer[0][: MAX_NAME_LENGTH - 4].rstrip(' -&')} {number}" for number in count(2))
        names.append(next(name for name in chain(offer, numbered) if name.lower() not in used))
        used.add(names[-1].lower())
    return names


def capitalised(text: str) -> str:
    """Leaves `iPhone` alone."""
    return text[0].upper() + text[1:] if text.partition(" ")[0].islower() else text
