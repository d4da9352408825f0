"""The regression and the choice of questions, on a kernel that can be checked by hand."""

import numpy as np
import pytest

from mailsort.arrays import UNASSIGNED
from mailsort.teaching.questions import QuestionPool
from mailsort.teaching.spreading import answer_scores, followers, spread_answers
from mailsort.teaching.tuning import TUNING

NONE = np.array([], int)


class Blocks:
    """Threads of one block have a similarity of 0.8, and no others have any."""

    tuning = TUNING

    def __init__(self, *blocks, sizes=None, settled=None):
        self.settled = np.array(settled or [UNASSIGNED] * len(blocks))
        self.kernel = (0.8 * np.equal.outer(blocks, blocks) + 0.2 * np.eye(len(blocks))).astype(np.float32)
        self.sizes = np.array(sizes or [1] * len(blocks), float)

    def between(self, first, second=slice(None)):
        return self.kernel[first][:, second]

    to_all = between


def test_a_score_is_the_similarity_to_the_answer_less_the_noise():
    scores = answer_scores(Blocks(0, 0, 1), np.array([0]), np.array([0]))
    assert scores.ravel() == pytest.approx(np.array([1, 0.8, 0]) / (1 + TUNING.noise))


def test_mail_that_no_answer_bears_on_follows_none():
    classes = spread_answers(Blocks(0, 0, 1, 1, 2), np.array([0, 2]), np.array([1, 0]))
    assert classes.tolist() == [1, 1, 0, 0, UNASSIGNED]


def test_the_largest_unknown_block_is_asked_about_first():
    pool = QuestionPool(Blocks(0, 0, 1, 1, 1, 2), np.arange(6))
    assert pool.most_telling(NONE, NONE, NONE, NONE) in (2, 3, 4)
    assert pool.most_telling(np.array([2]), np.array([0]), NONE, NONE) in (0, 1)
    assert pool.most_telling(NONE, NONE, np.array([2]), NONE) in (0, 1)


def test_a_list_is_asked_about_after_a_smaller_topic():
    pool = QuestionPool(Blocks(0, 0, 1, 1, 1, settled=[UNASSIGNED] * 2 + [0] * 3), np.arange(5))
    assert pool.most_telling(NONE, NONE, NONE, NONE) in (0, 1)


def test_a_long_thread_counts_for_its_messages():
    pool = QuestionPool(Blocks(0, 0, 1, sizes=[1, 1, 9]), np.arange(3))
    assert pool.most_telling(NONE, NONE, NONE, NONE) == 2


def test_a_block_whose_answers_conflict_is_asked_about_before_one_that_is_clear():
    pool = QuestionPool(Blocks(*[0] * 6, *[1] * 5), np.arange(11))
    assert pool.most_telling(np.array([0, 1, 6, 7]), np.array([0, 0, 1, 2]), NONE, NONE) > 7


@pytest.mark.parametrize(("folders", "following"), [([9, 0, 0, 0, 0, 0], [1]), ([9, 0, 1, 1, 1, 1], [])])
def test_mail_follows_an_edit_only_out_of_a_folder_that_it_is_less_like(folders, following):
    assert followers(Blocks(0, 0, 1, 1, 1, 1), np.array([0]), np.array(folders)).tolist() == following
