"""Accents, other scripts and nested folders reach a real server under their own names, and can be renamed."""

import json

import pytest

from mailsort.mailbox.opening import open_mailbox
from mailsort.maildir.names import legal_name
from mailsort.moving.apply import apply, finish_pending
from tests.mail import counts, deliver, make_folder, make_maildir, run
from tests.moving.plans import configure, plan_for
from tests.sync.programs import Mbsync, OfflineImap

# Spelled by hand after RFC 3501, 5.1.3.
ON_SERVER = {
    "cats read": "INBOX.B&APw-cher &- Reisen.&U,BTFw-",
    "dogs unread": "Tom's C# + C++ (a,b) @x_y",
}
SYNCERS = {
    "mbsync Verbatim": Mbsync,
    "mbsync Maildir++": lambda server, root: Mbsync(server, root, "Inbox {root}\nSubFolders Maildir++"),
    "mbsync Legacy": lambda s, root: Mbsync(s, root, "Inbox {root}/INBOX\nPath {root}/\nSubFolders Legacy"),
    "mbsync Flatten": lambda s, root: Mbsync(s, root, "Inbox {root}/INBOX\nPath {root}/\nFlatten ."),
    "offlineimap": OfflineImap,
    "offlineimap UTF-8": lambda server, root: OfflineImap(server, root, account="utf8foldernames = yes"),
}


def sort_into_names(root):
    mailbox = open_mailbox(root)
    tree = mailbox.tree
    nested = tree.child(tree.child("INBOX", legal_name("Bücher & Reisen")), legal_name("台北"))
    top = tree.top_level("INBOX", legal_name(ON_SERVER["dogs unread"]))
    return apply(mailbox, plan_for(mailbox, {nested: "cats read", top: "dogs unread"}))


def places(server):
    return {subject: folder for subject, (folder, _) in server.contents().items() if folder != "INBOX"}


def choose_mover(root, mover):
    configure('moves = "local"') if mover == "local" else run("connect", "--yes", maildir=root)


@pytest.mark.parametrize("mover", ["local", "server"])
@pytest.mark.parametrize("kind", SYNCERS)
def test_names_pass_through_a_syncer(server, root, kind, mover):
    syncer = SYNCERS[kind](server, root)
    syncer.sync()
    choose_mover(root, mover)
    if sort_into_names(root).waiting:
        syncer.sync()
        assert not any(outcome.waiting for outcome in finish_pending(open_mailbox(root)))
    syncer.sync()
    assert places(server) == ON_SERVER
    assert sum(counts(root).values()) == 5
    assert {"INBOX/Bücher & Reisen/台北", ON_SERVER["dogs unread"]} < set(open_mailbox(root).tree.folders())


def test_dovecot_opens_the_folders_that_are_made_in_its_own_tree(server):
    configure('layout = "maildir++"')
    sort_into_names(server.maildir)
    assert places(server) == ON_SERVER
    assert set(server.folders(subscribed=True)) == {*ON_SERVER.values(), "INBOX.B&APw-cher &- Reisen"}


def test_a_syncer_whose_encoding_is_unknown_gets_ascii_unless_a_folder_shows_it(tmp_path):
    root = make_maildir(tmp_path / "Mail", "INBOX/Old")
    deliver(root / "INBOX", name="1.a,U=1,FMD5=7e33429f:2,S")
    assert open_mailbox(root).tree.child("INBOX", "Bücher & Reisen") == "INBOX/Bucher + Reisen"
    make_folder(root / "B&APw-ro")
    tree = open_mailbox(root).tree
    assert tree.path(tree.child("Büro", "Grün")) == root / "B&APw-ro/Gr&APw-n"


@pytest.mark.parametrize("mover", ["local", "server"])
def test_a_rename_and_its_undo_keep_every_message_and_flag_on_the_server(server, root, mover):
    for folder in ("Work", "Work.Clients", "Work.Empty"):
        server.imap.create(folder)
    server.append("work flagged", r"\Flagged \Seen", "Work")
    server.append("client", "", "Work.Clients")
    syncer, before = Mbsync(server, root), server.contents()
    syncer.sync()
    choose_mover(root, mover)

    def see_through(*arguments):
        done = run(*arguments, "--json", maildir=root, check=False)
        if done.returncode == 3:
            syncer.sync()
            done = run("apply", "--json", maildir=root)
        syncer.sync()
        return json.loads(done.stdout)

    assert see_through("rename", "Work", "Büro")["left_folders"] == ["Work", "Work/Clients", "Work/Empty"]
    assert server.contents() == {
        subject: (folder.replace("Work", "B&APw-ro"), flags) for subject, (folder, flags) in before.items()
    }
    assert "B&APw-ro.Empty" in server.folders()
    see_through("undo", "--yes")
    assert (server.contents(), counts(root)) == (before, {"INBOX": 5, "Work": 1, "Work/Clients": 1})
