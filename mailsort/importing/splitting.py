"""The messages of a source, a piece at a time, so that neither a file nor a message has to fit in memory."""

import io
import mailbox
import os
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from mailsort.mailbox.sources import MailSource

PIECE_BYTES = 1024 * 1024

_OPENING_BYTES = 1000
# Not every program escapes a line of text that starts with "From ". A real one has a time, and then a header.
_SEPARATOR = re.compile(rb"From (?:.*\d\d?:\d\d.*|\S*+\s*?)\n>?(?:From |[!-9;-~]++ ?:)")
# With this, git starts a patch, which may be the text of a message.
_PATCH_START = re.compile(rb"From \w++ Mon Sep 17 00:00:00 2001")
_ESCAPED = re.compile(rb"^>(>*From )", re.MULTILINE)
_BINARY_PART = re.compile(rb"\nContent-Transfer-Encoding: ?binary", re.IGNORECASE)


class Original(NamedTuple):
    envelope: bytes
    """Its "From " line, if any."""
    start: bytes
    rest: Iterator[bytes]
    """The pieces after `start`."""
    end: int
    """Where it ends in its source."""


class _SourceFile:
    """Gives a file's bytes with a BOM blanked out, and with LF where lines end in CR alone."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        opening = os.pread(descriptor, _OPENING_BYTES, 0)
        self._ends_lines_with_cr = b"\r" in opening and b"\n" not in opening

    def read(self, start: int, size: int) -> bytes:
        data = os.pread(self._descriptor, size, start)
        if start == 0 and data.startswith(BOM_UTF8):
            data = data.replace(BOM_UTF8, b"\n" * len(BOM_UTF8), 1)
        return data.replace(b"\r", b"\n") if self._ends_lines_with_cr else data

    def pieces(self, start: int, stop: int) -> Iterator[bytes]:
        """Each ends with a line, unless that is very long."""
        while start < stop and (piece := self.read(start, min(stop - start, PIECE_BYTES))):
            if start + len(piece) < stop:
                piece = piece[: piece.rfind(b"\n") + 1] or piece
            start += len(piece)
            yield piece


class _MboxPiece(mailbox.mbox):
    """Given a path, `mailbox` would open it for writing, and search all of it before giving one message."""

    _lookup: Callable[[str], tuple[int, int]]

    def __init__(self, piece: bytes) -> None:
        super().__init__(os.devnull, create=False)
        self.close()
        self._file = io.BytesIO(piece)

    def starts(self) -> list[int]:
        return [self._lookup(key)[0] for key in self.iterkeys()]


def originals_in(source: MailSource) -> Iterator[Original]:
    """Each message with the line ends of a Maildir, and without the mbox format's escapes."""
    with source.path.open("rb", buffering=0) as opened:
        file = _SourceFile(opened.fileno())
        for start, stop in _spans(file, source.size) if source.is_mbox else [(0, source.size)]:
            pieces = file.pieces(start, stop)
            first = next(pieces, b"").lstrip()
            envelope, _, first = first.partition(b"\n") if first.startswith(b"From ") else (b"", b"", first)
            is_crlf = b"\r\n" in first[:_OPENING_BYTES] and not _BINARY_PART.search(first)
            cleaned = _cleaned(chain([first], pieces), is_crlf=is_crlf, is_mbox=source.is_mbox)
            yield Original(envelope, next(cleaned), cleaned, stop)


def _spans(file: _SourceFile, size: int) -> Iterator[tuple[int, int]]:
    """Where each message of an mbox starts and stops. The blank line after it is no part of it."""
    for start, stop in pairwise(chain(_starts(file, size), [size])):
        ending = file.read(max(0, stop - 4), 4)
        yield start, stop - (2 if ending == b"\r\n\r\n" else 1 if ending.endswith(b"\n\n") else 0)


def _starts(file: _SourceFile, size: int) -> Iterator[int]:
    offset, first = 0, b""
    for piece in file.pieces(0, size):
        for start in _MboxPiece(piece).starts():
            opening = file.read(offset + start, _OPENING_BYTES)
            is_quoted_patch = _PATCH_START.match(opening) and not _PATCH_START.match(first)
            if not first or (_SEPARATOR.match(opening) and not is_quoted_patch):
                first = first or opening
                yield offset + start
        offset += len(piece)


def _cleaned(pieces: Iterator[bytes], *, is_crlf: bool, is_mbox: bool) -> Iterator[bytes]:
    for piece in pieces:
        text = piece.replace(b"\r\n", b"\n") if is_crlf else piece
        yield _ESCAPED.sub(rb"\1", text) if is_mbox and b">From " in text else text
