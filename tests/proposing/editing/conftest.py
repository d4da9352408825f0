import pytest

from mailsort.mailbox.opening import open_mailbox
from mailsort.proposing.editing.review import Review
from tests.proposing.editing.proposals import fixed_proposal, write_mail


@pytest.fixture
def root(tmp_path):
    return write_mail(tmp_path / "Mail")


@pytest.fixture
def mailbox(root):
    return open_mailbox(root)


@pytest.fixture
def proposal(mailbox):
    return fixed_proposal(mailbox)


@pytest.fixture
def review(mailbox, proposal):
    return Review(mailbox, proposal)
