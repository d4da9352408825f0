import os

from mailsort.proposing.editing import insight
from mailsort.proposing.editing.folders import merge, split
from mailsort.proposing.editing.insight import Order
from mailsort.proposing.editing.messages import Index
from mailsort.proposing.proposal import BINNED
from tests.mail import deliver
from tests.proposing.editing.proposals import fixed_proposal, letter, rows_of


def subjects(proposal, rows):
    return [proposal.survey.messages[row].subject for row in rows]


def test_threads_senders_and_search(mailbox, root):
    deliver(root / "INBOX", letter("odd", 9, subject="Grüße aus dem CAFÉ [1]"))
    proposal = fixed_proposal(mailbox)
    index, (cat,) = Index(proposal.survey), rows_of(proposal, "cats 1")
    assert sorted(subjects(proposal, index.thread(cat))) == ["cats 0", "cats 1", "cats 2"]
    assert len(index.sender(cat)) == 10
    assert subjects(proposal, index.search("3 TAXES.example")) == ["taxes 3"]
    for query in ("cafe", "Café grüsse", "[1]"):
        assert subjects(proposal, index.search(query)) == ["Grüße aus dem CAFÉ [1]"]
    assert not len(index.search(".*"))


def test_cohesion_falls_with_a_merge_and_rises_with_a_split(proposal):
    merged, whole, part = (
        insight.tallies(each)[0].cohesion
        for each in (merge(proposal, 1, 0), proposal, split(proposal, 0, []))
    )
    assert merged < whole < part


def test_orders(proposal):
    def first(order):
        return subjects(proposal, insight.ordered(proposal.survey, proposal.rows(2), order))[0]

    assert [first(order) for order in Order] == ["roses 3", "roses 6", "roses 6"]


def test_votes_are_named_by_the_folders_as_they_are_now(proposal):
    doubtful, sure = rows_of(proposal, "dogs 7", "dogs 0")
    assert insight.votes_on(proposal, doubtful) == {"first": 0, "second": 2, "third": BINNED}
    assert insight.votes_on(merge(proposal, 2, 0), doubtful) == {"first": 0, "second": 0, "third": BINNED}
    assert insight.votes_on(split(proposal, 0, []), sure) == {"first": 1, "second": 1, "third": 1}


def test_a_member_that_was_not_asked_does_not_count_as_abstaining(proposal):
    proposal.survey.clustering.votes["second"][proposal.homes == 1] = BINNED
    assert insight.votes_on(proposal, rows_of(proposal, "bank 3")[0]) == {"first": 1, "third": 1}


def test_a_body_is_found_after_a_client_has_renamed_its_file(proposal):
    file = proposal.survey.files[rows_of(proposal, "bank 0")[0]]
    os.rename(file.path, f"{file.path}S")
    assert "overdraft" in insight.body_of(file)
    os.remove(f"{file.path}S")
    assert "moved or deleted" in insight.body_of(file)
