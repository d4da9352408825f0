"""Folders whose state file says that they sync, although they no longer do."""

import pytest

from mailsort.mailbox.opening import open_mailbox
from mailsort.moving.apply import apply, finish_pending
from mailsort.moving.plan import FILING
from mailsort.moving.undo import undo
from tests.mail import counts
from tests.moving.plans import plan_for
from tests.sync.programs import Mbsync, OfflineImap

pytestmark = pytest.mark.usefixtures("local_moves")


def set_option(syncer, line):
    """Adds a line to the server's section of the configuration."""
    anchor = "AuthMechs LOGIN" if isinstance(syncer, Mbsync) else "type = IMAP"
    syncer.config.write_text(syncer.config.read_text().replace(anchor, f"{anchor}\n{line}"))


@pytest.mark.parametrize(
    ("program", "line"), [(Mbsync, "SubscribedOnly yes"), (OfflineImap, "subscribedonly = yes")]
)
def test_where_only_subscribed_folders_sync_a_mail_client_must_make_them(server, root, program, line):
    server.imap.subscribe("INBOX")
    syncer = program(server, root)
    set_option(syncer, line)
    syncer.sync()
    mailbox, before = open_mailbox(root), server.contents()
    (obstacle,) = apply(mailbox, plan_for(mailbox, {"INBOX/Cats": "cats"})).waiting
    for _ in range(2):
        syncer.sync(check=False)
        finish_pending(mailbox)
    assert server.contents() == before
    assert "mail client" in obstacle.advice

    server.imap.create("INBOX.Cats")
    server.imap.subscribe("INBOX.Cats")
    syncer.sync()
    assert finish_pending(mailbox)[0].total == 2
    syncer.sync()
    assert server.contents()["cats read"][0] == "INBOX.Cats"


@pytest.mark.parametrize("program", [Mbsync, OfflineImap])
def test_filing_stops_once_a_sync_has_passed_over_what_was_filed(server, root, program):
    server.imap.create("Pets")
    syncer = program(server, root)
    syncer.sync()
    mailbox, before = open_mailbox(root), server.contents()
    if program is Mbsync:
        server.imap.select("INBOX")
        server.imap.delete("Pets")
    else:
        # OfflineIMAP would make a deleted folder again.
        set_option(syncer, "folderfilter = lambda name: len(name) > 4")

    # Nothing on disk shows yet that the folder has stopped syncing.
    for subject in ("cats read", "cats answered"):
        assert apply(mailbox, plan_for(mailbox, {"Pets": subject}, kind=FILING)).total == 1
    server.append("news")
    syncer.sync(check=False)
    (obstacle,) = apply(mailbox, plan_for(mailbox, {"Pets": "dogs"}, kind=FILING)).waiting
    assert (obstacle.folders, "mailsort undo" in obstacle.advice) == (("Pets",), True)
    assert counts(root) == {"INBOX": 4, "Pets": 2}

    assert undo(mailbox).total == undo(mailbox).total == 1
    syncer.sync(check=False)
    assert server.contents() == before | {"news": ("INBOX", set())}


def test_filing_goes_on_when_the_folder_that_a_sync_passed_over_has_synced(server, root):
    server.imap.create("Pets")
    syncer = Mbsync(server, root)
    syncer.sync()
    mailbox = open_mailbox(root)
    apply(mailbox, plan_for(mailbox, {"Pets": "cats"}, kind=FILING))
    server.append("news")
    syncer.sync(only="main:INBOX")
    assert apply(mailbox, plan_for(mailbox, {"Pets": "dogs"}, kind=FILING)).waiting
    syncer.sync()
    assert apply(mailbox, plan_for(mailbox, {"Pets": "dogs"}, kind=FILING)).total == 1


def test_a_new_folderfilter_voids_the_proof_of_earlier_syncs(server, root):
    server.imap.create("Pets")
    syncer = OfflineImap(server, root)
    syncer.sync()
    set_option(syncer, "folderfilter = lambda name: not name.startswith('Pe')")
    mailbox = open_mailbox(root)
    assert apply(mailbox, plan_for(mailbox, {"Pets": "cats"}, kind=FILING)).waiting
    assert counts(root) == {"INBOX": 5}
