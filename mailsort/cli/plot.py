"""A curve of error against loss, drawn with characters."""

import math
from collections.abc import Sequence

import numpy as np

from mailsort.clustering.measures import Measures

ROWS, COLUMNS = 8, 50
MARK, DOT = "o", "."


def plot(curve: Sequence[Measures], marked: Measures) -> list[str]:
    """Loss runs from 0 to 100%, and error from 0 to just above its highest, in whole percents for a row."""
    points = sorted((point.loss, point.error) for point in (*curve, marked) if point.loss < 1)
    losses, errors = zip(*points, strict=True)
    step = max(1, math.ceil(100 * max(errors) / ROWS)) / 100
    grid = [[" "] * (COLUMNS + 1) for _ in range(ROWS + 1)]
    for column in range(round(losses[0] * COLUMNS), round(losses[-1] * COLUMNS) + 1):
        grid[round(float(np.interp(column / COLUMNS, losses, errors)) / step)][column] = DOT
    column = round(marked.loss * COLUMNS)
    for row in grid:
        row[column] = " "
    grid[round(marked.error / step)][column] = MARK
    lines = [f"{row * step:5.0%} |{''.join(grid[row])}".rstrip() for row in reversed(range(ROWS + 1))]
    ticks = "".join(f"{column / COLUMNS:<10.0%}" for column in range(0, COLUMNS + 1, 10))
    return ["error", *lines, f"      +{'-' * (COLUMNS + 1)}", f"       {ticks.rstrip()} loss"]
