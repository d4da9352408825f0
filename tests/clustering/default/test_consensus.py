import numpy as np
from scipy.sparse import csr_array

from mailsort.clustering.default.certainty import THRESHOLD, ConfidenceModel, Levels, Voter
from mailsort.clustering.default.ensemble import _consensus
from mailsort.clustering.default.members import PEOPLE
from mailsort.clustering.default.space import build_space
from tests.clustering.topics import groups

TOPICS = np.repeat([0, 1, 2], 10)
SPACE = build_space(csr_array(np.eye(3, dtype=np.float32)[TOPICS]), np.zeros(30), 3, 0)


def test_members_that_number_the_same_clusters_differently_agree():
    members = [TOPICS, (TOPICS + 1) % 3, (TOPICS + 2) % 3]
    assert groups(_consensus(SPACE, members, np.ones(30), PEOPLE)) == groups(TOPICS)


def test_a_document_that_the_members_put_elsewhere_goes_to_the_bin():
    dissent = np.append(1, TOPICS[1:])
    levels = Levels(TOPICS, TOPICS, TOPICS)
    model = ConfidenceModel(SPACE, levels, [Voter(dissent, 1)] * 3, np.ones(30), PEOPLE.blend)
    assert np.flatnonzero(model.judge(SPACE).confidence < THRESHOLD).tolist() == [0]
