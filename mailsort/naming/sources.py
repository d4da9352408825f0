"""Which list or sender each thread of machine-made mail belongs to, and as which kind of its mail."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mailsort.arrays import Labels
from mailsort.features.corpus import Corpus
from mailsort.naming.authors import identity_of
from mailsort.reading.kinds import Kind
from mailsort.reading.message import Message

FEW = 5
"""Fewer messages than this say too little about a sender."""
TELLING = 0.25
"""The share of a sender's mail that gives the rest its kind. Not every advert says what it is."""
CONVERSATION = 0.25
"""A thread in which people wrote this share is theirs."""
LIST_HOSTS = 4
"""A List-Id under which addresses at so many hosts write is a discussion, whatever its other headers."""
MAILINGS = (Kind.NEWSLETTER, Kind.PROMOTION)
_BETTER_KNOWN = {
    Kind.NEWSLETTER: (Kind.PROMOTION,),
    Kind.NOTIFICATION: (Kind.RECEIPT, Kind.TRAVEL, Kind.NEWSLETTER),
}


class SenderSource(NamedTuple):
    """A list or a sender, with one kind of its mail."""

    kind: Kind
    organisation: str
    """Or the List-Id of a discussion list."""
    tenant: str = ""


def find_sources(corpus: Corpus, rows: Labels) -> dict[SenderSource, list[int]]:
    """The rows of each source among `rows`, in whole threads. People's mail is in none."""
    return _threads_by_source(corpus, rows, _sources(corpus.messages, rows.tolist()))


def _sources(messages: Sequence[Message], rows: list[int]) -> dict[int, SenderSource]:
    """That of each row that a machine made or a list passed on."""
    sources: dict[int, SenderSource] = {}
    by_address: dict[str, list[int]] = defaultdict(list)
    lists = _discussion_lists(messages, rows)
    for row in rows:
        message = messages[row]
        if message.list_id in lists:
            sources[row] = SenderSource(Kind.LIST, message.list_id)
        elif message.kind != Kind.LIST:
            by_address[message.sender].append(row)
    for sent in by_address.values():
        if any(messages[row].kind != Kind.PERSON for row in sent):
            for own in _by_publication(messages, sent):
                mail = [messages[row] for row in own]
                organisation, tenant = identity_of(mail)
                for row, kind in zip(own, _smoothed(mail), strict=True):
                    if kind is not Kind.PERSON:
                        sources[row] = SenderSource(kind, organisation, tenant)
    return _settled(sources)


def _discussion_lists(messages: Sequence[Message], rows: list[int]) -> set[str]:
    """The List-Ids that a list server marks, or under which several addresses at different hosts write."""
    posts = defaultdict(list)
    for row in rows:
        if list_id := messages[row].list_id:
            posts[list_id].append(messages[row])
    return {
        list_id
        for list_id, own in posts.items()
        if sum(post.kind == Kind.LIST for post in own) >= TELLING * len(own)
        or len({post.sender.partition("@")[2] for post in own}) >= LIST_HOSTS
    }


def _by_publication(messages: Sequence[Message], sent: list[int]) -> list[list[int]]:
    """Parts the mail of an address that several newsletters share, each with a List-Id and a name."""
    parts = defaultdict(list)
    for row in sent:
        message = messages[row]
        if message.list_id and message.kind in MAILINGS:
            parts[message.list_id, message.sender_name].append(row)
    large = [own for own in parts.values() if len(own) >= FEW]
    if len({messages[own[0]].list_id for own in large}) < 2:
        return [sent]
    rest = sorted(set(sent).difference(*large))
    return [*large, rest] if rest else large


def _smoothed(mail: Sequence[Message]) -> list[Kind]:
    """The kind of each message of one address, in the light of the others."""
    counts = Counter(Kind(message.kind) for message in mail)
    if counts.pop(Kind.PERSON, 0) > len(mail) / 2:
        return [Kind.PERSON] * len(mail)
    mailings = counts[Kind.NEWSLETTER] + counts[Kind.PROMOTION]
    mailing = _telling(counts, (Kind.PROMOTION,), mailings) or Kind.NEWSLETTER
    notices = counts.total() - mailings - counts[Kind.BOUNCE]
    notice = _telling(counts, (Kind.TRAVEL, Kind.RECEIPT), notices) or Kind.NOTIFICATION
    usual = mailing if mailings > notices else notice if notices else Kind.BOUNCE
    smoothed = {kind: mailing if kind in MAILINGS else notice for kind in counts}
    for kind, count in counts.items():
        # A few receipts among adverts are still receipts, but the vaguer kinds are probably misread.
        if count < TELLING * len(mail) and smoothed[kind] in (Kind.NEWSLETTER, Kind.NOTIFICATION):
            smoothed[kind] = usual
    smoothed |= {Kind.BOUNCE: Kind.BOUNCE, Kind.PERSON: usual}
    # A reply from a firm's address was written by somebody there.
    return [
        Kind.PERSON if message.kind == Kind.PERSON and message.references else smoothed[Kind(message.kind)]
        for message in mail
    ]


def _telling(counts: Counter[Kind], kinds: Sequence[Kind], total: int) -> Kind | None:
    return next((kind for kind in kinds if counts[kind] >= max(1, TELLING * total)), None)


def _settled(sources: dict[int, SenderSource]) -> dict[int, SenderSource]:
    """A sender's few messages of a vague kind join its usual mail, even if they come from another address."""
    sizes = Counter(sources.values())
    moved = {}
    for source, size in sizes.items():
        others = [source._replace(kind=kind) for kind in _BETTER_KNOWN.get(source.kind, ())]
        if size < FEW and sizes[best := max(others, key=sizes.__getitem__, default=source)] > size:
            moved[source] = best
    return {row: moved.get(source, source) for row, source in sources.items()}


def _threads_by_source(
    corpus: Corpus, rows: Labels, sources: dict[int, SenderSource]
) -> dict[SenderSource, list[int]]:
    """The rows of each source. A thread goes whole to its list, or else to its main source."""
    claimed = np.isin(corpus.threads[rows], corpus.threads[list(sources)])
    threads = defaultdict(list)
    for row, thread in zip(rows[claimed].tolist(), corpus.threads[rows[claimed]].tolist(), strict=True):
        threads[thread].append(row)
    found: dict[SenderSource, list[int]] = defaultdict(list)
    for own in threads.values():
        votes = [sources[row] for row in own if row in sources]
        lists = [source for source in votes if source.kind is Kind.LIST]
        if lists or len(own) - len(votes) < CONVERSATION * len(own):
            votes = lists or votes
            found[votes[0] if len(votes) == 1 else Counter(votes).most_common(1)[0][0]] += own
    return found
