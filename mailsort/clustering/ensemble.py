"""The default metaclustering."""

import numpy as np

from mailsort.arrays import Floats, Labels, Sparse, renumber
from mailsort.clustering import merging
from mailsort.clustering.ballot import Ballot
from mailsort.clustering.grouping import Grouping
from mailsort.clustering.kmeans import kmeans
from mailsort.clustering.metamapping import align
from mailsort.clustering.refinement import BY_BOTH, certain, refine
from mailsort.clustering.space import build_space
from mailsort.clustering.voting import vote
from mailsort.progress import Progress

MEMBERS = 5


def metacluster(
    vectors: Sparse, sizes: Floats, people: int, whole: float, k: int | None, seed: int, progress: Progress
) -> Grouping:
    space = build_space(vectors, seed)
    ballots = []
    for member in range(MEMBERS):
        progress("Clustering", member, MEMBERS)
        fine = kmeans(space.smoothed, max(k or 2, min(len(sizes) // 6, 50)), seed + member).labels
        fine = renumber(refine(space, certain(fine), BY_BOTH, 2).argmax(axis=1))
        clusters = merging.Clusters(space, fine, np.sqrt(sizes), people)
        labels: Labels = merging.merge(clusters, merging.natural, k or 2, k or 30, -6)[fine]
        beliefs = refine(space, certain(labels), BY_BOTH, 3)
        ballots.append(Ballot(beliefs.argmax(axis=1), beliefs.max(axis=1)))
    ballots = align(ballots)
    result = vote(ballots, "weighted", loss=0)
    votes = {f"member {number + 1}": ballot.labels for number, ballot in enumerate(ballots)}
    return Grouping(result.labels, np.minimum(result.confidence, 1), 0.3, votes, space.topics)
