"""What the domain of an address says about who is behind it."""

from functools import lru_cache

_SECOND_LEVELS = {"ac", "co", "com", "edu", "gov", "ne", "net", "or", "org"}
_MAIL_PROVIDERS = """aol att bellsouth btinternet comcast cox earthlink excite fastmail free gmail gmx
googlemail hey hotmail icloud interia juno libero live mac mail mailbox me mindspring msn naver o2 onet
orange outlook pm pobox posteo prodigy proton protonmail qq rr sbcglobal seznam t-online tuta tutanota
verizon web webmail wp yahoo yandex zoho ymail rocketmail laposte sfr wanadoo freenet bluewin rambler sina
daum hanmail uol bol 126 163"""
MAIL_PROVIDERS = frozenset(_MAIL_PROVIDERS.split())
"""Where anyone can have an address, so that the domain says nothing about them."""


@lru_cache(maxsize=65536)
def organisation_of(address: str) -> str:
    """`bahn` for `noreply@mail.bahn.de`, and `bbc` for `news@bbc.co.uk`."""
    labels = address.partition("@")[2].split(".")[:-1]
    if len(labels) > 1 and labels[-1] in _SECOND_LEVELS:
        labels.pop()
    return labels[-1] if labels else ""
