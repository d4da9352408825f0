"""Lays out lines of `Content`. Nothing here is parsed as markup, so any text from mail can go in."""

import math
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from textual.content import Content

from mailsort.text import plain

MUTED, FAINT, KEY = "$text-muted", "$text-disabled", "bold $accent"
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


def marked(name: Part, marks: Content, width: int) -> Content:
    """`marks` follow the name directly, and show even if it is too long."""
    return fit(line(name).truncate(max(width - marks.cell_length, 0), ellipsis=True) + marks, width)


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
