import numpy as np
import pytest

from mailsort.classifier.examples import newest_of_each
from mailsort.classifier.features import fit_extractor
from mailsort.classifier.folds import chronological_folds
from mailsort.classifier.svm import fit_svm
from tests.classifier.arrays import examples, extract, features_of, vectors


def test_the_svm_scores_its_own_terms_high_and_unknown_ones_low():
    svm = fit_svm(vectors([0, 1] * 20), np.array([1, 2] * 20), np.ones(40), 4)
    own, _, unknown = scores = svm.scores(vectors([0, 1, 2]))
    assert own[1] > 0.5 > -0.5 > own[2]
    assert (unknown < 0).all()
    assert (scores[:, 3] == -1).all()


def test_a_term_that_changed_folders_goes_with_the_newer():
    extractor = fit_extractor(examples([0] * 20, [1] * 10 + [2] * 10), 3)
    found = extract(extractor, 0)
    assert features_of(found, 2)["score"] > features_of(found, 1)["score"] + 0.3


def test_neighbours_vote_for_their_folder():
    found = extract(fit_extractor(examples([0, 1] * 3, [1, 2] * 3), 3), 0)
    assert [features_of(found, label)["nearest"] for label in (1, 2)] == [1, 0]
    assert [features_of(found, label)["neighbours' votes"] for label in (1, 2)] == pytest.approx(
        [1, 0], abs=0.01
    )


def test_a_senders_latest_message_counts_most():
    extractor = fit_extractor(examples([0, 0, 0], [1, 2, 1], sender=[7, 7, 8]), 3)
    found = features_of(extract(extractor, 0, sender=7), 2)
    total = 1 + 0.75 + 0.5
    assert (found["sender for"], found["sender against"]) == pytest.approx((1 / total, 0.75 / total))
    assert found["sender streak"] == (1 / 16) ** 0.5


@pytest.mark.parametrize(("labels", "settled"), [([2, 1, 1], 1), ([1, 2, 1], 0)])
def test_a_list_is_settled_by_two_messages_in_one_folder(labels, settled):
    extractor = fit_extractor(examples([0, 0, 0], labels, list=[0, 5, 5]), 3)
    assert features_of(extract(extractor, 0, list=5), 1)["settled"] == settled
    assert features_of(extract(extractor, 0, list=6), 1)["new list"] == 1


def test_a_chronological_fold_knows_only_earlier_mail():
    folds = list(chronological_folds(examples([0] * 9 + [1], [1] * 9 + [2]), 3))
    assert [fold.truth.tolist() for fold in folds] == [[1]] * 5 + [[2]]
    assert folds[-1].candidates.labels[folds[-1].candidates.valid].tolist() == [1]


def test_a_small_folder_is_not_drowned_by_a_large_one():
    """They share a term, which is the small one's only term and a tenth of the large one's mail."""
    terms, labels = ([1] * 36 + [0] * 7) * 2, ([1] * 40 + [2] * 3) * 2
    found = extract(fit_extractor(examples(terms, labels), 3), 0)
    assert features_of(found, 2)["score"] > features_of(found, 1)["score"] + 0.5


def test_a_folder_is_idle_from_its_last_message():
    found = extract(fit_extractor(examples([0, 0], [1, 2], days=[10, 30]), 3), 0, day=30)
    assert [features_of(found, label)["idle days"] for label in (1, 2)] == pytest.approx([np.log(21) / 4, 0])


def test_a_limit_on_examples_falls_on_the_oldest_of_the_largest_class():
    assert newest_of_each(np.array([2, 1, 1, 1, 1, 3]), 4).tolist() == [0, 3, 4, 5]
