"""Where a message should go, and why."""

import msgspec


class Decision(msgspec.Struct, frozen=True, gc=False):
    folder: str | None
    """None if the message stays in the inbox."""
    reason: str
    """One or more sentences. They quote mail, so they are untrusted text."""
    confidence: float = 1.0
    """How likely the best folder is to be right, from 0 to 1."""
