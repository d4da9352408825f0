"""How often each message uses each word and each address."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, count, islice

import numpy as np
from msgspec.structs import replace
from scipy.sparse import csr_array, eye_array, vstack

from mailsort.arrays import Floats, Labels, Sparse
from mailsort.features.footers import Footers
from mailsort.features.vocabulary import Vocabulary
from mailsort.reading.message import Message
from mailsort.reading.words import words_of

BLOCK = 4000
"""Messages that are counted at once. Footers are learned from the first block."""
PART_WEIGHTS = np.array([1, 1, 0.5], np.float32)
"""Of a word in the subject, in the sender's own text and in a quote."""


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
    footers: Sparse
    """The words that are left out of `text` as part of a footer."""

    def take(self, rows: Labels | slice) -> "Counts":
        text, subjects, footers = self.text[rows], self.subjects[rows], self.footers[rows]
        return Counts(self.words, text, subjects, self.parties, self.involved[rows], footers)

    def with_footers(self) -> "Counts":
        """As `keep_footers` would have counted."""
        text = csr_array(self.text + self.footers)
        return Counts(self.words, text, self.subjects, self.parties, self.involved, csr_array(text.shape))


def count_words(messages: Iterable[Message], *, keep_footers: bool = False) -> tuple[list[Message], Counts]:
    """Reads `messages` once. They come back without their words, which would double the memory needed.

    With `keep_footers`, the counts of a message do not depend on the messages that come with it.
    """
    vocabulary, waiting = Vocabulary(), iter(messages)
    parties: dict[str, int] = defaultdict(count().__next__)
    kept: list[Message] = []
    texts, subjects, involved, left_out = [], [], [], []
    footers = None
    with ThreadPoolExecutor(1) as pool:
        while block := list(islice(waiting, BLOCK)):
            words, parts = vocabulary.number(list(chain.from_iterable(map(_parts_of, block))))
            rows, part = np.divmod(parts, len(PART_WEIGHTS))
            weights, in_subject = PART_WEIGHTS[part], part == 0
            covered = np.zeros(len(words), bool)
            if not keep_footers:
                footers = footers or Footers(block, words[~in_subject], rows[~in_subject])
                covered = ~in_subject & footers.cover(words)
            left_out.append(_tally(len(block), rows[covered], words[covered], weights[covered]))
            texts.append(pool.submit(_tally, len(block), rows, words, weights * ~covered))
            subjects.append(_tally(len(block), rows[in_subject], words[in_subject], weights[in_subject]))

            named = list(map(_parties_of, block))
            numbers = np.fromiter(map(parties.__getitem__, chain.from_iterable(named)), np.int32)
            rows = np.repeat(np.arange(len(block)), list(map(len, named)))
            involved.append(_tally(len(block), rows, numbers, np.ones(len(rows), np.float32)))
            kept += [replace(message, words="", quoted_words="") for message in block]
    spellings = vocabulary.words()
    tallies = ([each.result() for each in texts], subjects, left_out)
    text, subject, footer = (_stack(each, len(spellings)) for each in tallies)
    return kept, Counts(spellings, text, subject, list(parties), _stack(involved, len(parties)), footer)


def _parts_of(message: Message) -> tuple[str, str, str]:
    # A bare forward is all quote.
    own, quoted = (message.words, message.quoted_words) if message.words else (message.quoted_words, "")
    if message.attachments:
        own = " ".join([*words_of(" ".join(message.attachments)), own])
    return " ".join(words_of(message.subject)), own, quoted


def _parties_of(message: Message) -> list[str]:
    parties = list(message.recipients)
    if sender := message.sender:
        parties += (sender, f"from:{sender}", f"domain:{sender.rpartition('@')[2]}")
    if message.list_id:
        parties.append(f"list:{message.list_id}")
    return parties


def _tally(height: int, rows: Labels, columns: Labels, values: Floats) -> Sparse:
    """The `rows` are in ascending order."""
    starts = np.searchsorted(rows, np.arange(height + 1, dtype=rows.dtype)).astype(np.int32)
    width = int(columns.max(initial=0)) + 1
    # A product adds up repeats without sorting each row, as `sum_duplicates` would.
    identity = eye_array(width, dtype=np.float32, format="csr")
    return csr_array(csr_array((values, columns, starts), shape=(height, width)) @ identity)


def _stack(blocks: Sequence[Sparse], width: int) -> Sparse:
    wide: list[Sparse] = [
        csr_array((each.data, each.indices, each.indptr), (each.shape[0], width)) for each in blocks
    ]
    return csr_array(vstack(wide or [csr_array(np.zeros((0, width), np.float32))]))
