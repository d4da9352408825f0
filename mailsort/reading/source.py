"""The part of a message file that is worth reading, split into headers and body."""

import os
import re
import stat
from codecs import BOM_UTF8
from contextlib import suppress
from typing import NamedTuple

MAX_BYTES = 256 * 1024
"""Text comes before attachments, so the rest of a file says little about its topic."""
MAX_TAIL_BYTES = 64 * 1024
"""The end of a larger file, for the mail programs that put text after an attachment."""
MAX_HEADER_BYTES = 8000

_PACKED = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ\0", b"\x28\xb5\x2f\xfd", b"Dovecot-LZ4", b"CRYPTED")
_HEADER = re.compile(rb"\n([!-9;-~]++)[ \t]*+:[ \t]*+(.*+(?:\n[ \t].*+)*)")
_MAIL_HEADERS = frozenset(
    b"from to cc subject date message-id references in-reply-to received content-type list-id".split()
)


class UnreadableMessageError(Exception):
    """The file is not mail that mailsort can read. The argument says why."""


class Source(NamedTuple):
    headers: dict[bytes, bytes]
    """The first header of each name, which is in lower case."""
    body: bytes
    head: bytes


def read_source(path: str) -> Source:
    """Raises OSError or UnreadableMessageError."""
    return source_of(_bytes_of(path))


def source_of(raw: bytes) -> Source:
    """The same for the start of a file, with any line ends."""
    raw = raw.removeprefix(BOM_UTF8).lstrip()
    if b"\r" in raw:
        raw = raw.replace(b"\r", b"" if raw.find(b"\n", 0, 1000) >= 0 else b"\n")
    source = split_source(raw)
    if _MAIL_HEADERS.isdisjoint(source.headers):
        raise UnreadableMessageError("it has no mail headers" if raw else "it is empty")
    return source


def split_source(raw: bytes) -> Source:
    """Splits a message or a MIME part whose lines end in LF."""
    head, _, body = (b"\n" + raw).partition(b"\n\n")
    return Source({name.lower(): value for name, value in reversed(every_header(head))}, body, head)


def every_header(head: bytes) -> list[tuple[bytes, bytes]]:
    """The names and raw values in a `Source.head`, in order."""
    found = _HEADER.findall(head)
    return (
        found
        if len(head) <= MAX_HEADER_BYTES
        else [(name, value[:MAX_HEADER_BYTES]) for name, value in found]
    )


def _bytes_of(path: str) -> bytes:
    # The flags keep a symlink from leading out of the Maildir, and a FIFO from blocking.
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableMessageError("it is not a regular file")
        head = os.read(descriptor, min(status.st_size, MAX_BYTES))
        if head.startswith(_PACKED):
            return _unpack(descriptor)
        if status.st_size <= MAX_BYTES:
            return head
        tail_start = max(MAX_BYTES, status.st_size - MAX_TAIL_BYTES)
        return head + os.pread(descriptor, MAX_TAIL_BYTES, tail_start)
    finally:
        os.close(descriptor)


def _unpack(descriptor: int) -> bytes:
    from mailsort.reading import compression  # Five libraries that most mailboxes never need.

    packed = os.pread(descriptor, compression.MAX_PACKED_BYTES, 0)
    if packed.startswith(b"CRYPTED"):
        raise UnreadableMessageError("Dovecot has encrypted it on disk")
    with suppress(*compression.ERRORS):
        if unpacked := compression.decompress(packed, MAX_BYTES + MAX_TAIL_BYTES):
            return unpacked
    raise UnreadableMessageError("its compressed data is damaged")
