"""Names from what mail is about: a phrase that covers the folder, two that do together, or a plain theme."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mailsort.arrays import UNASSIGNED
from mailsort.maildir.names import MAX_NAME_LENGTH
from mailsort.naming.addresses import as_in_address
from mailsort.naming.phrases import Phrase
from mailsort.naming.terms import Profile
from mailsort.naming.wordlists import THEMES


@dataclass(frozen=True)
class TopicTuning:
    """A phrase's coverage is the share of the folder's mail that has its main word anywhere."""

    enough: float = 0.6
    """The coverage with which one phrase is the name."""
    least: float = 0.35
    """With less, even from two phrases, a plain name is better."""
    gain: float = 0.12
    """What a second phrase must add."""
    rival: float = 0.25
    """And the share of the first one's merit that it needs."""
    theme: float = 0.3
    """The share of the mail that must have two words of a theme."""


TUNING = TopicTuning()
SAME_START = 5


def covering_name(phrases: Sequence[Phrase], profile: Profile) -> tuple[str, float]:
    """The best phrase, with a second one if that is needed, and the share of the mail that they cover."""
    if not phrases or phrases[0].vague:
        return "", 0
    first, *others = phrases
    covered = profile.holding([first.term]) > 0
    name, coverage = first.text, float(profile.weights @ covered)
    if coverage < TUNING.enough:
        for other in others:
            gain = float(profile.weights @ ((profile.holding([other.term]) > 0) & ~covered))
            both = "" if is_repeated(other.text, first.text) else joined([first.text, other.text])
            if both and not other.vague and gain >= TUNING.gain and other.merit >= TUNING.rival * first.merit:
                return both, coverage + gain
    return name, coverage


def is_repeated(text: str, other: str) -> bool:
    """Whether one starts as the other does, like "Japanese" and "Japan" or "FuelCell" and "Fuel Cells"."""
    shorter, longer = sorted((as_in_address(text), as_in_address(other)), key=len)
    return longer.startswith(shorter[:SAME_START])


def joined(names: Sequence[str]) -> str:
    """In alphabetical order, which more mail does not change. Empty if they are too long together."""
    *others, last = sorted(names, key=str.casefold)
    text = f"{', '.join(others)} & {last}"
    return text if len(text) <= MAX_NAME_LENGTH and text.count("&") == 1 else ""


def theme_of(profile: Profile, term_of: Mapping[str, int]) -> tuple[str, float]:
    """The theme with the most information about the folder, and the share of the mail that it covers."""
    best, most = ("", 0.0), 0.0
    for name, words in THEMES.items():
        terms = sorted({term_of.get(word, UNASSIGNED) for word in words} - {UNASSIGNED})
        telling = [term for term in terms if profile.bits[term]]
        if (bits := float(np.sum(profile.bits[telling]))) > most:
            coverage = float(profile.weights @ (profile.holding(telling) >= 2))
            if coverage >= TUNING.theme:
                best, most = (name, coverage), bits
    return best
