"""The default metaclustering: the best members are mapped onto one set of labels, and all then vote."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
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
from mailsort.clustering.default.certainty import THRESHOLD, ConfidenceModel, Levels, threshold_among
from mailsort.clustering.default.generations import Wanted, build_ensemble
from mailsort.clustering.default.members import Family, Members
from mailsort.clustering.default.refinement import certain, refine
from mailsort.clustering.default.space import SAMPLE, Space, build_space
from mailsort.clustering.kmeans import kmeans
from mailsort.clustering.metamapping import map_by_overlap
from mailsort.clustering.result import Clustering
from mailsort.clustering.voting import agreement
from mailsort.progress import Progress

PIECES = 54
MIN_PIECE = 6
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


def metacluster(documents: Documents, wanted: Wanted, seed: int, progress: Progress) -> Clustering:
    progress("Finding similar mail", 0, 0)
    sizes = np.minimum(documents.sizes[:SAMPLE], MAX_WEIGHT)
    space = build_space(documents.vectors[:SAMPLE], documents.days[:SAMPLE], documents.people, seed)
    pieces = min(len(sizes) // MIN_PIECE + 2, 2 * wanted.most + 14 if wanted.exact else PIECES)
    members = Members(space, sizes, min(max(pieces, wanted.fewest), len(sizes)))
    with ThreadPoolExecutor(THREADS) as pool:
        found = build_ensemble(members, wanted, seed, pool, progress)
        labels = _consensus(space, found.children, sizes, found.best)
        topics = members.rejoin(labels)
        labels = _split_largest(space, labels, wanted.fewest, seed) if wanted.exact else topics
        voters = list(found.voters.values())
        scorer = ConfidenceModel(space, Levels(found.fine, labels, topics), voters, sizes, found.best.blend)
        votes = np.stack([_in_terms_of(labels, voter.labels, sizes) for voter in voters], axis=1)

        def judge(rows: slice) -> tuple[Labels, Floats, Labels, Floats]:
            views = space.view(documents.vectors[SAMPLE + rows.start : SAMPLE + rows.stop])
            return (*scorer.judge(views), votes[views.neighbours.argmax(axis=1)], views.topics)

        rest = row_blocks(len(documents.sizes) - SAMPLE) if len(documents.sizes) > SAMPLE else []
        parts = [(*scorer.judge(space), votes, space.topics)]
        for part in pool.map(judge, rest):
            progress("Placing the other mail", len(parts), len(rest))
            parts.append(part)
    labels, confidence, votes, embeddings = map(np.concatenate, zip(*parts, strict=True))
    threshold = threshold_among(wanted.most) if wanted.exact else THRESHOLD
    return Clustering.of(
        labels, confidence, threshold, dict(zip(found.voters, votes.T, strict=True)), embeddings
    )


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
