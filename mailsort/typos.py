"""The slips behind a syntax error that cannot be seen, or that a parser's message does not name."""

import re

_SLIPS = {
    "[\xa0\u2007\u202f]": "a no-break space. Type an ordinary space in its place",
    "[\u200b-\u200d\u2060\ufeff]": "an invisible character. Type the line again",
    "[“”„‘’]": 'a curly quote. Type a straight one (") in its place',
    "^ *```": "a Markdown fence. Remove that line",
    r"^\s*(?://|/\*)": "a comment of a kind that this file cannot have. Remove that line",
}
_QUOTED = re.compile(r'"(?>(?:\\.|[^"\\]++)*)"')


def slip_in(text: str, line: int) -> str | None:
    """A sentence on what a word processor or a web page has left in that line, outside its strings."""
    bare = _QUOTED.sub("", text.split("\n", line)[line - 1])
    return next((f"Line {line} has {slip}." for sign, slip in _SLIPS.items() if re.search(sign, bare)), None)
