"""Who a message is from and to, and which list and thread it belongs to."""

import re
from functools import lru_cache

from mailparser.utils import get_addresses

from mailsort.reading.source import Source, every_header
from mailsort.reading.transfer import header_text, to_text

MAX_MAILBOX_BYTES = 1000
MAX_RECIPIENTS = 50
MAX_REFERENCES = 8

# What mail-parser refuses for want of a domain, such as "Mail Delivery Subsystem <MAILER-DAEMON>".
_NO_DOMAIN = re.compile(r"(?P<name>[^<]*+)<(?P<bracketed>.*)>|(?P<bare>[^(]*+)\((?P<comment>.*)\)")
_UNQUOTED_COMMA = re.compile(r'[^"@<,]++,[^"@<]++<[^<]*>')
_ARCHIVED = re.compile(r"^([\w.+'=-]++) at ([\w-]++\.[\w.-]++)(?= \(|$)")
_ADDRESS = re.compile(r'(?:"(?P<quoted>[^"\\]*+)" ?|(?P<name>[^"<>@:;\\]*+))<(?P<address>[^<>\s:]++)>')
_ADDRESS_THEN_NAME = re.compile(r'(?P<address>[^"<>(),:;]++)(?:\((?P<name>.*)\))?')
# What mail-parser refuses for want of a domain, such as "Mail Delivery Subsystem <MAILER-DAEMON>".
_NO_DOMAIN = re.compile(r"(?P<name>[^<]*+)<(?P<bracketed>.*)>|(?P<bare>[^(]*+)\((?P<comment>.*)\)")
_UNQUOTED_COMMA = re.compile(r'[^"@<,]++,[^"@<]++<[^<]*>')
_ARCHIVED = re.compile(r"^([\w.+'=-]++) at ([\w-]++\.[\w.-]++)(?= \(|$)")
_ADDRESS = re.compile(r"(?<![\w.+'=-])'?([\w.+'=-]++@[\w-]++(?:\.[\w-]++)*)")
# /O=ACME/OU=SALES/CN=RECIPIENTS/CN=IFENN, and the same wrapped as IMCEAEX-_O=ACME_OU=...@acme.example
_EXCHANGE_PATH = re.compile(
    r"(?:/|imceaex-_)o=([^/_<>,]++)[^<>,@]{0,300}[/_]cn=(?:[0-9a-f]{20,}+-)?([^/<>,@\"]++)(?:@[\w.-]++)?"
)
_DELIVERY_HEADERS = frozenset(
    {b"delivered-to", b"x-original-to", b"envelope-to", b"x-envelope-to", b"x-delivered-to"}
)
# Proton Mail Bridge adds ids of its own to References, under names that are no hosts.
_BRIDGE_IDS = (".internalid", ".conversationid")
_BRACKETED = re.compile(r"<([^<>\s]++)>")
_MACHINE_SENDER = re.compile(r"no[-_.]?reply|do[-_.]?not[-_.]?reply|notif|newsletter|mailer-daemon")
_MACHINE_HEADERS = frozenset({b"list-id", b"list-unsubscribe", b"list-post", b"mailing-list", b"feedback-id"})


@lru_cache(maxsize=16384)
def first_mailbox(raw: bytes) -> tuple[str, str]:
    """The name and address that an address header starts with. A name alone is its own address."""
    text = " ".join(to_text(raw[:MAX_MAILBOX_BYTES]).split())
    if (bare := _ADDRESS.fullmatch(text)) and bare[1] == text:
        return "", text.lower()
    name, address = next(iter(get_addresses(text)), ("", ""))
    if not address or " " in address or _UNQUOTED_COMMA.fullmatch(text):
        name, address = _improper_mailbox(header_text(text.encode()))
    return header_text(name.encode()).strip("\"' "), address.lower()


def _improper_mailbox(text: str) -> tuple[str, str]:
    text = _ARCHIVED.sub(r"\1@\2", text)
    if match := _NO_DOMAIN.fullmatch(text):
        if match["bracketed"] is not None:
            return match["name"], (match["bracketed"] or match["name"]).strip()
        if " " not in match["bare"].strip():
            return match["comment"], match["bare"].strip()
    if found := _ADDRESS.search(text):
        name = text[: found.start()].removesuffix("mailto:").removesuffix("SMTP:") or text[found.end() :]
        return name.strip("\"' ,;:-<>[]()"), found[1]
    return text if " " in text and "/" not in text else "", text.strip('"')


@lru_cache(maxsize=2048)
def addresses_in(raw: bytes) -> tuple[str, ...]:
    # A pattern, because a full parse of long recipient lists costs more than the rest of the message.
    text = to_text(raw).lower()
    return tuple(dict.fromkeys(_ADDRESS.findall(text) + exchange_addresses(text)))[:MAX_RECIPIENTS]


def exchange_addresses(text: str) -> list[str]:
    """Exchange's directory paths in lower-case text, each shortened to user@organisation."""
    paths = _EXCHANGE_PATH.findall(text) if "cn=" in text else []
    return [".".join(user.split()) + "@" + "-".join(organisation.split()) for organisation, user in paths]


def delivered_to(source: Source) -> tuple[str, ...]:
    """Every address that a server has delivered the message to. Forwarding makes it several."""
    if _DELIVERY_HEADERS.isdisjoint(source.headers):
        return ()
    return addresses_in(
        b",".join([value for name, value in every_header(source.head) if name.lower() in _DELIVERY_HEADERS])
    )


def message_id_of(headers: dict[bytes, bytes]) -> str:
    text = headers.get(b"message-id", b"").decode("latin-1")
    return match[1] if (match := _BRACKETED.search(text)) else text.strip("<> \t\n")


def references_of(headers: dict[bytes, bytes]) -> tuple[str, ...]:
    """A long chain is cut to its root and its latest links."""
    raw = headers.get(b"references", b"") + headers.get(b"in-reply-to", b"")
    if not raw:
        return ()
    ids = [
        each
        for each in dict.fromkeys(_BRACKETED.findall(raw.decode("latin-1")))
        if not each.endswith(_BRIDGE_IDS)
    ]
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
