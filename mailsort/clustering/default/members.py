"""The members of the default ensemble. Each clusters far too finely, then merges in its family's way."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mailsort.arrays import (
    UNASSIGNED,
    Floats,
    Labels,
    cluster_count,
    cluster_sizes,
    membership,
    ratio,
    renumber,
)
from mailsort.clustering.default import merging
from mailsort.clustering.default.refinement import BY_BOTH, BY_TERMS, BY_TOPICS, Blend, certain, refine
from mailsort.clustering.default.space import Space
from mailsort.clustering.kmeans import add_centres, lloyd

KMEANS_ROUNDS = 10
ROUNDS_BEFORE = 2
ROUNDS_AFTER = 3


class Family(NamedTuple):
    name: str
    cost: merging.Cost
    blend: Blend
    size_power: float
    """With 1, a thread weighs as much as its messages. With less, long ones count for less."""


WORDS = Family("words", merging.even, BY_TERMS, 1)
PEOPLE = Family("people", merging.natural, BY_BOTH, 0.9)
TOPICS = Family("topics", merging.uneven, BY_TOPICS, 0.5)
SHARPNESS = 3.5
LARGEST_SHARE = 0.55
SMALL_MAILBOX = 3500
CATCH_ALL = 5
INSEPARABLE = 0.65


@dataclass(frozen=True)
class Members:
    space: Space
    sizes: Floats
    pieces: int
    """How many fine clusters each member starts from."""

    def cut(self, seed: int) -> Labels:
        """Fine clusters, by a few rounds of k-means. Their mistakes differ from seed to seed."""
        embeddings, weights = self.space.smoothed, self.sizes**0.7
        random = np.random.default_rng(seed)
        centres = add_centres(
            embeddings, embeddings[random.integers(len(embeddings), size=1)], self.pieces, random, weights
        )
        return np.maximum(lloyd(embeddings, centres, weights, KMEANS_ROUNDS).labels, 0)

    def cross(self, first: Labels, second: Labels) -> Labels:
        """Fine clusters from the largest groups that two members both keep together."""
        groups = renumber(np.unique(first * cluster_count(second) + second, return_inverse=True)[1])
        return np.where(groups < self.pieces, groups, UNASSIGNED)

    def prepare(self, fine: Labels, family: Family) -> Labels:
        return refine(self.space, certain(fine), family.blend, ROUNDS_BEFORE)

    def count(self, fine: Labels, fewest: int, most: int, limit: float) -> int:
        """How many clusters are left once the next merge would cost more than the `limit`."""
        return cluster_count(merging.merge(self._clusters(fine, PEOPLE), PEOPLE.cost, fewest, most, limit))

    def merge(self, fine: Labels, family: Family, k: int) -> Labels:
        labels = merging.merge(self._clusters(fine, family), family.cost, k, k)[fine]
        return refine(self.space, certain(labels), family.blend, ROUNDS_AFTER)

    def rejoin(self, labels: Labels) -> Labels:
        """Joins the clusters that are linked almost as if a topic had been cut at random."""
        clusters = self._clusters(labels, PEOPLE)
        return merging.merge(clusters, lambda each: -each.lift, 1, len(labels), -INSEPARABLE)[labels]

    def weigh(
        self, families: Mapping[Family, Sequence[Labels]], k: int, *, catch_all: bool
    ) -> dict[Family, float]:
        """More for a family whose clusters leak less than those of its closest rival.

        Unless a `catch_all` is fine, less for one that leaves most of the mail in one cluster.
        """
        # Half of a small mailbox can be one folder. Half of a large one is another inbox.
        tolerated = LARGEST_SHARE * min(1, SMALL_MAILBOX / len(self.sizes)) ** 0.5

        def fault(labels: Labels) -> float:
            excess = cluster_sizes(labels, weights=self.sizes).max() / self.sizes.sum() - tolerated
            return float(np.log(self.leak(labels) + 1e-3) + (0 if catch_all else CATCH_ALL * max(0, excess)))

        faults = {family: np.mean(list(map(fault, found))) for family, found in families.items()}

        def lead(one: Family, other: Family) -> float:
            return float(faults[other] - faults[one] - _handicap(one, other, k))

        return {one: float(np.exp(SHARPNESS * min(lead(one, other) for other in faults))) for one in faults}

    def leak(self, labels: Labels) -> float:
        """The mean over the clusters."""
        totals = membership(labels) @ self.space.links.sum(axis=1)
        # One-offs have weak links, and a family that gathers them into clusters is not the worse for it.
        strength = ratio(totals / cluster_sizes(labels), totals.sum() / len(labels))
        return float(np.average(self.space.leaks(labels), weights=np.minimum(1, 2 * strength) ** 2 + 1e-9))

    def _clusters(self, fine: Labels, family: Family) -> merging.Clusters:
        return merging.Clusters(self.space, fine, self.sizes**family.size_power)


def _handicap(one: Family, other: Family, k: int) -> float:
    """How much less, as a logarithm, unequal clusters leak when they are no better.

    Among few clusters, a small tight one takes more off the mean.
    """
    table = {(PEOPLE, WORDS): 0.13 + 0.9 / k, (TOPICS, WORDS): 0.2 + 1.4 / k, (TOPICS, PEOPLE): 0.2}
    return float(table.get((one, other), 0) - table.get((other, one), 0))
