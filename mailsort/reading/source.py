"""The first bytes of a message file, split into headers and body."""

import bz2
import gzip
import lzma
import os
import re
import stat
import zlib
from typing import NamedTuple

MAX_BYTES = 256 * 1024
"""Text comes before attachments, so the rest of a file says little about its topic."""

_DECOMPRESSORS = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ\0": lzma.open}
_HEADER = re.compile(rb"^([!-9;-~]+)[ \t]*:[ \t]*(.*(?:\n[ \t].*)*)", re.MULTILINE)


class UnreadableMessageError(Exception):
    """The file is not mail that mailsort can read. The argument says why."""


class Source(NamedTuple):
    headers: dict[bytes, bytes]
    """The first header of each name, which is in lower case."""
    body: bytes


def read_source(path: str) -> Source:
    raw = _head_of(path).removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    head, _, body = raw.partition(b"\n\n")
    headers = {name.lower(): value for name, value in reversed(_HEADER.findall(head))}
    if not headers:
        raise UnreadableMessageError("it has no mail headers" if raw else "it is empty")
    return Source(headers, body)


def _head_of(path: str) -> bytes:
    with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb", buffering=0) as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableMessageError("it is not a regular file")
        head = file.read(min(status.st_size, MAX_BYTES))
        for magic, decompress in _DECOMPRESSORS.items():
            if head.startswith(magic):
                file.seek(0)
                try:
                    return decompress(file).read(MAX_BYTES)
                except (EOFError, zlib.error, lzma.LZMAError) as error:
                    raise UnreadableMessageError("its compressed data is damaged") from error
        return head
