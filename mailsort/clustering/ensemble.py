"""The default metaclustering.

Families of members cluster the documents, and the family whose clusters leak least breeds a second
generation. Those are mapped onto one set of labels, and all members then vote on how sure each label is.
"""

from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from itertools import repeat
from typing import NamedTuple

import numpy as np

from mailsort.arrays import (
    Floats,
    Labels,
    Sparse,
    cluster_count,
    cluster_sizes,
    membership,
    relabel,
    row_blocks,
)
from mailsort.clustering.certainty import THRESHOLD, Jury, Levels, Voter
from mailsort.clustering.grouping import Grouping
from mailsort.clustering.kmeans import kmeans
from mailsort.clustering.members import EVEN, NATURAL, UNEVEN, Family, Members
from mailsort.clustering.metamapping import map_by_overlap
from mailsort.clustering.refinement import certain, refine
from mailsort.clustering.space import SAMPLE, Space, build_space
from mailsort.clustering.voting import agreement
from mailsort.progress import Progress

STARTS = 3
PIECES = 54
MIN_PIECE = 6
MERGE_LIMIT = -5.5
MAX_WEIGHT = 50
"""In messages. Otherwise a flood of notifications would make all other topics too small for a folder."""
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

    @property
    def exact(self) -> bool:
        return self.fewest == self.most


class _Generations(NamedTuple):
    best: Family
    children: list[Labels]
    voters: dict[str, Voter]
    fine: Labels


def metacluster(documents: Documents, wanted: Wanted, seed: int, progress: Progress) -> Grouping:
    progress("Finding similar mail", 0, 0)
    sizes = np.minimum(documents.sizes[:SAMPLE], MAX_WEIGHT)
    space = build_space(documents.vectors[:SAMPLE], documents.days[:SAMPLE], documents.people, seed)
    pieces = min(len(sizes) // MIN_PIECE + 2, 2 * wanted.most + 14 if wanted.exact else PIECES)
    members = Members(space, sizes, min(max(pieces, wanted.fewest), len(sizes)))
    with ThreadPoolExecutor(THREADS) as pool:
        found = _breed(members, wanted, seed, pool, progress)
        labels = _consensus(space, found.children, sizes, found.best)
        topics = members.rejoin(labels)
        labels = _split_largest(space, labels, wanted.fewest, seed) if wanted.exact else topics
        jury = Jury(
            space, Levels(found.fine, labels, topics), list(found.voters.values()), sizes, found.best.blend
        )
        votes = np.stack(
            [_in_terms_of(labels, voter.labels, sizes) for voter in found.voters.values()], axis=1
        )

        def judge(rows: slice) -> tuple[Labels, Floats, Labels, Floats]:
            views = space.view(documents.vectors[SAMPLE + rows.start : SAMPLE + rows.stop])
            return (*jury.judge(views), votes[views.neighbours.argmax(axis=1)], views.topics)

        rest = row_blocks(len(documents.sizes) - SAMPLE) if len(documents.sizes) > SAMPLE else []
        parts = [(*jury.judge(space), votes, space.topics)]
        for part in pool.map(judge, rest):
            progress("Placing the other mail", len(parts), len(rest))
            parts.append(part)
    labels, confidence, votes, places = map(np.concatenate, zip(*parts, strict=True))
    return Grouping(labels, confidence, THRESHOLD, dict(zip(found.voters, votes.T, strict=True)), places)


def _breed(members: Members, wanted: Wanted, seed: int, pool: Executor, progress: Progress) -> _Generations:
    def grow(starts: Sequence[Labels], family: Family) -> list[Labels]:
        return list(pool.map(lambda fine: members.merge(members.prepare(fine, family), family, k), starts))

    # An even split is a fair guess only when the user has said how many topics there are.
    rivals = (UNEVEN, EVEN) if wanted.exact else (UNEVEN,)
    steps = len(rivals) + 2
    progress("Clustering", 0, steps)
    starts = list(pool.map(members.cut, range(STARTS * seed, STARTS * (seed + 1))))
    prepared = list(pool.map(members.prepare, starts, repeat(NATURAL)))
    limit = MERGE_LIMIT - np.log(wanted.share) / 2
    counts = pool.map(lambda fine: members.count(fine, wanted.fewest, wanted.most, limit), prepared)
    k = wanted.most if wanted.exact else int(np.median(list(counts)))
    families = {NATURAL: list(pool.map(members.merge, prepared, repeat(NATURAL), repeat(k)))}
    for family in rivals:
        progress("Clustering", len(families), steps)
        families[family] = grow(starts, family)

    progress("Clustering", len(families), steps)
    weights = members.weigh(families, k, catch_all=wanted.exact)
    best, second = sorted(weights, key=weights.__getitem__, reverse=True)[:2]
    children = grow(list(map(members.cross, families[best], np.roll(families[second], 1, axis=0))), best)
    if best == EVEN:
        # With no gaps to go by, this family gains most from another generation.
        children = grow(list(map(members.cross, children, np.roll(children, 1, axis=0))), best)
    families[best] += children
    voters = {
        f"{family.name} {number}": Voter(labels, weights[family] / len(found))
        for family, found in families.items()
        for number, labels in enumerate(found, 1)
    }
    return _Generations(best, children, voters, prepared[0])


def _consensus(space: Space, members: Sequence[Labels], sizes: Floats, family: Family) -> Labels:
    stacked = np.stack(members)
    mapped = map_by_overlap(stacked[np.argsort(-agreement(stacked), kind="stable")], sizes)
    k = cluster_count(mapped.ravel())
    beliefs = np.mean([membership(labels, k).toarray().T for labels in mapped], axis=0)
    return refine(space, beliefs, family.blend, 2)


def _split_largest(space: Space, labels: Labels, k: int, seed: int) -> Labels:
    """Makes up for clusters that died out, as far as the documents differ at all."""
    for _ in range(k - cluster_count(labels)):
        for cluster in np.argsort(-cluster_sizes(labels), kind="stable"):
            rows = np.flatnonzero(labels == cluster)
            if len(half := rows[kmeans(space.topics[rows], 2, seed).labels == 1]) not in (0, len(rows)):
                labels[half] = cluster_count(labels)
                break
        else:
            break
    return labels


def _in_terms_of(labels: Labels, member: Labels, sizes: Floats) -> Labels:
    """Each of the member's clusters takes the label that most of it has."""
    return relabel(member, (membership(member, weights=sizes) @ certain(labels)).argmax(axis=1))
