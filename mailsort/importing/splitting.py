"""The messages of a source, a piece at a time, so that neither a file nor a message has to fit in memory."""

import io
import mailbox
import os
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from mailsort.mailbox.sources import MailSource

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

PIECE_BYTES = 1024 * 1024

_OPENING_BYTES = 1000
# Not every program escapes a line of text that starts with "From ". A real one has a time, and then a header.
_SEPARATOR = re.compile(rb"From (?:.*\d\d?:\d\d.*|\S*+\s*?)\n>?(?:From |[!-9;-~]++ ?:)")
_PATCH_LINE = b" Mon Sep 17 00:00:00 2001"
"""With this, git starts a patch, which may be the text of a message."""
_ESCAPED = re.compile(rb"^>(>*From )", re.MULTILINE)
_BINARY_PART = re.compile(rb"\nContent-Transfer-Encoding: ?binary", re.IGNORECASE)


class Original(NamedTuple):
    envelope: bytes
    """Its "From " line, if any."""
    start: bytes
    rest: Iterator[bytes]
    """The pieces after `start`. They are there until the next message is asked for."""
    end: int
    """Where it ends in its source."""


class _SourceFile(io.FileIO):
    """Read-only. It tells how far it has been read, and hides what `mailbox` would stumble over."""

    def __init__(self, source: MailSource, report: Callable[[int], None]) -> None:
        super().__init__(source.path)
        self.report = report
        opening = os.pread(self.fileno(), _OPENING_BYTES, 0).lstrip()
        self._ends_lines_with_cr = b"\r" in opening and b"\n" not in opening

    def readinto(self, buffer: "WriteableBuffer", /) -> int:
        position = self.tell()
        self.report(position)
        view = memoryview(buffer)
        count = super().readinto(view) or 0
        if position == 0 and bytes(view[: min(count, 3)]) == BOM_UTF8:
            view[:3] = b"\n\n\n"
        if self._ends_lines_with_cr:
            view[:count] = bytes(view[:count]).replace(b"\r", b"\n")
        return count


class _OpenMbox(mailbox.mbox):
    """An mbox on a file that is open already, as `mailbox` would open a path for writing."""

    _lookup: Callable[[str], tuple[int, int]]

    def __init__(self, file: BinaryIO) -> None:
        super().__init__(os.devnull, create=False)
        self.close()
        self._file = file

    def spans(self) -> list[tuple[int, int]]:
        """Where each message starts and stops."""
        return list(map(self._lookup, self.iterkeys()))


def originals_in(source: MailSource, report: Callable[[int], None]) -> Iterator[Original]:
    """An mbox is first searched for its messages, and `report` hears how many bytes of it have been."""
    raw = _SourceFile(source, report)
    with io.BufferedReader(raw, PIECE_BYTES if source.is_mbox else io.DEFAULT_BUFFER_SIZE) as file:
        spans = _joined(file, _OpenMbox(file).spans()) if source.is_mbox else [(0, source.size)]
        raw.report = lambda _: None
        for start, stop in spans:
            file.seek(start)
            pieces = _pieces(file, stop - start)
            first = next(pieces, b"").lstrip()
            envelope, _, body = first.partition(b"\n") if first.startswith(b"From ") else (b"", b"", first)
            is_crlf = b"\r\n" in body[:_OPENING_BYTES] and not _BINARY_PART.search(body)
            cleaned = _cleaned(body, pieces, is_crlf=is_crlf, is_mbox=source.is_mbox)
            yield Original(envelope, next(cleaned), cleaned, stop)


def _joined(file: BinaryIO, spans: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """Puts together what `mailbox` has cut at a line of text."""
    if not spans:
        return
    start, stop = spans[0]
    of_patches = _PATCH_LINE in _opening(file, start).partition(b"\n")[0]
    for next_start, next_stop in spans[1:]:
        opening = _opening(file, next_start)
        if _SEPARATOR.match(opening) and (of_patches or _PATCH_LINE not in opening.partition(b"\n")[0]):
            yield start, _before_blank_line(file, stop)
            start = next_start
        stop = next_stop
    yield start, _before_blank_line(file, stop)


def _opening(file: BinaryIO, start: int) -> bytes:
    opening = os.pread(file.fileno(), _OPENING_BYTES, start)
    return opening if b"\n" in opening else opening.replace(b"\r", b"\n")


def _before_blank_line(file: BinaryIO, stop: int) -> int:
    """`mailbox` leaves out the blank line after a message only if it ends in LF alone."""
    return stop - 2 if os.pread(file.fileno(), 4, max(0, stop - 4)) == b"\r\n\r\n" else stop


def _pieces(file: BinaryIO, size: int) -> Iterator[bytes]:
    """Each ends with a line, unless that is very long."""
    while piece := file.read(min(size, PIECE_BYTES)):
        piece += file.readline(min(size - len(piece), PIECE_BYTES))
        size -= len(piece)
        yield piece


def _cleaned(piece: bytes, rest: Iterator[bytes], *, is_crlf: bool, is_mbox: bool) -> Iterator[bytes]:
    """With the line ends of a Maildir, and without the mbox format's escapes."""
    for each in chain([piece], rest):
        text = each.replace(b"\r\n", b"\n") if is_crlf else each
        yield _ESCAPED.sub(rb"\1", text) if is_mbox and b">From " in text else text
