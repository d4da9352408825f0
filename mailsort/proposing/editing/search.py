"""Finding messages by thread, by sender or by a query."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable

import numpy as np

from mailsort.arrays import Labels, Mask
from mailsort.errors import UsageError
from mailsort.proposing.editing.places import EditError
from mailsort.proposing.survey import Survey
from mailsort.reading.words import words_of
from mailsort.times import parse_age, parse_period

_TERM = re.compile(r'(-?)(?:([a-z]+):)?(?:"([^"]*)"?|(\S*))', re.IGNORECASE)
_SHORTEST_PREFIX = 3


class _Column:
    """One field of every message. Each different value is folded and searched once."""

    def __init__(self, values: Iterable[str]) -> None:
        numbers: dict[str, int] = {}
        self.numbers = np.fromiter((numbers.setdefault(value, len(numbers)) for value in values), np.int32)
        self._values = list(map(_fold, numbers))

    def containing(self, text: str) -> Mask:
        text = _fold(text)
        return np.array([text in value for value in self._values], bool)[self.numbers]


class Index:
    def __init__(self, survey: Survey) -> None:
        self._survey, messages, counts = survey, survey.messages, survey.corpus.counts
        self._addresses = _Column(message.sender for message in messages)
        self._fields = {
            "from": _Column(f"{message.sender_name} <{message.sender}>" for message in messages),
            "to": _Column(" ".join((message.recipient_name, *message.recipients)) for message in messages),
            "list": _Column(f"{message.list_name} {message.list_id}" for message in messages),
            "subject": _Column(message.subject for message in messages),
        }
        flagged = np.array([file.flagged for file in survey.files], bool)
        self._states = {"unread": survey.unread, "read": ~survey.unread, "flagged": flagged}
        folded = list(map(_fold, counts.words))
        self._columns = np.array(sorted(range(len(folded)), key=folded.__getitem__), np.int32)
        self._words = [folded[column] for column in self._columns.tolist()]
        self._postings = counts.text.astype(bool).tocsc()

    def thread(self, row: int) -> Labels:
        return self._survey.whole_threads(np.array([row]))

    def sender(self, row: int) -> Labels:
        return np.flatnonzero(self._addresses.numbers == self._addresses.numbers[row])

    def search(self, query: str) -> Labels:
        """The messages that meet every term, whatever its case and accents. A `-` reverses a term."""
        found = np.ones(len(self._survey.files), bool)
        for minus, field, quoted, bare in _TERM.findall(query):
            # A field that has no value yet is still being typed.
            if text := quoted or bare:
                found &= self._matching(field.lower(), text) ^ bool(minus)
        return np.flatnonzero(found)

    def _matching(self, field: str, text: str) -> Mask:
        if field in self._fields:
            return self._fields[field].containing(text)
        if field == "body":
            return self._in_text(text)
        if field == "is":
            if text.lower() not in self._states:
                raise EditError(f"is: takes {', '.join(self._states)}.")
            return self._states[text.lower()]
        if field in ("date", "since", "after", "before"):
            return self._dated(field, text)
        text = f"{field}:{text}" if field else text
        in_headers = (self._fields[name].containing(text) for name in ("subject", "from", "list"))
        return np.asarray(np.logical_or.reduce([*in_headers, self._in_text(text)]))

    def _in_text(self, text: str) -> Mask:
        """Each word must begin a word of the message."""
        words = [_fold(word) for word in words_of(text)]
        found = np.full(len(self._survey.files), bool(words))
        for word in words:
            beyond = word + ("\U0010ffff" if len(word) >= _SHORTEST_PREFIX else "\0")
            columns = self._columns[bisect_left(self._words, word) : bisect_left(self._words, beyond)]
            found &= np.bincount(self._postings[:, columns].indices, minlength=len(found)) > 0
        return found

    def _dated(self, field: str, text: str) -> Mask:
        first, dots, last = text.partition("..")
        try:
            start = parse_age(first) if first else -np.inf
            end = parse_period(last or first)[1] if last or not dots else np.inf
        except UsageError as error:
            raise EditError(f"{error.message} {error.advice}") from None
        dates = self._survey.dates
        if field == "date":
            return np.asarray((dates >= start) & (dates < end))
        return np.asarray(dates < start if field == "before" else dates >= start)


def _fold(text: str) -> str:
    if not text.isascii():
        text = "".join(
            each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each)
        )
    return text.casefold()
