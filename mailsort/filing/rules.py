"""The user's own rules, which go before anything that was learned, in filing and proposals alike."""

import fnmatch
import glob
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from mailsort.config import Rule
from mailsort.mailbox.roles import Roles
from mailsort.reading.message import Message
from mailsort.reading.parse import read_headers
from mailsort.reading.source import UnreadableMessageError

_BRACKETED = re.compile(r"<([^<>]+)>")


class RuleField(IntEnum):
    """What a condition looks at, narrowest first."""

    SENDER = 0
    SUBJECT = 1
    HEADER = 2
    PLUS = 3
    LIST = 4
    DOMAIN = 5
    RECIPIENT = 6


_ORIGIN = (RuleField.SENDER, RuleField.LIST, RuleField.DOMAIN)


class Condition(NamedTuple):
    field: RuleField
    values: tuple[str, ...]
    """Any one of them must match. They are spelled as a `Message` spells that field."""
    header: str = ""

    @property
    def patterns(self) -> list[str]:
        """For the whole of an address, list, subject or header. Only `*` is special."""
        forms = {
            RuleField.SUBJECT: ["*{}*"],
            RuleField.HEADER: ["*{}*"],
            RuleField.PLUS: ["*+{}@*"],
            RuleField.DOMAIN: ["*@{}", "*@*.{}"],
        }
        return [form.format(value) for value in self.values for form in forms.get(self.field, ["{}"])]

    @property
    def rank(self) -> tuple[RuleField, int]:
        """Lower is narrower. A sender with `*` ranks with the domains, of which the longest goes first."""
        if self.field == RuleField.DOMAIN or (self.field == RuleField.SENDER and "*" in "".join(self.values)):
            return RuleField.DOMAIN, -min(map(len, self.values))
        return self.field, 0


def conditions_of(rule: Rule) -> list[Condition]:
    """All must hold. People paste the values from headers, so names and brackets are dropped."""
    fields: list[tuple[RuleField, str | tuple[str, ...] | None, Callable[[str], str]]] = [
        (RuleField.SENDER, rule.sender, _address),
        (RuleField.DOMAIN, rule.domain, lambda typed: _bare(typed).rpartition("@")[2].lstrip("*.")),
        (RuleField.LIST, rule.list, lambda typed: _bare(typed).replace("@", ".")),
        (RuleField.RECIPIENT, rule.recipient, _address),
        (RuleField.PLUS, rule.plus, lambda typed: _bare(typed).partition("@")[0].split("+", 1)[-1]),
        (RuleField.SUBJECT, rule.subject, _spaced),
    ]
    found = [Condition(field, tuple(map(tidy, _each(typed)))) for field, typed, tidy in fields if typed]
    return found + [
        Condition(RuleField.HEADER, tuple(map(_spaced, _each(typed))), name.rstrip(":"))
        for name, typed in rule.header.items()
    ]


def wording(rule: Rule) -> str:
    """Its conditions, such as `sender *@shop.example and subject "receipt"`."""
    parts = []
    for field, values, header in conditions_of(rule):
        shown = (
            f'"{value}"' if field in (RuleField.SUBJECT, RuleField.HEADER) else value for value in values
        )
        name = header or ("plus-address" if field == RuleField.PLUS else field.name.lower())
        parts.append(f"{name} {' or '.join(shown)}")
    return " and ".join(parts)


def by_precedence(rules: Iterable[Rule]) -> list[Rule]:
    """More conditions first, then the narrower ones, then the order of the file."""
    return sorted(rules, key=lambda rule: _Matcher(rule).precedence)


class _Matcher:
    """One rule, compiled."""

    def __init__(self, rule: Rule) -> None:
        conditions = conditions_of(rule)
        self.rule = rule
        self.precedence = -len(conditions), sorted(condition.rank for condition in conditions)
        self._origin = [(each, _compiled(each)) for each in conditions if each.field in _ORIGIN]
        # Headers come last, as they have to be read from the file.
        self._content = [(each, _compiled(each)) for each in conditions if each.field not in _ORIGIN]

    def fits_origin(self, sender: str, list_id: str) -> bool:
        """Both are folded."""
        for condition, test in self._origin:
            value = list_id if condition.field == RuleField.LIST else sender
            if not (value and test.match(value)):
                return False
        return True

    def fits_content(self, message: Message, headers: Callable[[], dict[str, list[str]]]) -> bool:
        for condition, test in self._content:
            values: Sequence[str] = (*message.recipients, *message.delivered_to)
            if condition.field == RuleField.SUBJECT:
                values = [message.subject]
            elif condition.field == RuleField.HEADER:
                values = headers().get(condition.header.lower(), ())
            if not any(test.match(_folded(value)) for value in values):
                return False
        return True


class Rules:
    """Matches the mail of one account."""

    def __init__(self, rules: Sequence[Rule], roles: Roles) -> None:
        self._matchers = [_Matcher(rule) for rule in by_precedence(rules)]
        self._find = cache(roles.find)
        self._by_origin: dict[tuple[str, str, str], list[_Matcher]] = {}

    def matches(self, message: Message, path: str) -> Iterator[Rule]:
        """Every rule that fits, by precedence. Only a condition on a header reads the file."""
        if candidates := self._candidates(message):
            headers = _Headers(path)
            yield from (each.rule for each in candidates if each.fits_content(message, headers))

    def match(self, message: Message, path: str) -> Rule | None:
        return next(self.matches(message, path), None)

    def folder_of(self, rule: Rule) -> str | None:
        """Its folder, which may be the inbox. None if there is none that can take mail."""
        return self._find(rule.folder)

    def folder_for(self, message: Message, path: str = "") -> str | None:
        return self.folder_of(rule) if (rule := self.match(message, path)) else None

    def _candidates(self, message: Message) -> list[_Matcher]:
        """The rules that fit its sender and list. One for the author goes before one for the relay."""
        origin = message.sender, message.via, message.list_id
        if origin not in self._by_origin:
            author, relay, list_id = map(_folded, origin)
            ranked = []
            for each in self._matchers:
                if each.fits_origin(author, list_id):
                    ranked.append((each.precedence, False, each))
                elif relay and each.fits_origin(relay, list_id):
                    ranked.append((each.precedence, True, each))
            self._by_origin[origin] = [each for _, _, each in sorted(ranked, key=lambda row: row[:2])]
        return self._by_origin[origin]


class _Headers:
    """Reads a file's headers at the first call."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._headers: dict[str, list[str]] | None = None

    def __call__(self) -> dict[str, list[str]]:
        if self._headers is None:
            self._headers = {}
            with suppress(OSError, UnreadableMessageError):
                self._headers = read_headers(self._path)
        return self._headers


def _compiled(condition: Condition) -> re.Pattern[str]:
    escaped = ("*".join(map(glob.escape, _folded(pattern).split("*"))) for pattern in condition.patterns)
    return re.compile("|".join(map(fnmatch.translate, escaped)))


def _each(typed: str | tuple[str, ...]) -> tuple[str, ...]:
    return (typed,) if isinstance(typed, str) else typed


def _bare(typed: str) -> str:
    return (
        (found[1] if (found := _BRACKETED.search(typed)) else typed).strip().lower().removeprefix("mailto:")
    )


def _address(typed: str) -> str:
    return f"*{bare}" if (bare := _bare(typed)).startswith("@") else bare


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _folded(text: str) -> str:
    return _spaced(unicodedata.normalize("NFKC", text).casefold())
