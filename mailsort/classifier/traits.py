"""What a message has in common with earlier ones apart from its words: thread, subject, people and list."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels
from mailsort.features.subjects import topic_of
from mailsort.features.threads import thread_key
from mailsort.reading.message import Message

KINDS = ("thread", "subject", "sender", "recipients", "list", "robot", "domain")
SENDER = KINDS.index("sender")
MEMORY = 16
"""How many of the latest messages with a trait count."""


def traits_of(messages: Sequence[Message]) -> Labels:
    """Messages x KINDS: a hash of each trait, or 0 where a message has none."""
    hashes = (hash_of(trait) if trait else 0 for message in messages for trait in _traits(message))
    return np.fromiter(hashes, np.int64).reshape(-1, len(KINDS))


def days_of(messages: Sequence[Message]) -> Floats:
    """The date of each, in days since 1970."""
    return np.array([message.date / 86400 for message in messages])


def _traits(message: Message) -> tuple[str, ...]:
    sender, topic = message.sender, topic_of(message.subject)[0].lower()
    return (
        thread_key(message),
        topic,
        sender,
        " ".join(sorted(message.recipients)),
        message.list_id,
        sender if message.automated and not message.list_id else "",
        sender.rpartition("@")[2],
    )


def hash_of(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=7).digest())


@dataclass(frozen=True)
class History:
    """Where the mail with each trait went. Rows are in date order."""

    traits: Labels
    days: Floats
    labels: Labels

    def latest(self, traits: Labels, kind: int) -> Labels:
        """Messages x MEMORY: the labels of the examples that share a trait, newest first, then UNASSIGNED."""
        values, labels = self._sorted[kind]
        wanted = traits[:, kind, None]
        positions = np.searchsorted(values, wanted, side="right") - 1 - np.arange(MEMORY)
        shared = (positions >= np.searchsorted(values, wanted)) & (wanted != 0)
        return np.where(shared, labels[np.maximum(positions, 0)], UNASSIGNED)

    @cached_property
    def _sorted(self) -> list[tuple[Labels, Labels]]:
        orders = np.argsort(self.traits, axis=0, kind="stable").T
        return [(self.traits[order, kind], self.labels[order]) for kind, order in enumerate(orders)]
