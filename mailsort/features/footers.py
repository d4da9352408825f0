"""Finds disclaimers, adverts and other footers: passages that unrelated messages repeat word for word."""

from collections.abc import Sequence

import numpy as np

from mailsort.arrays import Labels, Mask, number_values
from mailsort.features.subjects import topic_of
from mailsort.reading.message import Message

PASSAGE_WORDS = 8
MIN_SENDERS = 4
"""What only one sender repeats is a template, and says much about the topic."""
MIN_SUBJECTS = 6
SAMPLE = 4000
_TABLE_BITS = 26
_MIXER = np.uint32(0x9E3779B1)


class Footers:
    """Learns from the words of `messages`, given as numbers end to end with the start of each message."""

    def __init__(self, messages: Sequence[Message], numbers: Labels, starts: Labels) -> None:
        count = min(len(messages), SAMPLE)
        sample = messages[:count]
        owners = np.repeat(np.arange(count), np.diff(starts[: count + 1]))
        passages = _passages(numbers[: len(owners)])
        within = owners[: len(passages)] == owners[PASSAGE_WORDS - 1 :]
        passages, owners = passages[within], owners[: len(within)][within]
        senders = number_values(message.sender for message in sample)
        subjects = number_values(topic_of(message.subject)[0].lower() for message in sample)
        repeated = np.intersect1d(
            _shared(passages, senders[owners], MIN_SENDERS), _shared(passages, subjects[owners], MIN_SUBJECTS)
        )
        self._known = np.zeros(1 << _TABLE_BITS, bool)
        self._known[repeated] = True

    def cover(self, numbers: Labels) -> Mask:
        """Marks the words that are part of a footer."""
        found = np.flatnonzero(self._known[_passages(numbers)])
        covered = np.zeros(len(numbers), bool)
        for offset in range(PASSAGE_WORDS):
            covered[found + offset] = True
        return covered


def _passages(numbers: Labels) -> Labels:
    """A hash of the passage that starts at each word."""
    words = numbers.astype(np.uint32) + 1
    hashes = np.zeros(max(0, len(words) - PASSAGE_WORDS + 1), np.uint32)
    for offset in range(PASSAGE_WORDS):
        hashes ^= words[offset : offset + len(hashes)]
        hashes *= _MIXER
    return hashes >> (32 - _TABLE_BITS)


def _shared(passages: Labels, holders: Labels, least: int) -> Labels:
    """The passages that have at least so many different holders."""
    pairs = np.sort(passages.astype(np.int64) << 32 | holders)
    distinct = pairs[np.diff(pairs, prepend=-1) != 0] >> 32
    return np.asarray(distinct[: 1 - least][distinct[: 1 - least] == distinct[least - 1 :]])
