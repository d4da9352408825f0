import pytest

from mailsort.mailbox.opening import open_mailbox
from mailsort.proposing.editing.answers import Question, with_answers
from mailsort.proposing.editing.drafts import restore_draft
from mailsort.proposing.editing.review import Review
from mailsort.proposing.proposal import STAYS
from mailsort.store.answers import answers_for, forget
from tests.mail import make_folder
from tests.proposing.editing.proposals import (
    FIRST,
    fixed_proposal,
    label_of,
    places_of,
    rows_of,
    sizes,
    topics_in,
)


def tell(review, subject, target):
    return review.teacher.answer(Question(int(rows_of(review.proposal, subject)[0]), []), target)


def next_proposal(mailbox):
    mailbox = open_mailbox(mailbox.root)
    with mailbox.state() as state:
        return with_answers(fixed_proposal(mailbox), answers_for(state, "INBOX"))


def test_two_answers_part_a_folder_and_the_rest_keeps_its_own(review):
    tell(review, "cats 4", "Cats")
    change = tell(review, "dogs 4", "Dogs")
    assert sizes(review.proposal) == {"Cats": 9, "Dogs": 8, "Money": 15, "Garden": 7, "bin": 4, "stays": 2}
    assert change.followed == 7


def test_two_answers_join_two_folders(review):
    tell(review, "roses 1", "Home")
    tell(review, "cats 4", "home")
    places = places_of(review.proposal)
    assert places["roses 5"] == places["cats 0"] == "Home"


def test_mail_like_what_is_left_in_the_inbox_stays_too(review):
    tell(review, "roses 1", STAYS)
    assert sizes(review.proposal)["stays"] == FIRST["stays"] + 7


def test_no_answer_undoes_an_edit(review, proposal):
    tell(review, "cats 4", "Animals")
    tell(review, "dogs 4", "Animals")
    review.split(label_of(review.proposal, "Animals"))
    review.leave_alone([label_of(proposal, "Garden")])
    before = places_of(review.proposal)
    tell(review, "bank 4", "Money")
    tell(review, "roses 4", "Flowers")
    after = places_of(review.proposal)
    assert after["dogs 1"] == before["dogs 1"] != "Animals"
    assert after["roses 1"] == "stays"


def test_questions_go_round_the_topics_before_any_comes_again(review):
    asked = []
    for _ in range(5):
        question = review.teacher.question()
        asked.append(review.proposal.survey.messages[question.row].subject.split()[0])
        review.teacher.answer(question, asked[-1].title())
    assert len(set(asked)) == 5


def test_every_thread_is_asked_about_once_at_most_and_no_flagged_one(review):
    asked = []
    while question := review.teacher.question():
        asked.append(review.proposal.survey.messages[question.row].subject)
        review.teacher.skip(question)
    assert len(asked) == len(set(asked)) == 42
    assert "cats 9" not in asked


def test_the_first_guess_is_scored_while_its_answer_stands(review):
    question = review.teacher.question()
    assert question.guesses[0] == review.proposal.homes[question.row]
    review.teacher.answer(question, question.guesses[0])
    review.teacher.answer(review.teacher.question(), "Elsewhere")
    assert review.teacher.recent_hits() == (1, 2)
    review.history.undo()
    assert review.teacher.recent_hits() == (1, 1)


def test_answers_outlast_the_review_and_follow_a_rename(mailbox, review):
    tell(review, "cats 4", "Cats")
    tell(review, "dogs 4", "Dogs")
    review.save()
    assert restore_draft(mailbox, fixed_proposal(mailbox)) is None
    assert places_of(next_proposal(mailbox)) == places_of(review.proposal)
    review.rename(label_of(review.proposal, "Dogs"), "Home/Puppies")
    review.save()
    assert places_of(next_proposal(mailbox))["dogs 1"] == "Home/Puppies"
    assert places_of(Review(mailbox, next_proposal(mailbox)).proposal) == places_of(review.proposal)


@pytest.mark.parametrize("how", ["undo", "forget"])
def test_an_answer_can_be_taken_back(mailbox, review, how):
    tell(review, "taxes 4", "Taxes")
    review.save()
    if how == "undo":
        review.history.undo()
        review.save()
    else:
        with mailbox.state() as state:
            forget(state, "INBOX")
    assert topics_in(next_proposal(mailbox)) == ["bank taxes", "cats dogs", "roses"]


def test_an_answer_whose_folder_now_takes_no_mail_is_passed_over(root, home):
    make_folder(root / "Todo")
    mailbox = open_mailbox(root)
    review = Review(mailbox, fixed_proposal(mailbox))
    tell(review, "roses 1", "Todo")
    review.save()
    assert sizes(next_proposal(mailbox))["Todo"] == 7
    (home / ".config/mailsort").mkdir(parents=True)
    (home / ".config/mailsort/config.toml").write_text('never = ["Todo"]')
    assert sizes(next_proposal(mailbox)) == FIRST
