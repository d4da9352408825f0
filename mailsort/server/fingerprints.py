"""A cheap check that a file and a UID are the same message: a digest of two headers."""

import os
import re
from hashlib import blake2b

FIELDS = "MESSAGE-ID DATE"
_HEADERS = [
    re.compile(rb"\n%b[ \t]*:(.*(?:\n[ \t].*)*)" % name, re.IGNORECASE) for name in FIELDS.encode().split()
]
_BLANK_LINE = re.compile(rb"\n\r?\n")
_USUAL_BYTES = 1 << 13
_MOST_BYTES = 1 << 18


def fingerprint(header: bytes) -> str:
    """It ignores white space, as OfflineIMAP may fold a header anew."""
    header = b"\n" + header
    values = [found[1] if (found := pattern.search(header)) else b"" for pattern in _HEADERS]
    return blake2b(b"\0".join(values).translate(None, b" \t\r\n"), digest_size=8).hexdigest()


def file_fingerprint(path: str) -> str:
    """May raise OSError."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
    try:
        start = os.read(descriptor, _USUAL_BYTES)
        if not (end := _BLANK_LINE.search(start)):
            start += os.read(descriptor, _MOST_BYTES)
            end = _BLANK_LINE.search(start)
    finally:
        os.close(descriptor)
    return fingerprint(start[: end.start()] if end else start)
