"""The text and attachment names of a message."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mailsort.reading.html import html_to_text
from mailsort.reading.parts import ENCLOSING_TYPES, Part
from mailsort.reading.source import MAX_BYTES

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


class Content(NamedTuple):
    text: str
    attachments: tuple[str, ...]


def content_of(message: Part, depth: int = 0) -> Content:
    """What a person sees of a message. Enclosed messages follow it, as if they were forwarded inline."""
    leaves = list(_leaves(message))
    texts = [_text_of(message)]
    names = [
        leaf.file_name
        for leaf in leaves
        if leaf.file_name and not _MEANINGLESS_NAME.fullmatch(leaf.file_name)
    ]
    enclosed = [leaf for leaf in leaves if leaf.media_type in ENCLOSING_TYPES]
    for leaf in enclosed[: MAX_ENCLOSED_MESSAGES if depth < MAX_ENCLOSURE_DEPTH else 0]:
        text, attachments = content_of(leaf.children[0], depth + 1)
        texts.append(f"----- Forwarded message -----\n{text}")
        names += attachments
    return Content("\n".join(texts), tuple(dict.fromkeys(names)))


def _text_of(part: Part) -> str:
    if part.is_attachment or _CRYPTOGRAPHIC_TYPE.match(part.media_type):
        return ""
    if part.media_type == "text/html":
        return html_to_text(part.text(MAX_BYTES))
    if part.media_type == "text/enriched":
        return _ENRICHED_MARKUP.sub(r"\1", part.text(MAX_PLAIN_BYTES))
    if not part.media_type.startswith(("text/plain", "text/markdown", "multipart/")):
        return ""
    # That takes in a multipart whose boundary never appears.
    if not part.children:
        return part.text(MAX_PLAIN_BYTES)
    texts = map(_text_of, part.children)
    return (
        _best_alternative(texts)
        if part.media_type == "multipart/alternative"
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


def _leaves(part: Part) -> Iterator[Part]:
    if _CRYPTOGRAPHIC_TYPE.match(part.media_type):
        return
    if not part.media_type.startswith("multipart/"):
        yield part
        return
    for child in part.children:
        # The pictures of an HTML page are not what a person calls attachments.
        is_decoration = part.media_type == "multipart/related" and child.media_type.startswith("image/")
        if child.is_attachment or not is_decoration:
            yield from _leaves(child)
