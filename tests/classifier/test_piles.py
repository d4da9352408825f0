import numpy as np
import pytest
from scipy.sparse import csr_array

from mailsort.classifier.features import fit_extractor
from mailsort.classifier.piles import by_thread, pile_confidences, pile_features
from mailsort.classifier.prior import PILE_WEIGHTS
from tests.classifier.arrays import examples, ranking, vectors

FOLDER = fit_extractor(examples([0] * 10, [1] * 10, days=np.linspace(100, 200, 10)), 2)


def test_a_topic_of_its_own_is_nearer_to_itself_than_to_the_folder():
    """One message has the folder's term alone. Thirty have a little of it, and much of another."""
    terms = csr_array(np.array([[1, 0, 0, 0, 0, 0]] + [[0.3, 0.9, 0, 0, 0, 0]] * 30, np.float32))
    found = pile_features(FOLDER, terms, np.zeros(31), ranking([1] * 31, 0.9, nearest=[1] + [0.3] * 30))
    assert np.expm1(found["nearer in the pile"][[0, -1]]) == pytest.approx([0, 19.5], abs=0.6)
    assert np.exp(found["walk"][0]) > 0.7 > 0.1 > np.exp(found["walk"][-1])


def test_lift_compares_a_message_with_the_rest_of_the_pile():
    """Of 70 messages and 30 imagined ones, 10 have the folder's term."""
    found = pile_features(FOLDER, vectors([0] * 10 + [1] * 60), np.zeros(70), ranking([1] * 70, 0.9))
    assert np.exp(found["lift among few folders"][[0, -1]]) == pytest.approx(
        [1.005 / 0.105, 0.005 / 0.105], 0.001
    )


def test_a_message_is_not_its_own_neighbour():
    found = pile_features(FOLDER, vectors([1]), np.zeros(1), ranking([1], 0.9))
    assert found["nearer in the pile"][0] == 0


def test_mail_that_was_left_while_the_folder_was_in_use_is_doubted_unless_that_is_common():
    def confidences(days):
        ranked = ranking([1] * len(days), 0.97, score=0.5, nearest=1)
        features = pile_features(FOLDER, vectors([0] * len(days)), np.array(days), ranked)
        return pile_confidences(ranked, features, PILE_WEIGHTS)

    exception, later = confidences([150] + [201] * 19)[:2]
    assert later > confidences([150] * 20)[0] > exception


def test_a_settled_list_keeps_its_probability():
    ranked = ranking([1, 1], 0.99, settled=[1, 0])
    assert pile_confidences(ranked, {"x": np.zeros(2)}, {"base": 0, "x": 1}) == pytest.approx([0.99, 0.5])


def test_a_thread_goes_where_its_surest_message_does():
    labels, confidence = by_thread(
        np.array([1, 2, 2, 1]), np.array([0.6, 0.9, 0.5, 0.3]), np.array([0, 0, 0, 1])
    )
    assert labels.tolist() == [2, 2, 2, 1]
    assert confidence == pytest.approx([0.7, 0.7, 0.7, 0.3])
