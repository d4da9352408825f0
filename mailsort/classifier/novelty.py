"""Finds a new topic among mail that fits no folder."""

from collections.abc import Sequence

import numpy as np

from mailsort.arrays import dense, membership
from mailsort.features.corpus import build_corpus
from mailsort.reading.message import Message

ALIKE = 0.3
MIN_THREADS = 4
"""One long conversation is not a topic."""


def largest_group(messages: Sequence[Message]) -> list[Message]:
    """The message that is like the most threads, followed by those that it is like."""
    corpus = build_corpus(messages)
    vectors = corpus.lexicon.vectors(corpus.counts)
    likeness = dense(vectors @ vectors.T)
    threads = (dense(membership(corpus.threads) @ (likeness >= ALIKE)) > 0).sum(axis=0)
    centre = int(threads.argmax())
    members = [int(at) for at in np.flatnonzero(likeness[centre] >= ALIKE) if at != centre]
    return [messages[at] for at in (centre, *members)] if threads[centre] >= MIN_THREADS else []
