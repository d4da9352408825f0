"""Names from what mail is about: a phrase that covers the folder, two that do together, or a plain theme."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mailsort.arrays import UNASSIGNED
from mailsort.maildir.names import MAX_NAME_LENGTH
from mailsort.naming.addresses import as_in_address
from mailsort.naming.names import FALLBACK
from mailsort.naming.phrases import Phrase
from mailsort.naming.terms import Profile
from mailsort.naming.wordlists import THEMES
from mailsort.reading.words import words_of


@dataclass(frozen=True)
class TopicTuning:
    """A phrase's coverage is the share of the folder's mail that has its main word anywhere."""

    enough: float = 0.6
    """The coverage with which one phrase is the name."""
    least: float = 0.15
    """With less, a plain name is better."""
    gain: float = 0.12
    """What a second phrase must add."""
    both: float = 0.4
    """And what the two must cover together."""
    rival: float = 0.25
    """And the share of the first one's merit that it needs."""
    theme: float = 0.3
    """The share of the mail that must have two words of a theme."""
    project: float = 0.3
    """A phrase in this share of people's subjects is what they work on, and a better name than theirs."""
    every_child: float = 0.25
    """The coverage that a phrase needs in each subfolder, to name their parent."""
    small_child: float = 0.05
    """Except in those with less than this share of its mail."""
    most_work: float = 0.25
    """A parent with this share of people's mail, from colleagues on many topics, is plainly Work."""


TUNING = TopicTuning()
SAME_START = 5
AND = " & "
MORE = f"{AND}More"
WORK = "Work"


class Wording(NamedTuple):
    text: str = ""
    coverage: float = 0


def covering(phrases: Sequence[Phrase], profile: Profile) -> Wording:
    """The best phrase, with a second one if that is needed."""
    if not phrases or phrases[0].vague:
        return Wording()
    first, *others = phrases
    covered = profile.holding([first.term]) > 0
    coverage = float(profile.weights @ covered)
    for other in others if coverage < TUNING.enough else ():
        if other.vague or other.merit < TUNING.rival * first.merit or is_repeated(other.text, first.text):
            continue
        gain = float(profile.weights @ ((profile.holding([other.term]) > 0) & ~covered))
        if (
            gain >= TUNING.gain
            and coverage + gain >= TUNING.both
            and (both := joined(first.text, other.text))
        ):
            return Wording(both, coverage + gain)
    return Wording(first.text, coverage)


def best_of(phrase: Wording, theme: Wording, circle: str) -> str:
    """A folder's phrase, its theme or the plain name of its senders. Empty if none will do."""
    single = AND not in phrase.text
    if single and phrase.coverage >= TUNING.enough:
        return phrase.text
    if circle and phrase.coverage < (TUNING.least if single else TUNING.enough):
        return circle
    if theme.coverage >= min(TUNING.enough, max(TUNING.least, phrase.coverage)):
        return theme.text
    return phrase.text if phrase.coverage >= TUNING.least else theme.text


def after_child(offers: Iterable[Sequence[str]]) -> str:
    """A name for a parent whose subfolders share nothing, from the names on offer for them, largest first."""
    for names in offers:
        if names[0] not in (WORK, FALLBACK):
            return next((name for name in names if AND not in name), names[0].partition(AND)[0]) + MORE
    return ""


def said_by(parent: str) -> list[str]:
    """The words that a subfolder need not repeat. "Japan & More" says nothing of them all."""
    return [] if AND in parent else [*words_of(parent), *THEMES.get(parent, ())]


def is_repeated(text: str, other: str) -> bool:
    """Whether one starts as the other does, like "Japanese" and "Japan" or "FuelCell" and "Fuel Cells"."""
    shorter, longer = sorted((as_in_address(text), as_in_address(other)), key=len)
    return longer.startswith(shorter[:SAME_START])


def joined(one: str, other: str) -> str:
    """In alphabetical order, which more mail does not change. Empty if they are too long together."""
    text = AND.join(sorted((one, other), key=str.casefold))
    return text if len(text) <= MAX_NAME_LENGTH and text.count("&") == 1 else ""


def theme_of(profile: Profile, term_of: Mapping[str, int]) -> Wording:
    """Of the themes that cover enough of the folder, the one with the most information about it."""
    best, most = Wording(), 0.0
    for name, words in THEMES.items():
        terms = sorted({term_of.get(word, UNASSIGNED) for word in words} - {UNASSIGNED})
        telling = [term for term in terms if profile.bits[term]]
        if (bits := float(profile.bits[telling].sum())) > most:
            coverage = float(profile.weights @ (profile.holding(telling) >= 2))
            if coverage >= TUNING.theme:
                best, most = Wording(name, coverage), bits
    return best
