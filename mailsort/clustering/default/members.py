"""The members of the default ensemble. Each clusters far too finely, merges, and refines the result."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mailsort.arrays import Floats, Labels, Sparse, contingency
from mailsort.clustering.ballot import Ballot
from mailsort.clustering.default.merging import Clusters
from mailsort.clustering.default.refinement import refine
from mailsort.clustering.default.space import Space
from mailsort.clustering.default.tuning import ClusteringTuning, Family
from mailsort.clustering.kmeans import add_centres, lloyd
from mailsort.clustering.measures import bcubed_f

KMEANS_ROUNDS = 6
MAX_WEIGHT = 50
"""In messages. Otherwise a flood of notifications would make all other topics too small for a folder."""


class Documents(NamedTuple):
    """In random order, as only the first `space.SAMPLE` are clustered and the others are classified."""

    vectors: Sparse
    sizes: Floats
    """How many messages each stands for."""
    days: Floats
    keys: NDArray[np.uint64]
    """A hash of each one's content. Its random numbers come from this, whatever other mail there is."""
    people: int
    """The first column of `vectors` that stands for a person."""

    def take(self, rows: Labels | slice) -> "Documents":
        return Documents(self.vectors[rows], self.sizes[rows], self.days[rows], self.keys[rows], self.people)

    @property
    def weights(self) -> Floats:
        return np.minimum(self.sizes, MAX_WEIGHT)


class Pieces(NamedTuple):
    """A member's fine clusters."""

    labels: Labels
    clusters: Clusters


class Member(NamedTuple):
    ballot: Ballot
    parents: Labels
    """For each document, the coarser cluster that the member sees it in."""


def cut_into_pieces(
    space: Space,
    documents: Documents,
    embeddings: Floats,
    topics: Floats,
    count: int,
    seed: int,
    tuning: ClusteringTuning,
) -> Pieces:
    """k-means on the `embeddings`, and then expectation maximisation. Merging will compare the `topics`."""
    weights = np.sqrt(documents.weights)
    odds = weights / exponentials(documents.keys, seed)
    centres = add_centres(
        embeddings, embeddings[[odds.argmax()]], count, lambda far: int((far * odds).argmax())
    )
    labels = np.maximum(lloyd(embeddings, centres, weights, KMEANS_ROUNDS).labels, 0)
    labels = refine(space, labels, tuning.natural.evidence, tuning.piece_rounds).labels
    return Pieces(labels, Clusters.of(space, labels, documents.weights**0.8, topics, documents.days))


def exponentials(keys: NDArray[np.uint64], seed: int) -> Floats:
    """An exponentially distributed number for each key, by multiplicative hashing.

    The largest of `weight / number` is a draw in proportion to the weights. It stays the same when a few
    documents come or go, unless it is one of those.
    """
    first, second, third = np.random.SeedSequence(seed).generate_state(3, np.uint64)
    mixed = (keys ^ first) * (second | np.uint64(1))
    mixed = (mixed ^ (mixed >> np.uint64(32))) * (third | np.uint64(1))
    return np.asarray(-np.log(((mixed >> np.uint64(12)) + 0.5) / 2.0**52))


def finish(
    space: Space, folders: Labels, parents: Labels, family: Family, tuning: ClusteringTuning
) -> Member:
    """Refines the folder of each document. A document that changes folder takes that folder's parent."""
    ballot = refine(space, folders, family.evidence, tuning.folder_rounds)
    return Member(ballot, contingency(ballot.labels, parents).argmax(axis=1)[ballot.labels])


def fault(space: Space, members: Sequence[Member], tuning: ClusteringTuning) -> float:
    """How badly a family fits: the logarithm of its clusters' mean leak, and how much its members differ."""
    labels = [member.ballot.labels for member in members]
    leak = np.mean([np.log(space.leaks(each).mean() + 1e-3) for each in labels])
    differences = [1 - bcubed_f(one, other) for one, other in pairwise(labels)]
    return float(leak + tuning.disagreement * np.mean(differences or 0))
