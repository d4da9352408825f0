"""Whose mail this is. Their own name would suit every folder, and so names none."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mailsort.reading.message import Message
from mailsort.reading.words import words_of

MIN_SHARE = 0.08
MIN_SENDERS = 3
MAX_SENT = 3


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
    # A colleague is often among the recipients too, but unlike the user also sends much of the mail.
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
    words = words_of(name)
    return words[0 if "," in name else -1] if len(words) > 1 else ""
