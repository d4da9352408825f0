"""A key that finds a message again after a syncer has renamed or rewritten its file."""

import re
from hashlib import blake2b

from mailsort.reading.source import Source, read_source

_IDENTIFYING = (b"message-id", b"date", b"from", b"to", b"subject")
_COMPARED_BYTES = 2048

# OfflineIMAP writes a message anew: it may fold headers, end lines, escape "From " and close a MIME
# boundary in its own way.
_IGNORED = b" \t\n>"
_BOUNDARY_END = re.compile(rb"\n--.*--$", re.MULTILINE)


def content_key(path: str) -> str:
    return key_of(read_source(path))


def key_of(source: Source) -> str:
    fields = [source.headers.get(name, b"") for name in _IDENTIFYING]
    fields.append(_BOUNDARY_END.sub(b"", source.body[: 4 * _COMPARED_BYTES]))
    compared = b"\0".join([field.translate(None, _IGNORED)[:_COMPARED_BYTES] for field in fields])
    return blake2b(compared, digest_size=12).hexdigest()
