"""Names as addresses and list identifiers write them."""

import re
import unicodedata


def as_in_address(text: str) -> str:
    """The way a name is written in an address: `saltandsimmer` for "Salt & Simmer"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold().replace("&", "and"))))


def is_token(label: str) -> bool:
    """Whether a label is a hash or an account number, rather than a name such as `ipv6-ops` or `rfc822`."""
    return (
        bool(re.search(r"\d{5}|\d[a-z]+\d+[a-z]|^\d+$|[b-df-hj-np-tv-xz]{7}", label, re.IGNORECASE))
        or max(map(len, re.split(r"[-_+]", label))) > 24
    )
