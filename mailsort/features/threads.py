"""Which messages are one conversation.

Ids say who answers whom, but services put one id on all that they send, so an id that belongs to no message
here joins only replies on one subject. Many mailers and archives drop the ids, which leaves the subject; but
strangers share subjects, so the people must have something to do with each other too.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain

import numpy as np

from mailsort.arrays import Labels, components
from mailsort.features.subjects import topic_of
from mailsort.reading.message import Message
from mailsort.reading.organisations import MAIL_PROVIDERS, organisation_of

MAX_SILENCE = 30 * 86400
"""After this many seconds, the same subject starts a new conversation."""
SAME_TIME = 86400
"""Messages this close may be one series, such as patches, or be out of order by a wrong clock."""
TELLING_SUBJECT = 10
"""A subject with fewer characters, such as "Question", links only people who wrote to each other."""
MAX_COPIES = 5
"""A Message-ID on more messages than this comes from a mailer that always writes the same one."""
CANDIDATES = 10
"""How many earlier messages on its subject a reply without ids may be answering."""

_OTHER_PREFIX = re.compile(r"[^\s:：]{1,12} ?[:：] *")

_Links = Iterator[tuple[int, int]]


def find_threads(messages: Sequence[Message]) -> Labels:
    """Numbers the threads in the order of their first message. Copies of a message share one."""
    subjects = list(map(cache(topic_of), [message.subject for message in messages]))
    topics = [topic.lower() for topic, _ in subjects]
    marked = [is_marked for _, is_marked in subjects]
    pairs = chain(_links_by_id(messages, topics, marked), _links_by_subject(messages, topics, marked))
    links = np.fromiter(chain.from_iterable(pairs), np.int32)
    return components(len(messages), links[::2], links[1::2])


def thread_key(message: Message) -> str:
    """What one message alone tells of its thread. `find_threads` joins messages with the same key, if any."""
    topic, marked = topic_of(message.subject)
    is_reply = message.references and (marked or not message.lacks_in_reply_to)
    root = message.references[0] if is_reply else message.message_id
    return root and f"{root} {topic.lower()}"


def _links_by_id(messages: Sequence[Message], topics: list[str], marked: list[bool]) -> _Links:
    uses = Counter([message.message_id for message in messages])
    holders: dict[str, int] = {}
    for index, message in enumerate(messages):
        for name in (message.key, message.message_id):
            if name and uses.get(name, 0) <= MAX_COPIES and holders.setdefault(name, index) != index:
                yield holders[name], index
    first_reply: dict[tuple[str, str], int] = {}
    for index, message in enumerate(messages):
        is_reply = marked[index] or not message.lacks_in_reply_to
        for name in message.references:
            if (parent := holders.get(name)) is not None:
                in_series = is_reply and abs(message.date - messages[parent].date) <= SAME_TIME
                if marked[index] or in_series or topics[index] == topics[parent]:
                    yield parent, index
            if is_reply and uses.get(name, 0) <= MAX_COPIES:
                yield first_reply.setdefault((name, topics[index]), index), index


def _links_by_subject(messages: Sequence[Message], topics: list[str], marked: list[bool]) -> _Links:
    known, marked = set(topics) - {""}, marked.copy()
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, (message, topic) in enumerate(zip(messages, topics, strict=True)):
        # A word and a colon before another message's subject is a prefix, in whatever language.
        if (prefix := _OTHER_PREFIX.match(topic)) and (rest := topic_of(topic[prefix.end() :])[0]) in known:
            topic, marked[index] = rest, True
        if topic:
            groups[message.list_id, topic].append(index)
    for (_, topic), group in groups.items():
        if len(group) < 2 or not any(marked[index] for index in group):
            continue
        group.sort(key=lambda index: messages[index].date)
        for position, later in enumerate(group):
            for earlier in reversed(group[max(0, position - CANDIDATES) : position]):
                silence = messages[later].date - messages[earlier].date
                answers = (
                    silence <= MAX_SILENCE if marked[later] else marked[earlier] and silence <= SAME_TIME
                )
                if answers and _are_acquainted(messages[earlier], messages[later], topic):
                    yield earlier, later
                    break


def _are_acquainted(one: Message, other: Message, topic: str) -> bool:
    if one.sender in other.recipients or other.sender in one.recipients:
        return True
    if len(topic) < TELLING_SUBJECT:
        return False
    # Mail to a list, or to nobody as in a newsgroup, is to all who read it.
    if one.list_id or not (one.recipients or other.recipients) or one.sender == other.sender:
        return True
    organisation = organisation_of(one.sender)
    if organisation and organisation not in MAIL_PROVIDERS and organisation == organisation_of(other.sender):
        return True
    # One recipient in common may be just the user.
    return len(set(one.recipients).intersection(other.recipients)) > 1
