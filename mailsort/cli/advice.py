"""Shows what stands in the way, and what to do about it."""

from collections.abc import Callable, Sequence

from mailsort.maildir.syncers.syncer import Obstacle
from mailsort.reports.wording import advice_lines, obstacle_lines


def show_advice(text: str, advice: str, lines: Sequence[str], write: Callable[[str], None]) -> None:
    for line in advice_lines(text, advice, lines):
        write(line)


def show_obstacles(obstacles: Sequence[Obstacle], write: Callable[[str], None]) -> None:
    for line in obstacle_lines(obstacles):
        write(line)
