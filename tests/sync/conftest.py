import os
import shlex
from contextlib import closing

import pytest

from benchmarks.loopback import WITHOUT_MOVE
from tests.moving.plans import configure
from tests.sync.programs import Server, require, running_dovecot
from tests.sync.relay import Relay

# Names that mailsort does not know, so that only the server's marks can tell.
MARKED = """
    mailbox Everything {
      special_use = \\All
    }
    mailbox Skip {
      special_use = \\Trash
    }
"""


@pytest.fixture(scope="session")
def dovecot():
    with running_dovecot(MARKED) as started:
        yield started


@pytest.fixture(scope="session")
def dovecot_without_move():
    with running_dovecot(settings=WITHOUT_MOVE) as started:
        yield started


def with_pets(dovecot):
    server = Server(*dovecot)
    server.append("cats read", r"\Seen")
    server.append("cats answered", r"\Answered \Seen")
    server.append("cats flagged", r"\Flagged")
    server.append("dogs unread")
    server.append("other", r"\Seen")
    return server


@pytest.fixture
def server(dovecot):
    """An account of the test's own, with mail about cats and dogs in INBOX."""
    server = with_pets(dovecot)
    yield server
    server.imap.logout()


@pytest.fixture(params=["dovecot", "dovecot_without_move"])
def any_server(request):
    """The same, once with MOVE and once without."""
    server = with_pets(request.getfixturevalue(request.param))
    yield server
    server.imap.logout()


@pytest.fixture
def relay(request):
    """It is in mailsort's way alone. The syncer goes straight to the server."""
    server = request.getfixturevalue("any_server" if "any_server" in request.fixturenames else "server")
    with closing(Relay(server.dovecot)) as relay:
        configure(f"[[servers]]\nport = {relay.port}")
        yield relay


@pytest.fixture
def local_moves():
    configure('moves = "local"\n')


@pytest.fixture
def root(tmp_path_factory):
    """With a short path, because mbsync aborts on a long one."""
    return tmp_path_factory.mktemp("m") / "Mail"


@pytest.fixture
def before_sync(root, home, monkeypatch):
    """A script that runs whenever mailsort starts a syncer. It also spares mbsync's and mailsort's pauses."""
    script = home / "before-sync"
    script.touch()
    (home / "bin").mkdir()
    for program in ("mbsync", "offlineimap"):
        (home / "bin" / program).write_text(
            f'#!/bin/sh\n[ "$1" = --version ] || . {shlex.quote(str(script))}\n'
            f"find {root.parent} \\( -name cur -o -name new \\) -exec touch -t 200101010000 {{}} +\n"
            f'exec {require(program)} "$@"\n'
        )
        (home / "bin" / program).chmod(0o755)
    monkeypatch.setenv("PATH", f"{home / 'bin'}:{os.environ['PATH']}")
    monkeypatch.setattr("mailsort.moving.recovery.PATIENCE_SECONDS", 0)
    monkeypatch.setattr("mailsort.moving.runner.RETRY_SECONDS", (0, 0))
    return script
