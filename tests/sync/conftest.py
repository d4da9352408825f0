import pytest

from tests.moving.plans import configure
from tests.sync.programs import Server, running_dovecot


@pytest.fixture(scope="session")
def dovecot():
    with running_dovecot() as started:
        yield started


@pytest.fixture
def server(dovecot):
    """An account of the test's own, with mail about cats and dogs in INBOX."""
    server = Server(*dovecot)
    server.append("cats read", r"\Seen")
    server.append("cats answered", r"\Answered \Seen")
    server.append("cats flagged", r"\Flagged")
    server.append("dogs unread")
    server.append("other", r"\Seen")
    yield server
    server.imap.logout()


@pytest.fixture
def local_moves():
    configure('moves = "local"\n')


@pytest.fixture
def root(tmp_path_factory):
    """With a short path, because mbsync aborts on a long one."""
    return tmp_path_factory.mktemp("m") / "Mail"
