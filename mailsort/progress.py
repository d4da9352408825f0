"""How long work reports to whoever waits for it."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, the steps done and the steps in all. It cancels the work by raising."""


def silently(stage: str, done: int, total: int) -> None:
    """The progress of work that nobody watches."""
