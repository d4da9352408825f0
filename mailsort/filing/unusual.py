"""Tells when a sender whose mail follows a pattern sends something else. It needs no language."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import median

from mailsort.features.subjects import topic_of
from mailsort.reading.kinds import Kind
from mailsort.reading.message import Message
from mailsort.reading.words import words_of

HISTORY = 20
"""How many of the sender's latest messages show what is usual."""
MIN_HISTORY = 5
OPENING_WORDS = 40
"""The rest is often a footer, which an alert shares with the sender's other mail."""
USUAL_WORD = 0.15
"""A word is usual if this share of the sender's other messages have it, and at least two."""
PREDICTABLE, UNLIKE = 0.8, 0.4
"""Shares of usual words: the median that the history must reach, and what the message must stay below."""
_VARIED = (Kind.LIST, Kind.NEWSLETTER, Kind.PROMOTION)


def is_unusual(message: Message, history: Callable[[str], Sequence[Message]]) -> bool:
    """Compares the message's share of usual words with that of each earlier one, left out in turn.

    `history` gives a sender's latest mail. Lists, mailings and replies say something new every time.
    """
    if message.kind in _VARIED or not message.sender or topic_of(message.subject)[1]:
        return False
    earlier = [_opening(each) for each in history(message.sender) if each.key != message.key]
    if len(earlier) < MIN_HISTORY or not (words := _opening(message)):
        return False
    uses, enough = Counter(word for each in earlier for word in each), max(2, USUAL_WORD * len(earlier))

    def usual_share(words: set[str], own_use: int) -> float:
        return sum(uses[word] - own_use >= enough for word in words) / max(1, len(words))

    return usual_share(words, 0) < UNLIKE and median(usual_share(each, 1) for each in earlier) >= PREDICTABLE


def _opening(message: Message) -> set[str]:
    words = words_of(message.subject) + message.words.split(maxsplit=OPENING_WORDS)[:OPENING_WORDS]
    return {word for word in words if not any(map(str.isdigit, word))}
