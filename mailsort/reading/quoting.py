"""Tells what the sender wrote from what they quoted, and drops what nobody reads."""

import re

MAX_CHARACTERS = 12_000

_SIGNATURE = re.compile(r"\n(?:-- ?|_{30,})\n(?:(?!>|From:).*\n){0,12}.*\Z")
_FORWARDED = re.compile(
    r"\n[ \t]*(?:-{3,} ?(?:Original Message|Forwarded|Urspr|Message d)|From: .*\n(?:Sent|Date):)"
)
_QUOTED_LINE = re.compile(r"\n[ \t]*[>|](.*)")
_ROUTING_LINE = re.compile(r"\n[ \t>]*(?:From|To|[Cc]c|Sent|Date|Von|An|Gesendet):.*")
_ATTRIBUTION = re.compile(r"\n.*(?:wrote|writes|schrieb.{0,80}|écrit ?|escribió):(?=\s)")
_LINK = re.compile(r"://([\w.-]*)\S*")


def split_quotes(text: str) -> tuple[str, str]:
    """The sender's own text and the quoted text, without signature, routing lines and link paths."""
    text = _SIGNATURE.sub("", "\n" + text[:MAX_CHARACTERS].rstrip())
    text = _LINK.sub(r" \1", text.partition("-----BEGIN PGP MESSAGE")[0])
    text = _ATTRIBUTION.sub("", text)
    start = forwarded.start() if (forwarded := _FORWARDED.search(text)) else len(text)
    pieces = _QUOTED_LINE.split(_ROUTING_LINE.sub("", text[:start]))
    return "\n".join(pieces[::2]), "\n".join([*pieces[1::2], _ROUTING_LINE.sub("", text[start:])])
