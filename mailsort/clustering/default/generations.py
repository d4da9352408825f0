"""Grows the ensemble: a few members of each family, and then children of the two best families."""

from collections.abc import Sequence
from concurrent.futures import Executor
from itertools import repeat
from typing import NamedTuple

import numpy as np

from mailsort.arrays import Labels
from mailsort.clustering.default.certainty import Voter
from mailsort.clustering.default.members import PEOPLE, TOPICS, WORDS, Family, Members
from mailsort.progress import Progress

STARTS = 3
MERGE_LIMIT = -5.5
"""On the natural cost. A higher one gives fewer folders."""


class Wanted(NamedTuple):
    """The range for the number of clusters."""

    fewest: int
    most: int
    share: float = 1
    """Of all the mail that the documents are. A small part gets fewer clusters than it would alone."""

    @property
    def exact(self) -> bool:
        return self.fewest == self.most


class Generations(NamedTuple):
    best: Family
    children: list[Labels]
    voters: dict[str, Voter]
    fine: Labels


def build_ensemble(
    members: Members, wanted: Wanted, seed: int, pool: Executor, progress: Progress
) -> Generations:
    def grow(starts: Sequence[Labels], family: Family) -> list[Labels]:
        return list(pool.map(lambda fine: members.merge(members.prepare(fine, family), family, k), starts))

    # An even split is a fair guess only when the user has said how many topics there are.
    rivals = (TOPICS, WORDS) if wanted.exact else (TOPICS,)
    steps = len(rivals) + 2
    progress("Clustering", 0, steps)
    starts = list(pool.map(members.cut, range(STARTS * seed, STARTS * (seed + 1))))
    prepared = list(pool.map(members.prepare, starts, repeat(PEOPLE)))
    limit = MERGE_LIMIT - np.log(wanted.share) / 2
    counts = pool.map(lambda fine: members.count(fine, wanted.fewest, wanted.most, limit), prepared)
    k = wanted.most if wanted.exact else int(np.median(list(counts)))
    families = {PEOPLE: list(pool.map(members.merge, prepared, repeat(PEOPLE), repeat(k)))}
    for family in rivals:
        progress("Clustering", len(families), steps)
        families[family] = grow(starts, family)

    progress("Clustering", len(families), steps)
    weights = members.weigh(families, k, catch_all=wanted.exact)
    best, second = sorted(weights, key=weights.__getitem__, reverse=True)[:2]
    children = grow(list(map(members.cross, families[best], np.roll(families[second], 1, axis=0))), best)
    if best == WORDS:
        # With no gaps to go by, this family gains most from another generation.
        children = grow(list(map(members.cross, children, np.roll(children, 1, axis=0))), best)
    families[best] += children
    voters = {
        f"{family.name} {number}": Voter(labels, weights[family] / len(found))
        for family, found in families.items()
        for number, labels in enumerate(found, 1)
    }
    return Generations(best, children, voters, prepared[0])
