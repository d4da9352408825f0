from dataclasses import replace

import numpy as np

from mailsort.clustering.result import Clustering

LABELS = np.array([0, 0, 1, 2])
FOUND = replace(
    Clustering.of(LABELS, np.ones(4), 0.5, {"only": np.array([0, 1, 1, 0])}, np.eye(4)),
    parents=np.array([0, 1, 1]),
    terms={0: 7, 2: 9},
)


def test_parents_votes_and_terms_follow_their_clusters():
    found = FOUND.relabelled(np.array([-1, 1, 0]))
    assert (found.labels.tolist(), found.votes["only"].tolist()) == ([-1, -1, 1, 0], [-1, 1, 1, -1])
    assert (found.parents.tolist(), found.terms) == ([0, 0], {0: 9})


def test_the_parts_of_a_cluster_keep_its_parent():
    found = FOUND.divided(0, np.array([1, 0]))
    assert (found.labels.tolist(), found.parents.tolist()) == ([3, 0, 1, 2], [0, 1, 1, 0])
    assert found.votes["only"].tolist() == [3, 1, 1, 0]


def test_a_row_that_was_not_clustered_is_blank():
    found = FOUND.take(np.array([2, -1, 2]))
    assert (found.units.tolist(), found.labels.tolist()) == ([2, -1, 2], [1, -1, 1])
    assert (found.confidence.tolist(), found.typicality.tolist()) == ([1, 0, 1], [1, 0, 1])
