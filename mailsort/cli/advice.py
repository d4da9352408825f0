"""Shows what stands in the way, and what to do about it."""

from collections.abc import Callable, Sequence

from mailsort.maildir.syncers.syncer import Obstacle


def show_advice(text: str, advice: str, lines: Sequence[str], write: Callable[[str], None]) -> None:
    for line in (text, *advice.splitlines(), *(f"    {line}" for line in lines)):
        write(line)


def show_obstacles(obstacles: Sequence[Obstacle], write: Callable[[str], None]) -> None:
    for obstacle in obstacles:
        show_advice(obstacle.text, obstacle.advice, obstacle.lines, write)
