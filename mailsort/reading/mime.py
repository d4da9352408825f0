"""The text and attachment names of a message."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mailsort.reading.html import has_markup, html_to_text, says_the_same
from mailsort.reading.invitations import CALENDAR_TYPES, invitation_texts
from mailsort.reading.parts import ENCLOSING_TYPES, Part

MAX_ENCLOSED_MESSAGES = 5
MAX_ENCLOSURE_DEPTH = 2

_CRYPTOGRAPHIC_TYPE = re.compile(r"multipart/encrypted|application/(?:x-)?(?:pgp-|pkcs7-)")
_MEANINGLESS_NAME = re.compile(
    r"(?:signature|encrypted|msg|openpgp_\w+)\.asc|smime\.p7[smz]|winmail\.dat|noname(?:\.\w+)?"
    r"|(?:att\d{5}|image\d{3}|untitled[ \w]*|outlook-\w{8})\.\w+",
    re.IGNORECASE,
)
_PAGE_START = re.compile(
    r"\s*+<(?:!doctype html|html|head|body|meta|style|div|table|center|p)[\s>]", re.IGNORECASE
)
_COMPARED_CHARACTERS = 60
_ENRICHED_MARKUP = re.compile(r"<(<)|<param>[^<]*+</param>|</?[\w-]{1,60}>", re.IGNORECASE)


class Content(NamedTuple):
    text: str
    attachments: tuple[str, ...]


def content_of(message: Part, depth: int = 0) -> Content:
    """What a person sees of a message. Enclosed messages follow it, as if they were forwarded inline."""
    leaves = list(_leaves(message))
    body = _text_of(message)
    texts = list(filter(None, [*_invitation(leaves, body), body]))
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
        return html_to_text(part.text)
    if part.media_type == "text/enriched":
        return _ENRICHED_MARKUP.sub(r"\1", part.text)
    if not part.media_type.startswith(("text/plain", "text/markdown", "multipart/")):
        return ""
    # That takes in a multipart whose boundary never appears.
    if not part.children:
        return html_to_text(part.text) if _PAGE_START.match(part.text) and "</" in part.text else part.text
    if part.media_type == "multipart/alternative":
        return _best_alternative(part.children)
    return "\n".join(filter(None, map(_text_of, part.children)))


def _best_alternative(parts: list[Part]) -> str:
    """People see the HTML. The plain text is quicker to read and marks quotes better, so it may stand in."""
    pages = [part for part in parts if any(each.media_type == "text/html" for each in part.walk())]
    plain = next(filter(str.strip, (_text_of(part) for part in parts if part not in pages)), "")
    if not pages:
        return plain
    page = next(each for each in pages[-1].walk() if each.media_type == "text/html")
    return plain if plain and says_the_same(plain, page.text) else _text_of(pages[-1]) or plain


def _invitation(leaves: list[Part], text: str) -> list[str]:
    """What the first calendar part adds to the text."""
    calendar = next((leaf for leaf in leaves if leaf.media_type in CALENDAR_TYPES), None)
    if calendar is None:
        return []
    said = " ".join(text.split())
    texts = (html_to_text(each) if has_markup(each) else each for each in invitation_texts(calendar.text))
    return [each for each in texts if " ".join(each.split())[:_COMPARED_CHARACTERS] not in said]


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
