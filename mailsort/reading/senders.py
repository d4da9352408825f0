"""Who wrote a message, when a list, an alias service or Exchange has put something else in From."""

import re
from functools import lru_cache
from typing import NamedTuple

from mailsort.reading.headers import MAX_MAILBOX_BYTES, addresses_in, exchange_addresses, first_mailbox

_AROUND_NAME = "\"' ,;:-"

# Lists and alias services keep the author in these.
_ORIGINAL_FROM = (
    *(b"x-original-from", b"x-simplelogin-original-from", b"x-anonaddy-original-from-header"),
    *(b"duck-original-from", b"x-mailman-original-from"),
)
_LIST_HEADERS = frozenset({b"list-id", b"list-post", b"mailing-list", b"x-beenthere"})
_VIA = re.compile(r" [(\[]?via .*", re.IGNORECASE)
_ADDRESS_IN_NAME = re.compile(r"(?<![\w.+-])([\w.+-]++)(?:@| at |\(a\))([\w-]++(?:\.[\w-]++)+)")
_ADDRESS_IN_ADDRESS = (
    # ida=example.org@groups.example, ida=40example.org@dmarc.example, alias+ida=example.org@relay.example
    re.compile(r"(?:[^+=]*+\+)?([^=@]++)=(?:40)?([\w-]++(?:\.[\w-]++)+)@.*"),
    # ida_at_example.org_alias@relay.example, ida_at_example_org_k8x9_1a2b@relay.example
    re.compile(r"(.+?)_at_([a-z0-9-]++(?:\.[a-z0-9-]++)+|[\w-]+_[a-z]{2,}+)_[\w.-]++@.*"),
    re.compile(r"(.+)@(.+\..+)\.(?:invalid|dmarc\.fail)"),
)


class Author(NamedTuple):
    name: str
    address: str
    via: str = ""
    """The address in From, if that is another."""


def author_of(headers: dict[bytes, bytes]) -> Author:
    """The author behind a list or an alias service that has put its own address in From."""
    name, address = first_mailbox(headers.get(b"from", b""))
    real_name, real = _kept_in_a_header(headers, name, address) or _spelled_out(name, address)
    # Some robots spell the recipient's address in their own.
    if real != address and "=" in address and real.endswith(addresses_in(headers.get(b"to", b""))):
        return Author(name, address)
    return Author(real_name, real, "" if real == address else address)


def _kept_in_a_header(headers: dict[bytes, bytes], name: str, address: str) -> tuple[str, str] | None:
    for header in _ORIGINAL_FROM:
        if header in headers and "@" in (original := first_mailbox(headers[header]))[1]:
            return original[0] or _spelled_out(_VIA.sub("", name), address)[0], original[1]
    if _LIST_HEADERS.isdisjoint(headers):
        return None
    # The word between the author's name and the list's may be in any language.
    if not _VIA.search(name) and address not in addresses_in(headers.get(b"list-post", b"")):
        return None
    others = [
        first_mailbox(mailbox)
        for header in (b"reply-to", b"cc")
        for mailbox in re.findall(rb'(?:"[^"]*+"|[^,])+', headers.get(header, b"")[:MAX_MAILBOX_BYTES])
    ]
    for other_name, other in others:
        if other != address and other_name and name.lstrip("\"'").startswith(other_name):
            return other_name, other
    if not _VIA.search(name):
        return None
    own_name, spelled = _spelled_out(name, address)
    own_name = _VIA.sub("", own_name).strip(_AROUND_NAME)
    for header in (b"x-original-sender", b"x-mailfrom", b"reply-to"):
        for other in addresses_in(headers.get(header, b"")):
            if other != address and other not in addresses_in(headers.get(b"list-post", b"")):
                return own_name, other
    return own_name, spelled


@lru_cache(maxsize=4096)
def _spelled_out(name: str, address: str) -> tuple[str, str]:
    """The author's address may be written into the name or the address that replaces it."""
    if in_directory := exchange_addresses(address):
        return name, in_directory[0]
    if found := _ADDRESS_IN_NAME.search(name):
        # Anyone can put an address in a name, so the relay has to bear it out.
        spelled = ".+".join(re.sub(r"[\W_]", ".", part) for part in found.groups()).lower()
        if _VIA.search(name, found.end()) or re.search(spelled, address.partition("@")[0]):
            return name[: found.start()].strip(f"{_AROUND_NAME}(<"), f"{found[1]}@{found[2]}".lower()
    for pattern in _ADDRESS_IN_ADDRESS:
        if match := pattern.fullmatch(address):
            return _VIA.sub("", name), f"{match[1]}@{match[2].replace('_', '.')}"
    return name, address
