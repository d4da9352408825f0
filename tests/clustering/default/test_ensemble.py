import numpy as np
import pytest

from mailsort.clustering.default import space
from mailsort.clustering.default.ensemble import Wanted, metacluster
from mailsort.clustering.default.themes import Themes
from mailsort.clustering.default.tuning import TUNING
from mailsort.clustering.embedding import embed
from tests.clustering.default.spaces import documents_of, space_of, two_levels
from tests.clustering.topics import groups

DOCUMENTS, TRUTH = two_levels()


def clustered(documents=DOCUMENTS, folders=None, most_parents=12, **changes):
    return metacluster(documents, Wanted(folders, most_parents), 0, tuning=TUNING._replace(**changes))


def test_topics_become_folders_and_their_families_parents():
    found = clustered(most_parents=3)
    assert groups(found.labels) == groups(TRUTH)
    assert groups(found.parents[found.labels]) == groups(TRUTH // 2)


def test_room_for_one_parent_costs_no_folder():
    found = clustered(most_parents=1)
    assert found.parents.tolist() == [0] * 6


def test_a_small_mailbox_gets_few_folders():
    assert len(clustered(two_levels(families=20, topics=1, each=7)[0]).parents) <= 11


def test_a_large_cluster_is_clustered_again_under_one_parent():
    documents, truth = two_levels(families=2, each=60)
    assert not clustered(documents, folder_limit=99).labels.any()
    found = clustered(documents, folder_limit=99, large_messages=60)
    assert groups(found.labels) == groups(truth)
    assert found.parents.tolist() == [0] * 4
    assert all(np.array_equal(votes, found.labels) for votes in found.votes.values())


def test_documents_beyond_the_sample_are_classified_and_embedded(monkeypatch):
    monkeypatch.setattr(space, "SAMPLE", 150)
    documents, truth = two_levels(families=6, topics=1)
    found = clustered(documents)
    assert groups(found.labels) == groups(truth)
    assert found.confidence.min() > found.threshold
    for embeddings in embed(documents.vectors, documents.days):
        assert np.array_equal(truth[(embeddings[150:] @ embeddings[:150].T).argmax(axis=1)], truth[150:])


def test_a_unanimous_vote_files_neither_a_stranger_nor_a_cluster_of_one_offs():
    # Ten on one topic, a stranger with a trace of it, and ten that each share a little with the next.
    rows = np.zeros((21, 40))
    rows[:10, 0], rows[10, 0] = 1, 0.1
    rows[np.arange(10, 21), np.arange(20, 31)] = 1
    rows[np.arange(11, 21), np.arange(1, 11)] = rows[np.arange(11, 21), np.arange(2, 12)] = 0.1
    built, labels = space_of(documents_of(rows)), np.repeat([0, 1], [11, 10])
    confidence = Themes(built, labels, labels, TUNING).discounted(np.ones(21), built, labels)
    assert confidence[:10] == pytest.approx(1)
    assert confidence[10:].max() < TUNING.threshold


@pytest.mark.parametrize("size", [20, 60, 300])
def test_mail_on_one_topic_is_one_folder(size):
    assert not clustered(two_levels(families=1, topics=1, each=size)[0]).labels.any()
