"""The text and attachment names in a message's MIME structure."""

import logging
import re
from email import message_from_bytes
from email.message import Message as Part
from typing import NamedTuple

from mailparser import MailParser
from selectolax.lexbor import LexborHTMLParser

from mailsort.reading.charsets import to_text
from mailsort.reading.source import Source

logging.getLogger("mailparser").setLevel(logging.CRITICAL)

_CONTENT_HEADERS = (b"content-type", b"content-transfer-encoding", b"content-disposition")
_BINARY_PAYLOAD = re.compile(
    rb"(\ncontent-type:\s*(?:application|image|audio|video)/(?:.+\n){1,20}\n)(?:[A-Za-z0-9+/=]+\n)++", re.I
)


class Content(NamedTuple):
    text: str
    attachments: tuple[str, ...]


def content_of(source: Source) -> Content:
    headers = [(name, source.headers[name]) for name in _CONTENT_HEADERS if name in source.headers]
    if source.headers.get(b"content-type", b"text/")[:5].lower() == b"text/":
        part = Part()
        for name, value in headers:
            part[name.decode()] = value.decode("latin-1")
        part.set_payload(source.body)
        return Content(_text_of(part), ())
    head = b"".join(b"%s: %s\n" % header for header in headers)
    mail = MailParser(message_from_bytes(head + b"\n" + _BINARY_PAYLOAD.sub(rb"\1", source.body)))
    parts = [part for part in mail.message.walk() if part.get_content_disposition() != "attachment"]
    plain = "\n".join(_text_of(part) for part in parts if part.get_content_type() == "text/plain")
    html = (_text_of(part) for part in parts if part.get_content_type() == "text/html")
    names = tuple(attachment["filename"] for attachment in mail.attachments)
    return Content(plain if plain.strip() else "\n".join(html), names)


def _text_of(part: Part) -> str:
    payload = part.get_payload(decode=True)
    text = to_text(payload, part.get_content_charset()) if isinstance(payload, bytes) else ""
    return _html_to_text(text) if part.get_content_subtype() == "html" else text


def _html_to_text(html: str) -> str:
    page = LexborHTMLParser(html)
    page.strip_tags(["head", "script", "style"])
    return page.text(separator="\n")
