"""Who a message is from and to, and which list and thread it belongs to."""

import re
from functools import lru_cache

from mailparser.utils import get_addresses

from mailsort.reading.transfer import header_text, to_text

MAX_MAILBOX_BYTES = 1000
MAX_RECIPIENTS = 50
MAX_REFERENCES = 8

# What mail-parser refuses for want of a domain, such as "Mail Delivery Subsystem <MAILER-DAEMON>".
_NOT_AN_ADDRESS = re.compile(r"(?P<name>[^<]*+)<(?P<bracketed>.*)>|(?P<bare>[^(]*+)\((?P<comment>.*)\)")
_ADDRESS = re.compile(r'(?:"(?P<quoted>[^"\\]*+)" ?|(?P<name>[^"<>@:;\\]*+))<(?P<address>[^<>\s:]++)>')
_ADDRESS_THEN_NAME = re.compile(r'(?P<address>[^"<>(),:;]++)(?:\((?P<name>.*)\))?')
_ADDRESS = re.compile(r"(?<![\w.+'=-])'?([\w.+'=-]++@[\w-]++(?:\.[\w-]++)*)")
_BRACKETED = re.compile(r"<([^<>\s]++)>")
_MACHINE_SENDER = re.compile(r"no[-_.]?reply|do[-_.]?not[-_.]?reply|notif|newsletter|mailer-daemon")
_MACHINE_HEADERS = frozenset({b"list-id", b"list-unsubscribe", b"list-post", b"mailing-list", b"feedback-id"})


@lru_cache(maxsize=4096)
def first_mailbox(raw: bytes) -> tuple[str, str]:
    """The name and address that an address header starts with."""
    text = " ".join(to_text(raw[:MAX_MAILBOX_BYTES]).split())
    name, address = next(iter(get_addresses(text)), ("", ""))
    if not address and (match := _NOT_AN_ADDRESS.fullmatch(text)):
        name, address = match["name"] or match["comment"] or "", match["bracketed"] or match["bare"] or ""
    address = address or next(iter(_ADDRESS.findall(text)), text)
    return header_text(name.encode()).strip("\"' "), header_text(address.encode()).lower()


@lru_cache(maxsize=2048)
def addresses_in(raw: bytes) -> tuple[str, ...]:
    # A pattern, because a full parse of long recipient lists costs more than the rest of the message.
    return tuple(dict.fromkeys(_ADDRESS.findall(to_text(raw).lower())))[:MAX_RECIPIENTS]


def message_id_of(headers: dict[bytes, bytes]) -> str:
    text = headers.get(b"message-id", b"").decode("latin-1")
    return match[1] if (match := _BRACKETED.search(text)) else text.strip("<> \t\n")


def references_of(headers: dict[bytes, bytes]) -> tuple[str, ...]:
    """A long chain is cut to its root and its latest links."""
    raw = headers.get(b"references", b"") + headers.get(b"in-reply-to", b"")
    if not raw:
        return ()
    ids = list(dict.fromkeys(_BRACKETED.findall(raw.decode("latin-1"))))
    del ids[1 : 1 - MAX_REFERENCES]
    return tuple(ids)


def list_of(headers: dict[bytes, bytes]) -> tuple[str, str]:
    """The identifier and description of the mailing list that a message came through."""
    if raw := headers.get(b"list-id"):
        description, _, identifier = header_text(raw).rpartition("<")
        # A comment may follow.
        return re.split(r"[>(]", identifier)[0].strip().lower(), description.strip('" ')
    posting = addresses_in(headers.get(b"list-post") or headers.get(b"mailing-list", b""))
    return (posting[0].replace("-help@", "@").replace("@", "."), "") if posting else ("", "")


def is_automated(headers: dict[bytes, bytes], sender: str) -> bool:
    return bool(
        not _MACHINE_HEADERS.isdisjoint(headers)
        or headers.get(b"precedence", b"").lower().strip() in (b"bulk", b"list", b"junk")
        or headers.get(b"auto-submitted", b"no").lower().strip() != b"no"
        or _MACHINE_SENDER.search(sender)
    )
