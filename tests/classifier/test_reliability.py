import numpy as np
import pytest

from mailsort.classifier.decision import Prediction
from mailsort.classifier.reliability import empty_record, track_record
from mailsort.classifier.thresholds import by_folder, with_caution
from tests.classifier.arrays import ranking

FOLDERS = [None, "One", "Two"]


def test_confident_mistakes_count_against_the_folder_and_the_sender():
    """The last validation message, from sender 8, was wrongly given to class 2."""
    record = track_record(ranking([1, 2], 1), np.array([1, 1]), np.array([7, 8]), 3)
    found = record.features(ranking([1, 2, 2], 0.9), np.array([7, 8, 9]))
    assert np.expm1(found["folder mistakes"]) == pytest.approx([0, 1, 1])
    assert np.exp(found["sender errors"]) == pytest.approx([0.3 / (1 + np.exp(-2)), 1.3 / 2, 0.3])


def test_near_misses_are_bad_company_for_their_folder_alone():
    found = empty_record(3).features(ranking([1, 2] + [2] * 8, [0.99, 0.99] + [0.4] * 8), np.zeros(10))
    assert found["company"][:2] == pytest.approx([0.6, (8 * 0.4 + 1.2) / 10])


def test_company_includes_the_mail_of_earlier_decisions():
    record = empty_record(3).continued([Prediction("Two", 0.1), Prediction("Gone", 0.1)], FOLDERS)
    found = record.features(ranking([1, 2], 0.99), np.zeros(2))
    assert found["company"] == pytest.approx([0.6, 1.3 / 3], abs=0.01)


@pytest.mark.parametrize(("chance", "drift"), [(0.9, 0), (0.5, 0.35)])
def test_drift_is_a_fall_in_probability_since_validation(chance, drift):
    record = track_record(ranking([1], 0.9), np.array([1]), np.array([7]), 3)
    assert record.drift(ranking([1] * 200, chance)) == pytest.approx(drift, abs=0.01)


def filings(folder, right, wrong):
    return [Prediction(folder, 0.9, True, True)] * wrong + [Prediction(folder, 0.9, True)] * right


def test_corrections_shrink_the_doubt_that_their_folder_may_have():
    """Of 20 filings one may be wrong. With one besides, six are three times too many."""
    untried, allowed, off = 1 - by_folder(0.95, filings("One", 18, 2) + filings("Two", 14, 6), FOLDERS)
    assert (allowed, off) == pytest.approx((untried, untried / 3))


def test_old_corrections_and_mail_that_stayed_do_not_count():
    lately = filings("One", 30, 9) + [Prediction("Two", 0.6, corrected=True)] * 9
    assert len(set(by_folder(0.95, lately, FOLDERS))) == 1


@pytest.mark.parametrize(("arrived", "surge"), [(10, 0), (90, np.log(100 / 20) - 0.3)])
def test_a_surge_is_more_mail_for_a_folder_than_its_usual_share(arrived, surge):
    record = empty_record(3)._replace(usual_shares=np.array([0, 0.1, 0.9]))
    found = record.surge(ranking([1] * arrived + [2] * (100 - arrived), 1))
    assert found[[0, -1]] == pytest.approx([surge, 0])


def needed(sizes, usual_chance=0.9, usual_share=1, **features):
    """For each of a hundred messages at 90%."""
    record = empty_record(2)._replace(usual_chance=usual_chance, usual_shares=np.full(2, usual_share))
    return with_caution(np.full(100, 0.9), ranking([1] * 100, 0.9, **features), record, np.array(sizes))[0]


def test_a_model_that_has_seen_little_else_needs_more():
    assert needed([0, 50, 50]) > 0.98 > needed([0, *[50] * 6]) > needed([2000, 50, 50]) > 0.9


@pytest.mark.parametrize("change", [{"usual_chance": 1.2}, {"usual_share": 0.05}])
def test_drift_and_surges_raise_the_threshold_except_for_habits(change):
    sizes = [2000, 50, 50]
    assert needed(sizes, **change) > 0.97 > needed(sizes, **change, **{"sender streak": 1}) == needed(sizes)
    assert needed([0, 50], **change, settled=1) == pytest.approx(0.9)
