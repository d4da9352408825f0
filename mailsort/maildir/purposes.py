"""Which folders are not for filing, as far as their names tell. `purposes.toml` has the names."""

import re
import tomllib
import unicodedata
from collections.abc import Collection, Iterable
from enum import StrEnum
from functools import cache, lru_cache
from pathlib import Path


class Purpose(StrEnum):
    """What a folder that gets no mail is for."""

    SENT = "sent"
    DRAFTS = "drafts"
    TRASH = "trash"
    JUNK = "junk"
    ARCHIVE = "archive"
    VIEW = "view"
    """It shows mail that lives in other folders."""
    SERVER = "server"
    """Snoozed or scheduled mail, a calendar, contacts and the like."""
    NEVER = "never"
    """The setting `never` names it."""


DISCARDED = (Purpose.TRASH, Purpose.JUNK)

_GMAIL = re.compile(r"\[(?:gmail|google ?mail)\]", re.IGNORECASE)
# Some syncers spell these parents with a dot in a tree that otherwise nests.
_DOTTED_PARENT = re.compile(rf"^(inbox|{_GMAIL.pattern})[._]", re.IGNORECASE)
_NO_LETTERS = re.compile(
    r"[\0-@[-`{-\xbf\u2000-\u2bff\u3000-\u3004\u3008-\u3020\U0001f000-\U0001faff\ufe0f]+"
)
_BRACKETED_END = re.compile(r"(?<=\S) *\([^()]*\)$")
_AGE = {"old", "older", "alt", "backup", "copy"}
_DATE_WORD = re.compile(
    r"(?:jan|ene|feb|fév|mar|mär|apr|avr|abr|ma[iy]|jun|ju[il]|aug|aoû|ago|sep|o[ck]t|nov|d[eéi][cz]).{0,7}"
    r"|q|h|fy|to|bis|pre|before|until|г|[年月년월]"
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_SHORT = 5
"""Without its accent, a name this short is another word: the Czech Koš is not the island of Kos."""


def purposes_by_name(folders: Iterable[str]) -> dict[str, Purpose]:
    """The folders of one account that are special by their own name or an ancestor's."""
    paths = {folder: tuple(_DOTTED_PARENT.sub(r"\1/", folder).split("/")) for folder in folders}
    tops = {
        levels[:-1]
        for levels in paths.values()
        if _meaning(levels[-1], "anywhere") in (Purpose.SENT, Purpose.TRASH)
    }
    return {folder: purpose for folder, levels in paths.items() if (purpose := _purpose(levels, tops))}


def is_special_name(name: str) -> bool:
    """Whether a folder of that name would be special even in an inbox."""
    return bool(_meaning(name, "anywhere") or _meaning(name, "near_the_top"))


def may_name_view(folder: str) -> bool:
    """Whether it is called Important, as both a view and a user's own folder may be."""
    return bool(_meaning(re.split(r"[/.]", folder)[-1], "with_copies"))


def _purpose(levels: tuple[str, ...], tops: Collection[tuple[str, ...]]) -> Purpose | None:
    """`tops` are the parents of Sent and Trash, which is where a server keeps its other folders too."""
    found = None
    for depth, level in enumerate(levels):
        parent = levels[:depth]
        at_top = not parent or parent in tops or found == Purpose.VIEW
        own = _meaning(level, "anywhere") or (_meaning(level, "at_the_top") if at_top else None)
        if at_top or parent[-1].upper() == "INBOX":
            own = own or _meaning(level, "near_the_top")
        # What lies in the trash is trash, but an archive or Gmail's own parent may hold a Sent.
        if found not in DISCARDED:
            found = own or (Purpose.VIEW if _GMAIL.fullmatch(level) else found)
    return found


def _meaning(name: str, table: str) -> Purpose | None:
    names = _tables()[table]
    return next((names[spelling] for spelling in _spellings(name) if spelling in names), None)


@lru_cache(4096)
def _spellings(name: str) -> tuple[str, str]:
    """The name, and the name without a date, number or note: `Sent-Jan-2019`, `Trash (1)`, `Old Junk`."""
    words = [word for word in _words(_BRACKETED_END.sub("", name)) if word not in _AGE]
    if any(map(str.isdigit, name)):
        words = [word.strip("年月") for word in words if not _DATE_WORD.fullmatch(word)]
    return _joined(_words(name)), _joined(words)


def _words(name: str) -> list[str]:
    return _NO_LETTERS.split(unicodedata.normalize("NFKC", name).casefold().replace("ı", "i"))


def _joined(words: Iterable[str]) -> str:
    whole = "".join(words)
    return _ACCENTS.sub("", unicodedata.normalize("NFD", whole)) if len(whole) > _SHORT else whole


@cache
def _tables() -> dict[str, dict[str, Purpose]]:
    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        title: {
            _joined(_words(name)): Purpose(purpose)
            for purpose, names in table.items()
            for name in re.split("[,\n]", names.strip())
        }
        for title, table in tables.items()
    }
