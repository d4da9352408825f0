"""A message that a use case had to leave out."""

import msgspec


class Skipped(msgspec.Struct, frozen=True, gc=False):
    """A message that stays where it is."""

    key: str
    path: str
    reason: str
