"""Finds disclaimers, adverts and other footers: passages that unrelated messages repeat word for word."""

from collections.abc import Sequence

import numpy as np

from mailsort.arrays import Labels, Mask, number_values
from mailsort.features.subjects import topic_of
from mailsort.reading.message import Message

PASSAGE_WORDS = 8
"""A power of two."""
MIN_SENDERS = 4
"""What only one sender repeats is a template, and says much about the topic."""
MIN_SUBJECTS = 6
_SIEVE_BITS = 20
_MIXER = np.uint32(0x9E3779B1)


class Footers:
    """Learns from the `words` of `messages`, given as numbers end to end, with the row that each is from."""

    def __init__(self, messages: Sequence[Message], words: Labels, rows: Labels) -> None:
        passages = _passages(words)
        within = rows[: len(passages)] == rows[PASSAGE_WORDS - 1 :]
        passages, rows = passages[within], rows[: len(within)][within]
        senders = number_values(message.sender for message in messages)
        subjects = number_values(topic_of(message.subject)[0].lower() for message in messages)
        self._repeated = np.intersect1d(
            _shared(passages, senders[rows], MIN_SENDERS), _shared(passages, subjects[rows], MIN_SUBJECTS)
        )
        self._sieve = np.zeros(1 << _SIEVE_BITS, bool)
        self._sieve[self._repeated >> (31 - _SIEVE_BITS)] = True

    def cover(self, words: Labels) -> Mask:
        """Marks the words that are part of a footer."""
        passages = _passages(words)
        found = np.flatnonzero(self._sieve[passages >> (31 - _SIEVE_BITS)])
        found = found[
            self._repeated.take(self._repeated.searchsorted(passages[found]), mode="clip") == passages[found]
        ]
        covered = np.zeros(len(words), bool)
        for offset in range(PASSAGE_WORDS):
            covered[found + offset] = True
        return covered


def _passages(words: Labels) -> Labels:
    """A hash of 31 bits for the passage that starts at each word, from those of its two halves."""
    hashes, length = (words.astype(np.uint32) + 1) * _MIXER, 1
    while length < PASSAGE_WORDS:
        hashes = ((hashes[:-length] ^ (hashes[:-length] >> 15)) * _MIXER + hashes[length:]) * _MIXER
        length *= 2
    return hashes >> 1


def _shared(passages: Labels, holders: Labels, least: int) -> Labels:
    """The passages that have at least so many different holders."""
    pairs = np.sort(passages.astype(np.int64) << 32 | holders)
    distinct = pairs[np.diff(pairs, prepend=-1) != 0] >> 32
    return np.asarray(distinct[: 1 - least][distinct[: 1 - least] == distinct[least - 1 :]])
