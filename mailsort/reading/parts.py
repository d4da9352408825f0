"""The MIME parts of a message, as mail-parser reads them."""

import logging
import re
from functools import cached_property, lru_cache
from typing import NamedTuple

from mailparser import MailParser
from mailparser.exceptions import MailParserError
from mailparser.utils import (
    RECOVERING_POLICY,
    BytesMessage,
    decode_base64_payload,
    mime_charset,
    mime_filename,
)

from mailsort.reading.source import MAX_HEADER_BYTES, Source, UnreadableMessageError, split_source
from mailsort.reading.transfer import header_text, to_text, unflow

MAX_PARTS = 400
"""Counted in lines that start with two dashes, as a delimiter does."""
MAX_PLAIN_BYTES = 64 * 1024
ENCLOSING_TYPES = ("message/rfc822", "message/global")

_MIME_HEADERS = ("content-type", "content-transfer-encoding", "content-disposition")
_NO_TEXT = re.compile(rb"\ncontent-type:\s*+(?:image|audio|video|application)/(?!ics)", re.IGNORECASE)
# Some list servers append their footer to a base64 body as it is: after a rule, or as a paragraph of prose.
_FOOTER = re.compile(r"\n(?:[-_]{2}|\n[A-Za-z0-9+/=]*+.)")

# It would print a traceback for each message that it gives up on.
logging.getLogger("mailparser").setLevel(logging.CRITICAL)


class _Declared(NamedTuple):
    """What a part's headers say of it."""

    media_type: str
    is_attachment: bool
    file_name: str
    is_base64: bool
    charset: str | None
    is_flowed: bool
    deletes_space: bool


class Part:
    """A message or a part of one. The one child of `message/rfc822` is the enclosed message."""

    def __init__(self, message: BytesMessage) -> None:
        self._message = message
        headers = tuple(header for header in message.raw_items() if header[0].lower() in _MIME_HEADERS)
        self._declared = _declared(headers, message.get_default_type())
        self.media_type, self.is_attachment, self.file_name = self._declared[:3]
        self.children = list(map(Part, message.get_payload())) if message.is_multipart() else []
        if self._declared.is_base64 and self.media_type in ENCLOSING_TYPES and not self.children[0].children:
            # The parser took the encoded lines for the body of a message without headers.
            enclosed = decode_base64_payload(message.get_payload(0).get_payload())
            self.children = [parts_of(split_source(enclosed.replace(b"\r", b"")))]

    def walk(self) -> list["Part"]:
        """This part and all below it, parents first."""
        return [self, *(part for child in self.children for part in child.walk())]

    @cached_property
    def text(self) -> str:
        """The decoded payload of a part that has no children."""
        if self._declared.is_base64:
            payload = decode_base64_payload(
                _FOOTER.split(self._message.get_payload().lstrip(), maxsplit=1)[0]
            )
        else:
            payload = self._message.get_payload(decode=True)
        text = to_text(
            payload if self.media_type == "text/html" else payload[:MAX_PLAIN_BYTES], self._declared.charset
        )
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return unflow(text, delete_space=self._declared.deletes_space) if self._declared.is_flowed else text


class _TreeOnly(MailParser):  # type: ignore[misc]
    def parse(self) -> None:
        """Leaves out the step that copies every attachment and alternative: two thirds of the time."""


def parts_of(source: Source) -> Part:
    """The root of a message's parts. Raises UnreadableMessageError if mail-parser gives up."""
    names = filter(source.headers.__contains__, map(str.encode, _MIME_HEADERS))
    head = b"".join([b"%s: %s\n" % (name, source.headers[name]) for name in names])
    body = b"\n--".join(map(_capped, source.body.split(b"\n--", MAX_PARTS + 1)[: MAX_PARTS + 1]))
    try:
        return Part(_TreeOnly.from_bytes(b"%s\n%s" % (head, body)).message)
    except (MailParserError, RecursionError) as error:
        raise UnreadableMessageError("its parts are damaged or nested too deeply") from error


def _capped(stretch: bytes) -> bytes:
    """The parser goes line by line, and of a picture or a document only the headers are of use."""
    if len(stretch) > MAX_HEADER_BYTES and _NO_TEXT.search(head := stretch.partition(b"\n\n")[0]):
        return head + b"\n\n"
    return stretch


@lru_cache(maxsize=256)
def _declared(headers: tuple[tuple[str, str], ...], default_type: str) -> _Declared:
    """Most parts have the same few headers, and reading parameters is slow."""
    part = BytesMessage(RECOVERING_POLICY)
    part.set_default_type(default_type)
    for name, value in headers:
        # As text, or raw 8-bit bytes in a file name would be lost.
        part.set_raw(name, to_text(value[:MAX_HEADER_BYTES].encode(errors="surrogateescape")))
    charset = mime_charset(part)
    return _Declared(
        part.get_content_type(),
        part.get_content_disposition() == "attachment",
        header_text((mime_filename(part) or "").encode(errors="replace")),
        part.transfer_encoding().mechanism == "base64",
        None if charset == "us-ascii" else charset,  # In MIME, that is the same as no label.
        str(part.get_param("format")).lower() == "flowed",
        str(part.get_param("delsp")).lower() == "yes",
    )
