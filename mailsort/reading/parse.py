"""A message file to a `Message`."""

from mailsort.reading import headers
from mailsort.reading.dates import date_of
from mailsort.reading.identity import key_of
from mailsort.reading.message import Message
from mailsort.reading.mime import content_of
from mailsort.reading.parts import parts_of
from mailsort.reading.quoting import split_quotes
from mailsort.reading.source import read_source
from mailsort.reading.transfer import header_text
from mailsort.reading.words import words_of

MAX_OWN_WORDS = 600
MAX_QUOTED_WORDS = 300


def read_message(path: str) -> Message:
    """Raises OSError or UnreadableMessageError."""
    source = read_source(path)
    raw = source.headers
    sender_name, sender = headers.first_mailbox(raw.get(b"from", b""))
    list_id, list_name = headers.list_of(raw)
    to = raw.get(b"to", b"")
    text, attachments = content_of(parts_of(source))
    own, quoted = split_quotes(text)
    return Message(
        key=key_of(source),
        subject=header_text(raw.get(b"subject", b"")),
        sender=sender,
        sender_name=sender_name,
        recipients=headers.addresses_in(b"%s,%s" % (to, raw.get(b"cc", b""))),
        recipient_name=headers.first_mailbox(to)[0] if to.count(b"<") == 1 else "",
        list_id=list_id,
        list_name=list_name,
        automated=headers.is_automated(raw, sender),
        message_id=headers.message_id_of(raw),
        references=headers.references_of(raw),
        date=date_of(raw),
        attachments=attachments,
        words=" ".join(words_of(own, MAX_OWN_WORDS)),
        quoted_words=" ".join(words_of(quoted, MAX_QUOTED_WORDS)),
    )


def read_text(path: str) -> str:
    """The body as a person would read it, quotes and all."""
    return content_of(parts_of(read_source(path))).text
