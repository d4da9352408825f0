"""Keeps a process that tries again and again from pestering a server, or locking the account."""

import time
from collections.abc import Hashable

from mailsort.maildir.syncers.syncer import Obstacle

FIRST_SECONDS = 10.0
_LONGEST_SECONDS = 600


class Backoff:
    """Remembers, for each piece of work, what stood in its way. The pause doubles with each failure."""

    def __init__(self) -> None:
        self._failures: dict[Hashable, tuple[float, float, list[Obstacle]]] = {}

    def obstacles(self, work: Hashable) -> list[Obstacle] | None:
        """What stood in the way last time, or None if it is time to try again."""
        until, _, obstacles = self._failures.get(work, (0, 0, []))
        return obstacles if time.monotonic() < until else None

    def note_failure(self, work: Hashable, obstacles: list[Obstacle], at_least: float = 0) -> None:
        pause = (
            min(2 * self._failures[work][1], _LONGEST_SECONDS) if work in self._failures else FIRST_SECONDS
        )
        self._failures[work] = (time.monotonic() + max(pause, at_least), pause, obstacles)

    def note_success(self, work: Hashable) -> None:
        self._failures.pop(work, None)
