"""Small charts made of block characters."""

import math
from collections.abc import Sequence

_RISING = " ▁▂▃▄▅▆▇█"


def bar(value: float, most: float, width: int) -> str:
    """Anything above zero shows. Thin, so that the bars of neighbouring rows stay apart."""
    halves = math.ceil(2 * width * min(value / most, 1)) if value > 0 else 0
    return ("━" * (halves // 2) + "╸" * (halves % 2)).ljust(width)


def columns(values: Sequence[float], most: float, height: int) -> list[str]:
    """Rows from the top, with one character for each value. With a height of 1, it is a sparkline."""
    eighths = [math.ceil(8 * height * value / most) if value > 0 else 0 for value in values]
    return [
        "".join(_RISING[min(max(level - 8 * row, 0), 8)] for level in eighths)
        for row in reversed(range(height))
    ]
