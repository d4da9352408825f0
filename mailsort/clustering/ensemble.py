"""The default metaclustering.

Families of members cluster the documents, and the family whose clusters leak least breeds a second
generation. Those are mapped onto one set of labels, and all members then vote on how sure each label is.
"""

from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from mailsort.arrays import Floats, Labels, Sparse, cluster_count, membership, relabel, row_blocks
from mailsort.clustering.certainty import THRESHOLD, Jury
from mailsort.clustering.grouping import Grouping
from mailsort.clustering.members import EVEN, NATURAL, UNEVEN, Family, Members
from mailsort.clustering.metamapping import map_by_overlap
from mailsort.clustering.refinement import certain, refine
from mailsort.clustering.space import SAMPLE, Space, Views, build_space
from mailsort.clustering.voting import agreement
from mailsort.progress import Progress

STARTS = 3
PIECES = 54
MIN_PIECE = 6
MERGE_LIMIT = -5.6
SHARPNESS = 3.5
"""A family that leaks twice as much has 2 to this power less weight."""
THREADS = 3


class Documents(NamedTuple):
    """In random order, as only the first `SAMPLE` are clustered and the others are classified."""

    vectors: Sparse
    sizes: Floats
    """How many messages each stands for."""
    days: Floats
    people: int
    """The first column of `vectors` that stands for a person."""

    def take(self, rows: Labels) -> "Documents":
        return Documents(self.vectors[rows], self.sizes[rows], self.days[rows], self.people)


class Wanted(NamedTuple):
    """The range for the number of clusters."""

    fewest: int
    most: int
    share: float = 1
    """Of all the mail that the documents are. A small part gets fewer clusters than it would alone."""


class Member(NamedTuple):
    family: Family
    labels: Labels


def metacluster(documents: Documents, wanted: Wanted, seed: int, progress: Progress) -> Grouping:
    progress("Finding similar mail", 0, 0)
    sizes = documents.sizes[:SAMPLE]
    space = build_space(documents.vectors[:SAMPLE], documents.days[:SAMPLE], seed)
    told = wanted.fewest == wanted.most
    pieces = min(len(sizes) // MIN_PIECE, 2 * wanted.most + 14 if told else PIECES)
    members = Members(space, sizes, documents.people, min(max(pieces, wanted.fewest), len(sizes)))

    with ThreadPoolExecutor(THREADS) as pool:
        progress("Clustering", 0, 4)
        starts = list(pool.map(members.cut, range(STARTS * seed, STARTS * (seed + 1))))
        k = wanted.most if told else _count(members, starts, wanted)
        progress("Clustering", 1, 4)
        families = (EVEN, NATURAL, UNEVEN) if told else (NATURAL, UNEVEN)
        parents = _grow(pool, members, list(product(families, starts)), k)
        weights = _weigh(members, parents)
        best = max(weights, key=weights.__getitem__)
        progress("Clustering", 2, 4)
        pairs = combinations([labels for family, labels in parents if family == best], 2)
        crossed = pool.map(lambda pair: members.cross(*pair, best), pairs)
        children = _grow(pool, members, [(best, fine) for fine in crossed], k)

        progress("Clustering", 3, 4)
        labels = _consensus(space, [child.labels for child in children], sizes, best)
        voters = [*children, *parents]
        shares = [weights[family] / sum(voter.family == family for voter in voters) for family, _ in voters]
        jury = Jury(
            space, labels, starts[0], [(v.labels, w) for v, w in zip(voters, shares)], sizes, best.blend
        )
        votes = np.stack([_in_terms_of(labels, voter.labels, sizes) for voter in voters])

        def judge(rows: slice) -> tuple[Labels, Floats, Labels, Floats]:
            views = space.view(documents.vectors[SAMPLE + rows.start : SAMPLE + rows.stop])
            return (*jury.judge(views), _votes_of_nearest(views, votes), views.topics)

        rest = row_blocks(len(documents.sizes) - SAMPLE) if len(documents.sizes) > SAMPLE else []
        parts = [(*jury.judge(space), votes.T, space.topics), *pool.map(judge, rest)]
    labels, confidence, all_votes, places = map(np.concatenate, zip(*parts, strict=True))
    return Grouping(
        labels, confidence, THRESHOLD, dict(zip(_names(voters), all_votes.T, strict=True)), places
    )


def _count(members: Members, starts: Sequence[Labels], wanted: Wanted) -> int:
    limit = MERGE_LIMIT - np.log(wanted.share) / 2
    return int(np.median([members.count(fine, wanted.fewest, wanted.most, limit) for fine in starts]))


def _grow(pool: Executor, members: Members, seeds: Sequence[tuple[Family, Labels]], k: int) -> list[Member]:
    return list(pool.map(lambda seed: Member(seed[0], members.merge(seed[1], seed[0], k)), seeds))


def _weigh(members: Members, parents: Sequence[Member]) -> dict[Family, float]:
    leaks: dict[Family, list[float]] = {}
    for family, labels in parents:
        leaks.setdefault(family, []).append(np.log(members.leak(labels) + 1e-3) + family.handicap)
    return {family: float(np.exp(-SHARPNESS * np.mean(each))) for family, each in leaks.items()}


def _consensus(space: Space, members: Sequence[Labels], sizes: Floats, family: Family) -> Labels:
    stacked = np.stack(members)
    mapped = map_by_overlap(stacked[np.argsort(-agreement(stacked), kind="stable")], sizes)
    k = cluster_count(mapped.ravel())
    beliefs = np.mean([membership(labels, k).toarray().T for labels in mapped], axis=0)
    return refine(space, beliefs, family.blend, 2)


def _in_terms_of(labels: Labels, member: Labels, sizes: Floats) -> Labels:
    """Each of the member's clusters takes the label that most of it has."""
    return relabel(member, (membership(member, weights=sizes) @ certain(labels)).argmax(axis=1))


def _votes_of_nearest(documents: Views, votes: Labels) -> Labels:
    return votes.T[documents.neighbours.argmax(axis=1)]


def _names(voters: Sequence[Member]) -> list[str]:
    families = [voter.family for voter in voters]
    return [f"{family.name} {families[: at + 1].count(family)}" for at, family in enumerate(families)]
