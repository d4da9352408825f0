import numpy as np
import pytest

from mailsort.classifier.features import fit_extractor
from mailsort.classifier.folds import chronological_folds, held_out_folder_folds
from mailsort.classifier.svm import fit_svm
from tests.classifier.arrays import examples, features_of, traits, vectors


def test_the_svm_scores_its_own_terms_high_and_unknown_ones_low():
    svm = fit_svm(vectors([0, 1] * 20), np.array([1, 2] * 20), np.ones(40), 4)
    own, _, unknown = scores = svm.scores(vectors([0, 1, 2]))
    assert own[1] > 0.5 > -0.5 > own[2]
    assert (unknown < 0).all()
    assert (scores[:, 3] == -1).all()


def test_a_term_that_changed_folders_goes_with_the_newer():
    extractor = fit_extractor(examples([0] * 20, [1] * 10 + [2] * 10), 3)
    found = extractor.extract(vectors([0]), traits(1))
    assert features_of(found, 2)["score"] > features_of(found, 1)["score"] + 0.3


def test_neighbours_vote_for_their_folder():
    found = fit_extractor(examples([0, 1] * 3, [1, 2] * 3), 3).extract(vectors([0]), traits(1))
    assert [features_of(found, label)["nearest"] for label in (1, 2)] == [1, 0]
    assert [features_of(found, label)["neighbours"] for label in (1, 2)] == pytest.approx([1, 0], abs=0.01)


def test_a_senders_latest_message_counts_most():
    extractor = fit_extractor(examples([0, 0, 0], [1, 2, 1], sender=[7, 7, 8]), 3)
    found = features_of(extractor.extract(vectors([0]), traits(1, sender=7)), 2)
    total = 1 + 0.75 + 0.5
    assert (found["sender for"], found["sender against"]) == pytest.approx((1 / total, 0.75 / total))
    assert found["sender streak"] == (1 / 16) ** 0.5


@pytest.mark.parametrize(("labels", "settled"), [([2, 1, 1], 1), ([1, 2, 1], 0)])
def test_a_list_is_settled_by_two_messages_in_one_folder(labels, settled):
    extractor = fit_extractor(examples([0, 0, 0], labels, list=[0, 5, 5]), 3)
    assert features_of(extractor.extract(vectors([0]), traits(1, list=5)), 1)["settled"] == settled
    assert features_of(extractor.extract(vectors([0]), traits(1, list=6)), 1)["new list"] == 1


def test_a_chronological_fold_knows_only_earlier_mail():
    folds = list(chronological_folds(examples([0] * 9 + [1], [1] * 9 + [2]), 3))
    assert [fold.truth.tolist() for fold in folds] == [[1]] * 5 + [[2]]
    assert folds[-1].candidates.labels[folds[-1].candidates.valid].tolist() == [1]


def test_a_held_out_folder_is_no_candidate_for_its_own_mail():
    folds = list(held_out_folder_folds(examples([0, 1, 2] * 4, [1, 2, 3] * 4), 4))
    assert [fold.truth.tolist() for fold in folds] == [[1] * 4, [2] * 4, [3] * 4]
    assert not any(fold.truth[0] in fold.candidates.labels[fold.candidates.valid] for fold in folds)
