"""The members are given by hand, so each test shows what the metamapping and the vote make of them."""

import numpy as np
import pytest

from mailsort.clustering.ballot import Ballot
from mailsort.clustering.default.consensus import Ensemble, find_parents
from mailsort.clustering.default.members import Member
from mailsort.clustering.default.tuning import TUNING
from mailsort.clustering.metamapping import map_by_linkage, map_by_overlap
from tests.clustering.default.spaces import documents_of, space_of
from tests.clustering.topics import groups

TOPICS = np.repeat([0, 1, 2], 4)
DOCUMENTS = documents_of(np.eye(3)[TOPICS])


def decided(*members, mapping=map_by_linkage):
    ensemble = Ensemble(space_of(DOCUMENTS), DOCUMENTS, 0, TUNING, pool=None)
    return ensemble.decide([Member(Ballot(labels, np.ones(12)), labels) for labels in members], mapping)


def first_in(label):
    return np.append(label, TOPICS[1:])


@pytest.mark.parametrize("mapping", [map_by_linkage, map_by_overlap])
def test_members_that_number_the_same_clusters_differently_agree(mapping):
    found = decided(TOPICS, (TOPICS + 1) % 3, (TOPICS + 2) % 3, mapping=mapping)
    assert groups(found.labels) == groups(TOPICS)
    assert found.confidence.tolist() == [1] * 12


def test_two_members_outvote_the_first():
    found = decided(first_in(1), TOPICS, TOPICS)
    assert groups(found.labels) == groups(TOPICS)
    assert found.confidence == pytest.approx([2 / 3] + [1] * 11)


def test_a_document_that_each_member_puts_elsewhere_is_for_the_bin():
    found = decided(first_in(0), first_in(1), first_in(2))
    assert np.flatnonzero(found.confidence < found.threshold).tolist() == [0]


def test_topics_are_one_folder_only_if_most_members_join_them():
    joined = np.minimum(TOPICS, 1)
    assert groups(decided(TOPICS, joined, joined, joined).labels) == groups(joined)
    assert groups(decided(joined, TOPICS, TOPICS, TOPICS).labels) == groups(TOPICS)


@pytest.mark.parametrize(("most", "expected"), [(12, [[0, 1], [2], [3]]), (2, [[0, 1], [2, 3]])])
def test_parents_are_what_most_members_see_and_no_more_than_allowed(most, expected):
    coarse = np.array([[0, 0, 1, 1], [0, 0, 1, 2], [0, 1, 2, 3]])
    assert groups(find_parents(np.arange(4), coarse, most, 0.5)) == expected
