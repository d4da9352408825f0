"""A message file to a `Message`."""

from mailsort.reading import headers
from mailsort.reading.identity import key_of
from mailsort.reading.message import Message
from mailsort.reading.mime import content_of
from mailsort.reading.quoting import split_quotes
from mailsort.reading.source import read_source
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
    text, attachments = content_of(source)
    own, quoted = split_quotes(text)
    return Message(
        key=key_of(source),
        subject=headers.text_of(raw.get(b"subject", b"")),
        sender=sender,
        sender_name=sender_name,
        recipients=headers.addresses_in(b"%s,%s" % (to, raw.get(b"cc", b""))),
        recipient_name=headers.first_mailbox(to)[0] if to.count(b"<") == 1 else "",
        list_id=list_id,
        list_name=list_name,
        automated=headers.is_automated(raw, sender),
        message_id="".join(headers.message_ids_in(raw.get(b"message-id", b""))[:1]),
        references=headers.message_ids_in(raw.get(b"references", b"") + raw.get(b"in-reply-to", b"")),
        date=headers.date_of(raw.get(b"date", b"")),
        attachments=attachments,
        words=" ".join(words_of(own, MAX_OWN_WORDS)),
        quoted_words=" ".join(words_of(quoted, MAX_QUOTED_WORDS)),
    )


def read_text(path: str) -> str:
    """The body as a person would read it, quotes and all."""
    return content_of(read_source(path)).text
