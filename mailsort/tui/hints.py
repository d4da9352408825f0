"""The line of keys at the foot of a screen or dialog."""

from collections.abc import Sequence
from typing import NamedTuple

from mailsort.tui.lines import Line, Span, width_of


class Hint(NamedTuple):
    key: str
    name: str
    action: str = ""


def hint_line(hints: Sequence[Hint], width: int) -> Line:
    """As many as there is room for, from the first."""
    line: Line = []
    for key, name, action in hints:
        spans = [Span("  " if line else ""), Span(key, "key", action), Span(f" {name}", "muted", action)]
        if width_of(line + spans) > width:
            break
        line += spans
    return line
