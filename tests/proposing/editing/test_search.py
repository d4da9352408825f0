import pytest

from mailsort.mailbox.opening import open_mailbox
from mailsort.proposing.editing.places import EditError
from mailsort.proposing.editing.search import Index
from tests.mail import deliver
from tests.proposing.editing.proposals import fixed_proposal, letter, rows_of


@pytest.fixture
def search(root):
    special = {"body": "Grüße from the café.", "to": "team@club.example", "list_id": "<chat.club.example>"}
    deliver(
        root / "INBOX",
        letter("odd", 50, subject="Über uns", date="Sat, 17 May 2031 12:00:00 +0000", **special),
    )
    survey = fixed_proposal(open_mailbox(root)).survey
    index = Index(survey)
    return lambda query: sorted(survey.messages[row].subject for row in index.search(query))


@pytest.mark.parametrize(
    "query",
    [
        *(
            "uber",
            "ÜBER",
            'subject:"über uns"',
            "cafe",
            "body:GRÜ",
            "to:team@",
            "LIST:chat",
            "from:odd -subject:odd",
        ),
        *(
            "date:2031",
            "date:2031-05",
            "date:2031/5/17",
            "since:2030",
            "after:2031-05-16",
            "date:2030..2032",
            "-before:2030",
        ),
    ],
)
def test_each_kind_of_term_finds_the_message(search, query):
    assert search(query) == ["Über uns"]


@pytest.mark.parametrize(
    "query", ["date:2031-06", "date:2031-05-19", "from:cats kennel", "subject:kennel", "ennel"]
)
def test_what_does_not_match(search, query):
    assert search(query) == []


def test_states_and_words_of_the_body(search):
    assert search("is:unread") == ["bank 0", "odd 4"]
    assert search("is:flagged whisk") == ["cats 9"]
    assert len(search("kennel from:")) == 8


@pytest.mark.parametrize("query", ["is:green", "date:soon", "since:6m", "date:2031-13"])
def test_a_wrong_term_is_explained(search, query):
    with pytest.raises(EditError):
        search(query)


def test_a_thread_and_a_sender(proposal):
    index, (row,) = Index(proposal.survey), rows_of(proposal, "cats 1")
    assert (len(index.thread(row)), len(index.sender(row))) == (3, 10)
