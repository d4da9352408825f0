"""A key that finds a message again after a syncer has renamed or rewritten its file."""

from hashlib import blake2b

from mailsort.reading.source import Source, read_source

_IDENTIFYING = (b"message-id", b"date", b"from", b"to", b"subject")
_BODY_BYTES = 2048


def content_key(path: str) -> str:
    return key_of(read_source(path))


def key_of(source: Source) -> str:
    # Without white space, because OfflineIMAP folds headers and ends lines in its own way.
    blanks = b" \t\r\n"
    headers = b"\0".join([source.headers.get(name, b"") for name in _IDENTIFYING]).translate(None, blanks)
    body = source.body[: 4 * _BODY_BYTES].translate(None, blanks)[:_BODY_BYTES]
    return blake2b(headers + b"\0" + body, digest_size=12).hexdigest()
