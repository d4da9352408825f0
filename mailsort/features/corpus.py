"""A body of mail with everything that is derived from its text."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, islice

from msgspec.structs import replace

from mailsort.arrays import Labels
from mailsort.features.counts import Counts, count_words
from mailsort.features.lexicon import Lexicon, learn_lexicon
from mailsort.features.threads import find_threads
from mailsort.reading.message import Message

SAMPLE = 20_000
"""Messages. They come in the order of a hash, so the first are a fair sample."""
OWN_CHARACTERS = 700
QUOTED_CHARACTERS = 250
"""The terms are learned from the sample. To place any other message, its opening is enough."""


@dataclass(frozen=True)
class Corpus:
    messages: list[Message]
    """Without their words, which are in `counts`."""
    counts: Counts
    threads: Labels
    languages: Labels
    """Of the first messages only."""
    lexicon: Lexicon


def build_corpus(messages: Iterable[Message]) -> Corpus:
    waiting = iter(messages)
    kept, counts = count_words(chain(islice(waiting, SAMPLE), map(_opening, waiting)))
    threads = find_threads(kept)
    lexicon, languages = learn_lexicon(counts.take(slice(SAMPLE)), threads[:SAMPLE])
    return Corpus(kept, counts, threads, languages, lexicon)


def _opening(message: Message) -> Message:
    own, quoted = message.words, message.quoted_words
    return replace(message, words=_cut(own, OWN_CHARACTERS), quoted_words=_cut(quoted, QUOTED_CHARACTERS))


def _cut(words: str, length: int) -> str:
    return words if len(words) <= length else words[: words.rfind(" ", 0, length) + 1]
