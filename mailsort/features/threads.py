"""Which messages are one conversation."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from mailsort.arrays import Labels, components
from mailsort.features.subjects import topic_of
from mailsort.reading.message import Message

MAX_SILENCE = 30 * 86400
"""After this many seconds, the same subject starts a new conversation."""
TELLING_SUBJECT = 10
"""A subject with fewer characters, such as "Question", links only people who wrote to each other."""
MAX_COPIES = 5
"""A Message-ID on more messages than this comes from a mailer that always writes the same one."""


def find_threads(messages: Sequence[Message]) -> Labels:
    """Numbers the threads in the order of their first message. Copies of a message share one."""
    links = np.fromiter((end for link in _links(messages) for end in link), np.int32)
    return components(len(messages), links[::2], links[1::2])


def thread_key(message: Message) -> str:
    """What one message alone tells of its thread. `find_threads` joins messages with the same key, if any."""
    return message.references[0] if message.references else message.message_id


def _links(messages: Sequence[Message]) -> Iterator[tuple[int, int]]:
    uses = Counter(message.message_id for message in messages)
    first_mention: dict[str, int] = {}
    by_subject: dict[tuple[str, str], list[int]] = defaultdict(list)
    replies: set[int] = set()
    for index, message in enumerate(messages):
        for name in (message.key, message.message_id, *message.references):
            if name and uses.get(name, 0) <= MAX_COPIES and first_mention.setdefault(name, index) != index:
                yield first_mention[name], index
        topic, is_reply = topic_of(message.subject)
        if topic:
            by_subject[message.list_id, topic.lower()].append(index)
            if is_reply:
                replies.add(index)

    # Many mailers and archives drop the references, which leaves only the subject.
    for (_, topic), group in by_subject.items():
        if len(group) > 1 and not replies.isdisjoint(group):
            for one, other in pairwise(sorted(group, key=lambda index: messages[index].date)):
                if _follows(messages[one], messages[other], topic):
                    yield one, other


def _follows(earlier: Message, later: Message, topic: str) -> bool:
    return later.date - earlier.date <= MAX_SILENCE and (
        len(topic) >= TELLING_SUBJECT
        or earlier.sender in later.recipients
        or later.sender in earlier.recipients
    )
