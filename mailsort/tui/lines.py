"""Lines of styled text. Nothing here is parsed as markup, so any text from mail can go in."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size

from mailsort.text import plain

_WORD = re.compile(r"\s*\S+")


class Span(NamedTuple):
    text: str
    role: str = ""
    """A key of `themes.styles_of`."""
    action: str = ""
    """The screen's action that a click runs. Never made from mail."""


Line = list[Span]


def fit(text: str, width: int) -> str:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    text = plain(text)
    if width <= 0:
        return ""
    return set_cell_size(text, width - 1) + "…" if cell_len(text) > width else set_cell_size(text, width)


def short_path(path: Path) -> str:
    return str("~" / path.relative_to(Path.home()) if path.is_relative_to(Path.home()) else path)


def width_of(line: Line) -> int:
    return sum(cell_len(plain(span.text)) for span in line)


def fit_line(line: Line, width: int) -> Line:
    """Exactly `width` cells, and free of control characters."""
    fitted: Line = []
    for text, role, action in line:
        needed = cell_len(text := plain(text))
        if needed > width:
            return [*fitted, Span(fit(text, width), role, action)]
        fitted.append(Span(text, role, action))
        width -= needed
    return [*fitted, Span(" " * width)]


def marked(line: Line, marks: Line, width: int) -> Line:
    """`marks` follow the line directly, and show even if it is too long."""
    room = min(width_of(line), width - width_of(marks))
    return fit_line([*fit_line(line, room), *marks], width)


def apart(left: Line, right: Line, width: int) -> Line:
    """One at each end. The left one gives way."""
    return [*fit_line(left, width - width_of(right) - 1), Span(" "), *right]


def beside(columns: Sequence[Sequence[Line]], width: int, gap: int) -> list[Line]:
    """Columns that are each `width` wide."""
    return [
        [span for cell in cells for span in (*fit_line(cell or [], width), Span(" " * gap))][:-1]
        for cells in zip_longest(*columns)
    ]


def wrapped(text: str, width: int) -> list[str]:
    """A paragraph, broken between words where it has any."""
    lines = [""]
    for word in _WORD.findall(plain(text.expandtabs(4))):
        if cell_len(lines[-1] + word) <= width:
            lines[-1] += word
        else:
            lines += chop_cells(word.lstrip(), max(width, 2))
    return lines if lines[0] else lines[1:] or lines


def paragraph(text: str, width: int, role: str = "") -> list[Line]:
    return [[Span(line, role)] for line in wrapped(text, width)]
