"""The units that are clustered: threads, with long series of near-duplicates shrunk to a few."""

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from mailsort.arrays import (
    Floats,
    Labels,
    Sparse,
    cluster_count,
    cluster_sizes,
    components,
    membership,
    number_values,
    ratio,
    row_blocks,
    scale_rows,
    squared_lengths,
)
from mailsort.features.corpus import Corpus
from mailsort.reading.message import Message

NEARLY_THE_SAME = 0.8
"""The cosine above which two messages with one sender and subject are near-duplicates."""
UNITS_PER_SERIES = 7
"""As a single unit, a long series would pass for a one-off."""


@dataclass(frozen=True)
class Units:
    of_message: Labels
    sizes: Floats
    vectors: Sparse
    days: Floats
    """The mean date of each, or 0 if none of its messages has one."""
    keys: NDArray[np.uint64]
    """A hash of the content of each one's first message."""


def find_units(corpus: Corpus, rows: Labels) -> Units:
    """Those of the messages in `rows`."""
    messages = [corpus.messages[row] for row in rows.tolist()]
    vectors = corpus.lexicon.vectors(corpus.counts, rows)
    lengths = np.sqrt(squared_lengths(vectors))
    threads = np.unique(corpus.threads[rows], return_inverse=True)[1]
    copies, originals = _near_duplicates(messages, vectors, lengths)
    labels = components(cluster_count(threads), threads[copies], threads[originals])[threads]
    members, sizes = membership(labels), cluster_sizes(labels)
    sums = csr_array(members @ vectors)
    # A unit is as long as its messages are, so one that says little still counts for little.
    scale = ratio(members @ lengths / sizes, np.sqrt(squared_lengths(sums)))
    days = np.array([message.date for message in messages]) / 86400
    days = ratio(members @ days, members @ np.sign(days))
    firsts = np.unique(labels, return_index=True)[1].tolist()
    keys = np.array([crc32(messages[row].key.encode()) for row in firsts], np.uint64)
    return Units(labels, sizes, scale_rows(sums, scale), days, keys)


def _near_duplicates(messages: Sequence[Message], vectors: Sparse, lengths: Floats) -> tuple[Labels, Labels]:
    """Pairs of rows. Left apart, the issues of a daily report would have only each other for neighbours."""
    templates = number_values(
        (message.sender, message.subject.encode().translate(None, b"0123456789")) for message in messages
    )
    firsts = np.unique(templates, return_index=True)[1][templates]
    later = np.flatnonzero(firsts != np.arange(len(firsts)))
    blocks = (later[block] for block in row_blocks(len(later)))
    products = np.concatenate([vectors[rows].multiply(vectors[firsts[rows]]).sum(axis=1) for rows in blocks])
    copies = later[products > NEARLY_THE_SAME * lengths[later] * lengths[firsts[later]]]
    copies = copies[np.argsort(firsts[copies], kind="stable")]
    same = firsts[copies[UNITS_PER_SERIES:]] == firsts[copies[:-UNITS_PER_SERIES]]
    return copies[UNITS_PER_SERIES:][same], copies[:-UNITS_PER_SERIES][same]
