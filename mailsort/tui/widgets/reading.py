"""A message as lines of text."""

import re
import time
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice
from typing import NamedTuple

from textual.content import Content

from mailsort.maildir.files import MailFile
from mailsort.reading.message import Message
from mailsort.tui.widgets.text import MUTED, apart, line, paragraph

_MAX_LINE = 4000
_QUOTATION = re.compile(r"^>.*\n?", re.MULTILINE)
_MAIL_WIDTH = 72
_WRAPPING = re.compile(r"(?<=[^\n]{55})\n(?=[^\s>*-])")
"""A break that the sender's program made, and that would leave a narrower pane ragged."""


class ShownMessage(NamedTuple):
    file: MailFile
    message: Message
    body: str
    notes: Sequence[Content]
    """What mailsort makes of it."""

    def excerpt(self, width: int, height: int, skipped: int = 0) -> list[Content]:
        """Quoted lines give way to the sender's own, of which the first are `skipped`."""
        text = _QUOTATION.sub("", self.body).strip() or self.body
        body = _body(_WRAPPING.sub(" ", text) if width < _MAIL_WIDTH else text, width, spaced=height > 14)
        subject, most = line((subject_of(self.message), "bold")), 2 if height > 9 else 1
        head = [*_wrapped(subject, width, most), self._sender(width)]
        head += [part for note in self.notes for part in _wrapped(note, width, most)]
        head += [line()] if height > 9 else []
        return list(islice(chain(head, islice(body, skipped, None)), height))

    def whole(self, width: int, height: int) -> list[Content]:
        subject = paragraph(subject_of(self.message), width, "bold")
        notes = (part for note in self.notes for part in note.wrap(max(width, 2)))
        return [*subject, self._sender(width), *notes, line(), *_body(self.body, width, spaced=True)]

    def _sender(self, width: int) -> Content:
        sender = line(f"{self.message.sender_name} ".lstrip(), (self.message.sender, MUTED))
        sent = time.localtime(self.message.date or self.file.mtime_ns // 10**9)
        date = time.strftime("%Y-%m-%d %H:%M" if width > 60 else "%Y-%m-%d", sent)
        return apart(sender, (date, MUTED), width)


def subject_of(message: Message) -> str:
    return message.subject[:_MAX_LINE] or "(no subject)"


def _wrapped(text: Content, width: int, most: int) -> list[Content]:
    """Whatever is left goes on the last line, to be cut there."""
    lines = text.wrap(max(width, 2))
    return [*lines[: most - 1], Content(" ").join(lines[most - 1 :])] if len(lines) > most else lines


def _body(text: str, width: int, *, spaced: bool) -> Iterator[Content]:
    for written, lines in groupby(text.strip().splitlines(), lambda each: bool(each.strip())):
        for each in lines if written else [""] if spaced else []:
            yield from paragraph(each[:_MAX_LINE], width, MUTED if each.startswith(">") else "")
