"""Folders for machine-made mail: a parent for each kind, with a subfolder for each large list or sender."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mailsort.arrays import Labels
from mailsort.features.corpus import Corpus
from mailsort.naming.addresses import as_in_address
from mailsort.naming.authors import list_names, project_name, sender_names
from mailsort.naming.names import offer_names
from mailsort.naming.parents import PARENTS
from mailsort.naming.sources import MAILINGS, find_sources
from mailsort.reading.kinds import Kind


@dataclass(frozen=True)
class SenderTuning:
    least_subfolder: int = 4
    subfolder_per_root: float = 0.1
    """A subfolder also needs this many times the square root of the mail being sorted: 10 of 10,000."""
    parent_factor: int = 3
    """A parent needs so many times the mail of a subfolder."""
    project_factor: int = 10
    """And so does a repository, to be parted from the rest of its code host's mail."""
    most_subfolders: int = 40
    one_source: float = 0.9
    """If one list or sender has this share of the mail, the user wants its topics."""


TUNING = SenderTuning()
_NEAREST = {Kind.TRAVEL: Kind.RECEIPT, Kind.PROMOTION: Kind.NEWSLETTER}
"""Where a kind goes that has too little mail for a parent of its own."""


class SenderFolder(NamedTuple):
    kind: Kind
    parent: str
    """The conventional name of the kind's folder."""
    names: list[str]
    """Those on offer for the subfolder, best first. Empty for the small senders, which stay in the parent."""
    rows: Labels


def sender_folders(corpus: Corpus, rows: Labels, housed: Collection[Kind] = ()) -> list[SenderFolder]:
    """The folders for the machine-made mail among `rows`, which are ascending and hold whole threads.

    Kinds come largest first, each with its subfolders from the largest and then the parent's own mail. A kind
    that is `housed` has a parent among the user's folders, and so needs no minimum of mail.
    """
    threads = find_sources(corpus, rows)
    if max(map(len, threads.values()), default=len(rows)) >= TUNING.one_source * len(rows):
        return []
    least = max(TUNING.least_subfolder, round(TUNING.subfolder_per_root * len(rows) ** 0.5))
    sizes: Counter[Kind] = Counter()
    for source, own in threads.items():
        sizes[source.kind] += len(own)
    kept = [
        kind for kind, size in sizes.most_common() if size >= TUNING.parent_factor * least or kind in housed
    ]
    by_kind: dict[Kind, list[list[int]]] = {kind: [] for kind in kept}
    for source, own in threads.items():
        if (kind := source.kind if source.kind in kept else _NEAREST.get(source.kind)) in by_kind:
            by_kind[kind].append(own)
    known_words = frozenset(corpus.lexicon.words)
    return [folder for kind in kept for folder in _folders(corpus, kind, by_kind[kind], least, known_words)]


def by_list(corpus: Corpus, rows: Labels, least: int = TUNING.least_subfolder) -> list[Labels]:
    """The threads of each List-Id with `least` messages among `rows`, largest first: repositories."""
    list_of = {int(corpus.threads[row]): corpus.messages[row].list_id for row in rows.tolist()}
    parts = defaultdict(list)
    for row, thread in zip(rows.tolist(), corpus.threads[rows].tolist(), strict=True):
        parts[list_of[thread]].append(row)
    large = [np.array(own) for list_id, own in parts.items() if list_id and len(own) >= least]
    return sorted(large, key=len, reverse=True)


def _folders(
    corpus: Corpus, kind: Kind, sources: list[list[int]], least: int, known_words: Collection[str]
) -> Iterator[SenderFolder]:
    """Those of one kind, given the rows of each of its sources."""
    groups: dict[object, tuple[list[str], list[int]]] = {}
    for own in sorted(sources, key=len, reverse=True):
        names = (
            _names(corpus, kind, sorted(own), known_words) if len(own) >= least or kind in MAILINGS else []
        )
        # A newsletter may use two domains. Elsewhere, a borrowed name must not pass for the real sender.
        key = as_in_address(names[0]) if names and kind in MAILINGS else id(own)
        groups.setdefault(key, (names, []))[1].extend(own)
    parts = [
        part
        for names, own in groups.values()
        for part in _by_project(corpus, kind, names, np.sort(own), TUNING.project_factor * least)
    ]
    parts.sort(key=lambda part: (-len(part[1]), part[0]))
    rest, count = [], 0
    for names, own_rows in parts:
        if names and len(own_rows) >= least and count < TUNING.most_subfolders:
            count += 1
            yield SenderFolder(kind, PARENTS[kind], offer_names(names), own_rows)
        else:
            rest.append(own_rows)
    if rest:
        yield SenderFolder(kind, PARENTS[kind], [], np.sort(np.concatenate(rest)))


def _names(corpus: Corpus, kind: Kind, rows: list[int], known_words: Collection[str]) -> list[str]:
    if kind is Kind.BOUNCE:
        return []
    mail = [corpus.messages[row] for row in rows]
    if kind is Kind.LIST:
        return list_names([post for post in mail if post.list_id])
    return sender_names(mail, known_words)


def _by_project(
    corpus: Corpus, kind: Kind, names: list[str], rows: Labels, least: int
) -> Iterator[tuple[list[str], Labels]]:
    """Gives each busy repository of a code host a folder, if there are several."""
    projects = by_list(corpus, rows, least) if kind is Kind.NOTIFICATION and names else []
    for own in projects if len(projects) > 1 else []:
        if project := project_name([corpus.messages[row] for row in own.tolist()]):
            yield [f"{names[0]} {project}"], own
            rows = np.setdiff1d(rows, own)
    if len(rows):
        yield names, rows
