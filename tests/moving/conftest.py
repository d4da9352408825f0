import pytest

from mailsort.mailbox.opening import open_mailbox
from tests.mail import compose, deliver, make_maildir


@pytest.fixture
def root(tmp_path):
    """An INBOX with three messages about cats and three about dogs, of which one is new."""
    root = make_maildir(tmp_path / "Mail")
    for number, flags in enumerate(["S", "RS", ""]):
        deliver(root / "INBOX", compose(f"cats {number}"), flags=flags)
        deliver(root / "INBOX", compose(f"dogs {number}"), new=number == 0)
    return root


@pytest.fixture
def mailbox(root):
    return open_mailbox(root)


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr("mailsort.moving.runner.BATCH_SIZE", 2)
