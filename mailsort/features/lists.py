"""Mailing lists, which people keep as one folder each whatever is discussed there."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from mailsort.arrays import UNASSIGNED, Labels, cluster_sizes, membership, relabel
from mailsort.reading.message import Message

MIN_MESSAGES = 8
MIN_SHARE = 0.003
MAX_LISTS = 22
ONE_VOICE = 0.9


def find_lists(messages: Sequence[Message], threads: Labels) -> Labels:
    """For each thread, the number of its list if that deserves a folder, else UNASSIGNED. Largest first."""
    senders: dict[str, Counter[str]] = defaultdict(Counter)
    for message in messages:
        if message.list_id:
            senders[message.list_id][message.sender] += 1
    if not senders:
        return np.full(int(threads.max()) + 1, UNASSIGNED, np.int32)
    numbers: dict[str, int] = {}
    number_of = {"": UNASSIGNED}
    for list_id, counts in senders.items():
        # A code host has a list for each project, and some newsletters one for each issue.
        sender, sent = counts.most_common(1)[0]
        voice = sender if sender and sent >= ONE_VOICE * counts.total() else list_id
        number_of[list_id] = numbers.setdefault(voice, len(numbers))
    labels = np.array([number_of[message.list_id] for message in messages], np.int32)
    sizes = cluster_sizes(labels)
    largest = np.argsort(-sizes, kind="stable")[:MAX_LISTS]
    largest = largest[sizes[largest] >= max(MIN_MESSAGES, MIN_SHARE * len(messages))]
    ranks = np.full(len(sizes), UNASSIGNED)
    ranks[largest] = np.arange(len(largest))
    held = (membership(threads) @ membership(relabel(labels, ranks), len(largest) + 1).T).toarray()
    return np.where(held.any(axis=1), held.argmax(axis=1), UNASSIGNED).astype(np.int32)
