"""Wording and untrusted text, as every front end shows them."""

import re

# Control characters start escape sequences, direction overrides reorder the rest of the line,
# and lone surrogates (from file names) cannot be encoded.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain(text: str) -> str:
    """One line that a terminal shows as it is."""
    return _UNPRINTABLE.sub(" ", text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
