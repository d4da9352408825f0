import pytest

from mailsort.filing.destinations import learn
from mailsort.mailbox.opening import open_mailbox
from tests.filing.topics import FOLDERS, foldered


@pytest.fixture
def unlearned(tmp_path):
    return foldered(tmp_path / "Mail")


@pytest.fixture
def root(unlearned):
    learn(open_mailbox(unlearned), FOLDERS)
    return unlearned
