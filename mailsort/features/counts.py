"""How often each message uses each word and each address."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np
from msgspec.structs import replace
from scipy.sparse import csr_array, vstack

from mailsort.arrays import Floats, Labels, Sparse, row_blocks
from mailsort.features.footers import Footers
from mailsort.reading.message import Message
from mailsort.reading.words import words_of

QUOTE_WEIGHT = 0.5


@dataclass(frozen=True)
class Counts:
    """Each matrix has a row for each message."""

    words: list[str]
    text: Sparse
    """The words of the subject, the body and the names of attachments."""
    subjects: Sparse
    parties: list[str]
    """Addresses, and the sender, its domain and the list as `from:...`, `domain:...` and `list:...`."""
    involved: Sparse

    def take(self, rows: Labels) -> "Counts":
        return Counts(self.words, self.text[rows], self.subjects[rows], self.parties, self.involved[rows])


class _Sequences:
    """Lists of names, kept as one array of their numbers."""

    def __init__(self, numbers: dict[str, int]) -> None:
        self._number_of = numbers.__getitem__
        self._numbers = array("i")
        self._starts = array("q", [0])

    def add(self, names: Iterable[str]) -> None:
        self._numbers.fromlist(list(map(self._number_of, names)))
        self._starts.append(len(self._numbers))

    def arrays(self) -> tuple[Labels, Labels]:
        return np.frombuffer(self._numbers, np.int32), np.frombuffer(self._starts, np.int64)


def count_words(messages: Iterable[Message], *, keep_footers: bool = False) -> tuple[list[Message], Counts]:
    """Reads `messages` once. They come back without their words, which would double the memory needed.

    With `keep_footers`, the counts of a message do not depend on the messages that come with it.
    """
    words: dict[str, int] = defaultdict(count().__next__)
    parties: dict[str, int] = defaultdict(count().__next__)
    texts, subjects, involved = _Sequences(words), _Sequences(words), _Sequences(parties)
    kept, own_lengths = [], array("q")
    for message in messages:
        own = message.words.split() or message.quoted_words.split()  # A bare forward is all quote.
        if message.attachments:
            own = words_of(" ".join(message.attachments)) + own
        own_lengths.append(len(own))
        texts.add(own + message.quoted_words.split() if message.words else own)
        subjects.add(words_of(message.subject))
        involved.add(_parties_of(message))
        kept.append(replace(message, words="", quoted_words=""))
    in_subjects = _tally(*subjects.arrays(), len(words))
    footers = None if keep_footers else Footers(kept, *texts.arrays())
    bodies = _tally_bodies(footers, *texts.arrays(), np.frombuffer(own_lengths, np.int64), in_subjects)
    return kept, Counts(
        list(words), bodies, in_subjects, list(parties), _tally(*involved.arrays(), len(parties))
    )


def _parties_of(message: Message) -> list[str]:
    parties = list(message.recipients)
    if sender := message.sender:
        parties += (sender, f"from:{sender}", f"domain:{sender.rpartition('@')[2]}")
    if message.list_id:
        parties.append(f"list:{message.list_id}")
    return parties


def _tally_bodies(
    footers: Footers | None, numbers: Labels, starts: Labels, own_lengths: Labels, subjects: Sparse
) -> Sparse:
    blocks = []
    for rows in row_blocks(len(own_lengths)):
        bounds = starts[rows.start : rows.stop + 1]
        block, bounds = numbers[bounds[0] : bounds[-1]], bounds - bounds[0]
        quoted = np.arange(len(block)) >= np.repeat(bounds[:-1] + own_lengths[rows], np.diff(bounds))
        weights = np.where(quoted, np.float32(QUOTE_WEIGHT), np.float32(1))
        if footers:
            weights *= ~footers.cover(block)
        blocks.append(_tally(block, bounds, subjects.shape[1], weights) + subjects[rows])
    return csr_array(vstack(blocks))


def _tally(numbers: Labels, starts: Labels, width: int, weights: Floats | None = None) -> Sparse:
    values = np.ones(len(numbers), np.float32) if weights is None else weights
    matrix = csr_array((values, numbers.copy(), starts.astype(np.int32)), shape=(len(starts) - 1, width))
    matrix.sum_duplicates()
    return matrix
