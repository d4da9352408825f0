"""A body of mail with everything that is derived from its text."""

from collections.abc import Iterable
from dataclasses import dataclass

from mailsort.arrays import Labels
from mailsort.features.counts import Counts, count_words
from mailsort.features.lexicon import Lexicon, learn_lexicon
from mailsort.features.threads import find_threads
from mailsort.reading.message import Message

LEXICON_SAMPLE = 25_000
"""Messages. They come in the order of a hash, so the first are a fair sample."""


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
    kept, counts = count_words(messages)
    threads = find_threads(kept)
    lexicon, languages = learn_lexicon(counts.take(slice(LEXICON_SAMPLE)), threads[:LEXICON_SAMPLE])
    return Corpus(kept, counts, threads, languages, lexicon)
