"""What is taken from a message file. Mail can make a parser run wild, so only `worker` calls this."""

from collections.abc import Sequence

from msgspec.structs import replace

from mailsort.reading import headers
from mailsort.reading.dates import date_of
from mailsort.reading.identity import key_of
from mailsort.reading.invitations import CALENDAR_TYPES, method_of
from mailsort.reading.kinds import kind_of
from mailsort.reading.message import Clues, Message
from mailsort.reading.mime import Content, content_of
from mailsort.reading.parts import Part, parts_of
from mailsort.reading.quoting import split_quotes
from mailsort.reading.senders import Author, author_of
from mailsort.reading.source import Source, every_header, read_source
from mailsort.reading.transfer import header_text
from mailsort.reading.urgency import urgency_of
from mailsort.reading.words import words_of

MAX_OWN_WORDS = 600
MAX_QUOTED_WORDS = 300


def messages_in(paths: Sequence[str]) -> list[Message]:
    """Each step is taken for all the files in turn, which keeps its code in the processor's cache."""
    sources = list(map(read_source, paths))
    roots = list(map(parts_of, sources))
    contents = list(map(content_of, roots))
    texts = [split_quotes(content.text) for content in contents]
    authors = [author_of(source.headers) for source in sources]
    messages = list(map(_message, sources, authors, contents, texts))
    clues = list(map(_clues, sources, roots, contents))
    messages = [
        replace(each, kind=kind) for each, kind in zip(messages, map(kind_of, messages, clues), strict=True)
    ]
    urgencies = map(urgency_of, messages, clues)
    return [replace(each, urgency=urgency) for each, urgency in zip(messages, urgencies, strict=True)]


def _message(source: Source, author: Author, content: Content, texts: tuple[str, str]) -> Message:
    raw, (own, quoted) = source.headers, texts
    list_id, list_name = headers.list_of(raw)
    to = raw.get(b"to", b"")
    return Message(
        key=key_of(source),
        subject=header_text(raw.get(b"subject", b"")),
        sender=author.address,
        sender_name=author.name,
        via=author.via,
        recipients=headers.addresses_in(b"%s,%s" % (to, raw.get(b"cc", b""))),
        recipient_name=headers.first_mailbox(to)[0] if to.count(b"<") == 1 else "",
        delivered_to=headers.delivered_to(source),
        list_id=list_id,
        list_name=list_name,
        automated=headers.is_automated(raw, author.address),
        message_id=headers.message_id_of(raw),
        references=headers.references_of(raw),
        lacks_in_reply_to=not raw.get(b"in-reply-to"),
        date=date_of(raw),
        attachments=content.attachments,
        words=" ".join(words_of(own, MAX_OWN_WORDS)),
        quoted_words=" ".join(words_of(quoted, MAX_QUOTED_WORDS)),
    )


def _clues(source: Source, root: Part, content: Content) -> Clues:
    parts = root.walk()
    pages = (part.text for part in parts if part.media_type == "text/html" and not part.is_attachment)
    return Clues(source.headers, tuple(map(_type_of, parts)), content.text, next(pages, ""))


def _type_of(part: Part) -> str:
    if part.media_type in CALENDAR_TYPES and (method := method_of(part.text)):
        return f"text/calendar;method={method}"
    return part.media_type


def text_in(path: str) -> str:
    return content_of(parts_of(read_source(path))).text


def headers_in(path: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, value in every_header(read_source(path).head):
        found.setdefault(name.decode().lower(), []).append(header_text(value))
    return found
