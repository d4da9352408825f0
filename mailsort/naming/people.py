"""The people in the mail. The user's own name would suit every folder, and a first name describes none."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mailsort.naming.authors import person_name
from mailsort.reading.kinds import Kind
from mailsort.reading.message import Message
from mailsort.reading.words import words_of

MIN_SHARE = 0.08
"""Of all senders must write to an address for it to be the user's."""
MIN_SENDERS = 3
MAX_SENT = 3
"""An address with fewer correspondents than this for each message that it sent is a colleague's."""
_FIRST_DOT_LAST = re.compile(r"([a-z]{3,})[._](?:[a-z]?[._])?([a-z]{3,})@")


class Owner(NamedTuple):
    addresses: set[str]
    words: set[str]
    surname: str


def find_owner(messages: Sequence[Message]) -> Owner:
    """The addresses to which many different people write directly, and the words of their names."""
    direct = [message for message in messages if not message.list_id and 0 < len(message.recipients) <= 5]
    letters = {(message.sender, address) for message in direct for address in message.recipients}
    senders = Counter(address for _, address in letters)
    least = max(MIN_SENDERS, MIN_SHARE * len({sender for sender, _ in letters}))
    sent = Counter(message.sender for message in direct if message.sender not in message.recipients)
    addresses = {
        address
        for rank, (address, count) in enumerate(senders.most_common())
        if count >= least and (rank == 0 or sent[address] * MAX_SENT < count)
    }
    names = Counter(m.recipient_name for m in direct if m.recipient_name and m.recipients[0] in addresses)
    usual = [name for name, count in names.items() if count >= MIN_SHARE * names.total()]
    spellings = [*usual, *(address.partition("@")[0] for address in addresses)]
    surname = next(filter(None, (surname_of(name) for name, _ in names.most_common(3))), "")
    return Owner(addresses, {word for text in spellings for word in words_of(text)}, surname)


def surname_of(name: str) -> str:
    """Of "Jo Marsh" or "Marsh, Jo". A single word may be any name."""
    words = words_of(person_name(name))
    return words[-1] if len(words) > 1 else ""


def find_people(messages: Iterable[Message], addresses: Iterable[str]) -> dict[str, set[str]]:
    """The surnames that go with each first name, from senders' names and addresses such as `jo.marsh@`."""
    people = defaultdict(set)
    for name in {message.sender_name for message in messages if message.kind in (Kind.PERSON, Kind.LIST)}:
        if 1 < len(words := words_of(person_name(name))) <= 3:
            people[words[0]].add(words[-1])
    for found in filter(None, map(_FIRST_DOT_LAST.match, addresses)):
        people[found[1]].add(found[2])
    return dict(people)
