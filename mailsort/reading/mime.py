"""The text and attachment names of a message."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mailsort.reading.html import html_to_text
from mailsort.reading.outline import Node, structure_of
from mailsort.reading.source import MAX_BYTES, Source, split_source
from mailsort.reading.transfer import body_text, media_type_of, payload_of

MAX_PLAIN_BYTES = 64 * 1024
MAX_ENCLOSED_MESSAGES = 5
MAX_ENCLOSURE_DEPTH = 2
MAX_STUB_CHARACTERS = 400
"""A text alternative this short, links aside, may only say where to find the real message."""

_CRYPTOGRAPHIC_TYPE = re.compile(r"multipart/encrypted|application/(?:x-)?(?:pgp-|pkcs7-)")
_MEANINGLESS_NAME = re.compile(
    r"(?:signature|encrypted|msg|openpgp_\w+)\.asc|smime\.p7[smz]|winmail\.dat|noname(?:\.\w+)?"
    r"|(?:att\d{5}|image\d{3}|untitled[ \w]*|outlook-\w{8})\.\w+",
    re.IGNORECASE,
)
_LINK = re.compile(r"https?://\S+")
_ENRICHED_MARKUP = re.compile(r"<(<)|<param>[^<]*+</param>|</?[\w-]{1,60}>", re.IGNORECASE)
_PLAIN_TYPES = ("text/plain", "text/enriched", "text/markdown")


class Content(NamedTuple):
    text: str
    attachments: tuple[str, ...]


def content_of(source: Source, depth: int = 0) -> Content:
    media_type, _ = media_type_of(source.headers.get(b"content-type", b""))
    if media_type == b"text/html":
        return Content(_html_text(source), ())
    if media_type.startswith(b"text"):
        return Content(_plain_text(source, media_type.decode("latin-1")), ())
    root, parts = structure_of(source)
    if media_type.startswith(b"multipart/") and len(parts) == 1 and not _is_cryptographic(root):
        return Content(body_text(source, MAX_PLAIN_BYTES), ())  # The boundary never appears.
    leaves = list(_leaves(root))
    texts = [_text_of(root, parts)]
    names = [leaf.filename for leaf in leaves if _is_named_by_sender(leaf)]
    enclosed = [leaf for leaf in leaves if leaf.media_type in ("message/rfc822", "message/global")]
    for leaf in enclosed[: MAX_ENCLOSED_MESSAGES if depth < MAX_ENCLOSURE_DEPTH else 0]:
        message = split_source(payload_of(parts[leaf.number]).replace(b"\r", b""))
        text, attachments = content_of(message, depth + 1)
        texts.append(f"----- Forwarded message -----\n{text}")
        names += attachments
    return Content("\n".join(texts), tuple(dict.fromkeys(names)))


def _text_of(node: Node, parts: list[Source]) -> str:
    if node.disposition == "attachment" or _is_cryptographic(node):
        return ""
    if node.media_type in _PLAIN_TYPES:
        return _plain_text(parts[node.number], node.media_type)
    if node.media_type == "text/html":
        return _html_text(parts[node.number])
    texts = (_text_of(child, parts) for child in node.children)
    return (
        _best_alternative(texts)
        if node.media_type == "multipart/alternative"
        else "\n".join(filter(None, texts))
    )


def _best_alternative(texts: Iterator[str]) -> str:
    """The first, which is the plainest, unless it is a stub and a later one says much more."""
    best, best_length = "", 0
    for text in texts:
        length = len(_LINK.sub("", text[: 10 * MAX_STUB_CHARACTERS]).strip())
        if length > 2 * best_length:
            best, best_length = text, length
        if best_length > MAX_STUB_CHARACTERS:
            break
    return best


def _plain_text(part: Source, media_type: str) -> str:
    text = body_text(part, MAX_PLAIN_BYTES)
    return _ENRICHED_MARKUP.sub(r"\1", text) if media_type == "text/enriched" else text


def _html_text(part: Source) -> str:
    return html_to_text(body_text(part, MAX_BYTES))


def _leaves(node: Node) -> Iterator[Node]:
    if _is_cryptographic(node):
        return
    if not node.children:
        yield node
    for child in node.children:
        # The pictures of an HTML page are not what a person calls attachments.
        is_decoration = node.media_type == "multipart/related" and child.media_type.startswith("image/")
        if child.disposition == "attachment" or not is_decoration:
            yield from _leaves(child)


def _is_cryptographic(node: Node) -> bool:
    return bool(_CRYPTOGRAPHIC_TYPE.match(node.media_type))


def _is_named_by_sender(node: Node) -> bool:
    return bool(node.filename) and not _MEANINGLESS_NAME.fullmatch(node.filename)
