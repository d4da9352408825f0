import os

from mailsort.proposing.editing import insight
from mailsort.proposing.editing.insight import Order
from mailsort.proposing.proposal import BINNED
from tests.proposing.editing.proposals import label_of, rows_of


def test_cohesion_falls_with_a_merge_and_rises_with_a_split(review, proposal):
    pets = label_of(proposal, "Pets")
    review.split(pets)
    part = insight.cohesion(review.proposal, pets)
    review.history.undo()
    review.merge([label_of(proposal, "Money")], pets)
    assert insight.cohesion(review.proposal, pets) < insight.cohesion(proposal, pets) < part


def test_orders(proposal):
    def first(order, path):
        rows = insight.ordered(proposal, proposal.rows(label_of(proposal, path)), order)
        return proposal.survey.messages[rows[0]].subject

    assert first(Order.TYPICAL, "Money").startswith("bank")
    assert first(Order.DOUBTFUL, "Garden") == first(Order.NEWEST, "Garden") == "roses 6"


def test_votes_are_named_by_the_folders_as_they_are_now(review, proposal):
    (doubtful,), pets, garden = (
        rows_of(proposal, "dogs 7"),
        label_of(proposal, "Pets"),
        label_of(proposal, "Garden"),
    )
    assert insight.votes_on(proposal, doubtful) == {"first": pets, "second": garden, "third": BINNED}
    review.merge([garden], pets)
    assert insight.votes_on(review.proposal, doubtful) == {"first": pets, "second": pets, "third": BINNED}


def test_each_message_has_its_reason(review, proposal):
    review.move(rows_of(proposal, "taxes 1"), "Taxes")
    rows = rows_of(proposal, "cats 9", "taxes 1", "taxes 2", "dogs 7", "dogs 0", "odd 0")
    assert [insight.reason_for(review.proposal, row) for row in rows] == [
        "flagged",
        "your choice",
        "like mail that you placed",
        "only 20% sure of Pets",
        "99% sure",
        "fits no folder",
    ]


def test_a_body_is_found_after_a_client_has_renamed_its_file(proposal):
    file = proposal.survey.files[rows_of(proposal, "bank 0")[0]]
    os.rename(file.path, f"{file.path}S")
    assert "overdraft" in insight.body_of(file)
    os.remove(f"{file.path}S")
    assert "moved or deleted" in insight.body_of(file)
