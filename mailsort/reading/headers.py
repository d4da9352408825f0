"""The meaning of single headers."""

import re
from email.errors import HeaderParseError
from email.header import decode_header
from email.utils import mktime_tz, parsedate_tz
from functools import lru_cache

from mailparser.utils import get_addresses

from mailsort.reading.charsets import to_text

MAX_HEADER_BYTES = 2000
MAX_RECIPIENTS = 50
MAX_REFERENCES = 8

_ADDRESS = re.compile(r"(?<![\w.+'=-])[\w.+'=-]+@[\w-]+(?:\.[\w-]+)*")
_BRACKETED = re.compile(r"<([^<>\s]+)>")
_ENCODED_WORDS = re.compile(r"(?:=\?[^?\s]+\?[bq]\?[^?]*\?=\s*(?==\?))*=\?[^?\s]+\?[bq]\?[^?]*\?=", re.I)
_MACHINE_SENDER = re.compile(r"no[-_.]?reply|do[-_.]?not[-_.]?reply|notif|newsletter|mailer-daemon")
_MACHINE_HEADERS = frozenset({b"list-id", b"list-unsubscribe", b"list-post", b"mailing-list", b"feedback-id"})


def text_of(raw: bytes) -> str:
    """A header as a person would read it: unfolded, with its encoded words decoded."""
    text = " ".join(to_text(raw[:MAX_HEADER_BYTES]).split())
    return _ENCODED_WORDS.sub(_decode_words, text) if "=?" in text else text


def _decode_words(words: re.Match[str]) -> str:
    try:
        chunks = decode_header(words[0])
    except HeaderParseError:
        return words[0]
    return "".join(
        to_text(chunk, charset) if isinstance(chunk, bytes) else chunk for chunk, charset in chunks
    )


@lru_cache(maxsize=20_000)
def first_mailbox(raw: bytes) -> tuple[str, str]:
    """The name and address that an address header starts with."""
    text = to_text(raw[:MAX_HEADER_BYTES])
    name, address = next(iter(get_addresses(text)), ("", ""))
    return text_of(name.encode(errors="replace")), (address or text_of(raw)).lower()


def addresses_in(raw: bytes) -> tuple[str, ...]:
    # A pattern, because a full parse of long recipient lists costs more than the rest of the message.
    return tuple(dict.fromkeys(_ADDRESS.findall(to_text(raw[:MAX_HEADER_BYTES]).lower())))[:MAX_RECIPIENTS]


def message_ids_in(raw: bytes) -> tuple[str, ...]:
    """A long chain is cut to its root and its latest links."""
    ids = list(dict.fromkeys(_BRACKETED.findall(raw.decode("latin-1"))))
    del ids[1 : 1 - MAX_REFERENCES]
    return tuple(ids)


def list_of(headers: dict[bytes, bytes]) -> tuple[str, str]:
    """The identifier and description of the mailing list that a message came through."""
    if raw := headers.get(b"list-id"):
        description, _, identifier = text_of(raw).rpartition("<")
        return identifier.strip("> ").lower(), description.strip('" ')
    posting = addresses_in(headers.get(b"list-post") or headers.get(b"mailing-list", b""))
    return (posting[0].replace("-help@", "@").replace("@", "."), "") if posting else ("", "")


def is_automated(headers: dict[bytes, bytes], sender: str) -> bool:
    return bool(
        not _MACHINE_HEADERS.isdisjoint(headers)
        or headers.get(b"precedence", b"").lower().strip() in (b"bulk", b"list", b"junk")
        or headers.get(b"auto-submitted", b"no").lower().strip() != b"no"
        or _MACHINE_SENDER.search(sender)
    )


def date_of(raw: bytes) -> int:
    try:
        parts = parsedate_tz(raw[:100].decode("latin-1"))
        return mktime_tz((*parts[:9], parts[9] or 0)) if parts else 0
    except (ValueError, OverflowError):
        return 0
