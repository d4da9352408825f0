"""Numbers the words of many texts at once, about four times as fast as a dictionary does one by one."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mailsort.arrays import Labels

_SLOT_BITS = 20
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


class Numbered(NamedTuple):
    words: Labels
    """The number of each word, from one text to the next."""
    texts: Labels
    """The text that each is in."""


class Vocabulary:
    """A dictionary gives the numbers. A table of hashes in front of it answers for the words seen lately."""

    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = defaultdict(itertools.count().__next__)
        self._slot_hashes = np.zeros(1 << _SLOT_BITS, np.uint64)
        self._slot_numbers = np.zeros(1 << _SLOT_BITS, np.int32)

    def words(self) -> list[str]:
        return list(map(bytes.decode, self._numbers))

    def number(self, texts: Sequence[str]) -> Numbered:
        """The texts have one line each, and spaces between their words."""
        joined = "\n".join(["", *texts, "\0" * 8]).encode()
        letters = np.frombuffer(joined, np.uint8)[:-8]
        gaps = np.flatnonzero(letters <= ord(" "))
        lengths = np.diff(gaps) - 1
        real = np.flatnonzero(lengths)
        lines = np.cumsum(letters[gaps] == ord("\n"), dtype=np.int32)[real] - 1
        starts, lengths = gaps[real] + 1, lengths[real]

        hashes = _hashes(joined, starts, lengths)
        slots = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        numbers = self._slot_numbers[slots]
        missed = np.flatnonzero(self._slot_hashes[slots] != hashes)
        distinct, kinds = np.unique(hashes[missed], return_inverse=True)
        examples = np.empty(len(distinct), np.int64)
        examples[kinds] = missed
        spans = map(slice, starts[examples].tolist(), (starts[examples] + lengths[examples]).tolist())
        found = np.fromiter(map(self._numbers.__getitem__, map(joined.__getitem__, spans)), np.int32)
        numbers[missed] = found[kinds]
        self._slot_hashes[slots[examples]], self._slot_numbers[slots[examples]] = distinct, found
        return Numbered(numbers, lines)


def _hashes(joined: bytes, starts: Labels, lengths: Labels) -> NDArray[np.uint64]:
    """Reads each word eight bytes at a time."""
    eights: NDArray[np.uint64] = np.ndarray(len(joined) - 7, "<u8", joined, strides=(1,))
    hashes: NDArray[np.uint64] = (eights[starts] & _FIRST_BYTES[np.minimum(lengths, 8)]) * _MIXER
    longer, offset = np.flatnonzero(lengths > 8), 8
    while len(longer):
        more = eights[starts[longer] + offset] & _FIRST_BYTES[np.minimum(lengths[longer] - offset, 8)]
        earlier = hashes[longer]
        hashes[longer] = ((earlier ^ (earlier >> np.uint64(29))) * _MIXER ^ more) * _MIXER
        offset += 8
        longer = longer[lengths[longer] > offset]
    return hashes
