"""Lays out lines of `Content`. Nothing here is parsed as markup, so any text from mail can go in."""

import math
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from rich.cells import cell_len, set_cell_size
from textual.content import Content

from mailsort.text import plain

MUTED, FAINT, KEY = "$foreground 62%", "$foreground 30%", "bold $accent"
Part = str | tuple[str, str] | Content
"""Text, text and its style, or what `line` has made."""


def line(*parts: Part) -> Content:
    """Free of control characters."""
    joined = Content.assemble(*parts, strip_control_codes=False)
    return Content(plain(joined.plain), list(joined.spans))


def fit(part: Part, width: int) -> Content:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    content = part if isinstance(part, Content) else line(part)
    return content.truncate(max(width, 0), ellipsis=True, pad=True)


def apart(left: Part, right: Part, width: int) -> Content:
    """One at each end. The left one gives way."""
    right = line(" ", right)
    return fit(left, width - right.cell_length) + right


def tree_name(guide: str, name: str, style: str, marks: Content, width: int) -> Content:
    """A folder's name between its guide and its marks, which show even if the name is too long."""
    name = shortened(plain(name), width - len(guide) - marks.cell_length)
    return fit(line((guide, FAINT), (name, style), marks), width)


def shortened(name: str, width: int) -> str:
    """Cut in the middle, as names that begin alike tend to end differently."""
    if cell_len(name) <= width or width < 8:
        return name
    tail = set_cell_size(name[::-1], width // 3)[::-1]
    return f"{set_cell_size(name, width - width // 3 - 1)}…{tail}"


def guides(depths: Sequence[int]) -> list[str]:
    """The lines that lead to each row of a tree, given the rows' depths."""
    drawn, continuing = [], set[int]()
    for depth in reversed(depths):
        stems = "".join("│ " if level in continuing else "  " for level in range(1, depth))
        drawn.append("" if not depth else stems + ("├ " if depth in continuing else "└ "))
        continuing = {level for level in continuing if level < depth} | {depth}
    return drawn[::-1]


def beside(columns: Sequence[Sequence[Content]], width: int) -> list[Content]:
    """Columns that are each `width` wide, two cells apart."""
    return [Content("  ").join(fit(cell or "", width) for cell in cells) for cells in zip_longest(*columns)]


def paragraph(text: str, width: int, style: str = "") -> list[Content]:
    return line((text.expandtabs(4), style)).wrap(max(width, 2))


def bar(value: float, most: float, width: int) -> str:
    """Anything above zero shows. Thin, so that the bars of neighbouring rows stay apart."""
    halves = math.ceil(2 * width * min(value / most, 1)) if value > 0 else 0
    return ("━" * (halves // 2) + "╸" * (halves % 2)).ljust(width)


def short_path(path: Path) -> str:
    return str("~" / path.relative_to(Path.home()) if path.is_relative_to(Path.home()) else path)
