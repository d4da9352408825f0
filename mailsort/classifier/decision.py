"""Where a message should go and why, and how a message came to be where it is."""

from enum import StrEnum

import msgspec

from mailsort.reading.message import Message


class Decision(msgspec.Struct, frozen=True, gc=False):
    folder: str | None
    """None if the message stays in the inbox."""
    reason: str
    """One or more sentences. They quote mail, so they are untrusted text."""
    confidence: float = 1.0
    """How likely the best folder is to be right, from 0 to 1."""
    likely: tuple[tuple[str, float], ...] = ()
    """Up to three folders, the likeliest first, each with its probability by the message alone."""


class Prediction(msgspec.Struct, frozen=True, gc=False):
    """The first of an earlier decision's `likely`, and what came of it."""

    folder: str
    probability: float
    filed: bool = False
    """mailsort moved the message there."""
    corrected: bool = False
    """The user then put it somewhere else."""


class Standing(StrEnum):
    DUE = "due"
    """New in the inbox, and waiting for a decision."""
    HELD = "held"
    """It has a folder, but may not go there yet. It is decided again when its flags change."""
    LEFT = "left"
    FOUND = "found"
    """It was there before filing began, or was put there by a reorganize or a server's filter."""
    FILED = "filed"
    MOVED = "moved"
    """By the user, or by their undoing a filing."""


class Example(msgspec.Struct, frozen=True, gc=False):
    """A message whose place is known."""

    message: Message
    folder: str | None
    """None for the inbox and the bins."""
    standing: Standing = Standing.FOUND
    former: str | None = None
    """The folder that the user took it out of."""

    @property
    def presumed(self) -> bool:
        """It may lie in the inbox only because nobody has got round to filing it."""
        return self.folder is None and self.standing != Standing.MOVED
