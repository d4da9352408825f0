"""Set-ups in which a plain `mv` takes mail off the server. Here nothing may leave it."""

import fcntl
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from mailsort.mailbox.opening import open_mailbox
from mailsort.moving.apply import apply, finish_pending, preview
from mailsort.moving.plan import FILING
from mailsort.moving.undo import undo
from mailsort.reports.history import runs
from mailsort.reports.status import status
from tests.mail import counts, mail_files, make_folder, run
from tests.moving.plans import configure, plan_for, saved_plan
from tests.sync.programs import SAFE, Mbsync, OfflineImap

pytestmark = pytest.mark.usefixtures("local_moves")

CATS = {"INBOX/Cats": "cats"}
CHANNELS = {
    "no Create": "Patterns *\nExpunge Both",
    "Create Near": "Patterns *\nCreate Near\nExpunge Both",
    "no Patterns": "Create Both\nExpunge Both\nSyncState *",
    "Patterns INBOX": "Patterns INBOX\nCreate Both\nExpunge Both",
    "Patterns %": "Patterns %\nCreate Both\nExpunge Both",
    "an exclusion": "Patterns * !INBOX/*\nCreate Both\nExpunge Both",
    "no Expunge": "Patterns INBOX\nCreate Both",
    "deletions only": "Patterns *\nCreate Both\nExpunge Both\nSync Pull PushDelete PushFlags",
}


def assert_nothing_leaves(syncer, mailbox):
    before = syncer.server.contents()
    for _ in range(2):
        syncer.sync(check=False)
        finish_pending(mailbox)
    assert syncer.server.contents() == before


@pytest.mark.parametrize("channel", CHANNELS)
def test_mbsync_that_would_not_upload_holds_the_plan_until_the_advised_lines_are_added(server, root, channel):
    make_folder(root / "INBOX")
    syncer = Mbsync(server, root, channel=CHANNELS[channel])
    syncer.sync()
    mailbox = open_mailbox(root)
    assert "would not upload" in status(mailbox).problems[0].text
    (obstacle,) = apply(mailbox, plan_for(mailbox, CATS)).waiting
    assert obstacle.needs_user
    assert_nothing_leaves(syncer, mailbox)
    assert counts(root) == {"INBOX": 5}

    replaced = tuple(f"{line.split()[0]} " for line in obstacle.lines if "in place of" in obstacle.advice)
    lines = syncer.config.read_text().splitlines()
    kept = [line for line in lines if line.startswith("Patterns") or not line.startswith(replaced)]
    gap = [""] if "empty line" in obstacle.advice else []
    syncer.config.write_text("\n".join([*kept, *gap, *obstacle.lines, ""]))
    syncer.sync()
    assert finish_pending(mailbox)[0].total == 2
    syncer.sync()
    assert int(server.imap.select("INBOX.Cats")[1][0]) == 2


def test_a_plain_move_does_lose_mail_in_such_a_set_up(server, root):
    syncer = Mbsync(server, root, channel=CHANNELS["Patterns INBOX"])
    syncer.sync()
    mail_files(root)[0].rename(make_folder(root / "INBOX/Cats") / "cur/1.moved:2,S")
    syncer.sync()
    assert len(server.contents()) == 4


@pytest.mark.parametrize(
    "remote",
    [
        "folderfilter = lambda name: name in ['INBOX']",
        "folderfilter = lambda name: len(name) < 6",
        "createfolders = False",
        "readonly = True",
    ],
)
def test_offlineimap_that_would_not_upload_holds_the_plan(server, root, remote):
    syncer = OfflineImap(server, root, remote=remote)
    syncer.sync()
    mailbox = open_mailbox(root)
    assert apply(mailbox, plan_for(mailbox, CATS)).waiting[0].needs_user == ("len(" not in remote)
    assert_nothing_leaves(syncer, mailbox)
    assert counts(root) == {"INBOX": 5}


@pytest.mark.parametrize(
    ("program", "old", "new"),
    [
        (Mbsync, "Patterns *", "Patterns * !Cats"),
        (OfflineImap, "type = IMAP", "type = IMAP\nfolderfilter = lambda f: f not in ('Cats',)"),
    ],
)
def test_filing_stops_when_a_folder_that_once_synced_is_excluded(server, root, program, old, new):
    server.imap.create("Cats")
    syncer = program(server, root)
    syncer.sync()
    mailbox = open_mailbox(root)
    syncer.config.write_text(syncer.config.read_text().replace(old, new))
    outcome = apply(mailbox, plan_for(mailbox, {"Cats": "cats"}, kind=FILING))
    assert (outcome.run, outcome.waiting[0].folders, runs(mailbox)) == (None, ("Cats",), [])
    assert counts(root) == {"INBOX": 5}


@pytest.mark.parametrize(
    ("store", "directory"),
    [
        ("Inbox {root}\nSubFolders Maildir++", ".INBOX.Cats"),
        ("Inbox {root}\nSubFolders Maildir++", "Cats"),
        ("Inbox {root}/INBOX\nPath {root}/\nSubFolders Legacy", "INBOX/Cats"),
        ("Inbox {root}/INBOX\nPath {root}/\nSubFolders Verbatim", "cats.and.dogs"),
        ("Inbox {root}/INBOX\nPath {root}/\nSubFolders Verbatim", "R&D"),
    ],
)
def test_an_existing_folder_that_mbsync_ignores_or_the_server_refuses_gets_no_mail(
    server, root, store, directory
):
    syncer = Mbsync(server, root, store)
    syncer.sync()
    mailbox = open_mailbox(root)
    apply(mailbox, plan_for(mailbox, {mailbox.tree.name_of(make_folder(root / directory)): "cats"}))
    for _ in range(2):
        syncer.sync(check=False)
        finish_pending(mailbox)
    assert len(server.contents()) == 5


def test_a_folder_that_offlineimap_ignores_gets_no_mail(server, root):
    syncer = OfflineImap(server, root)
    syncer.sync()
    make_folder(root / "INBOX/Cats")
    mailbox = open_mailbox(root)
    assert apply(mailbox, plan_for(mailbox, CATS)).waiting
    assert_nothing_leaves(syncer, mailbox)


def test_a_nametrans_with_no_inverse_is_not_given_a_folder_to_stumble_over(server, root):
    syncer = OfflineImap(server, root, remote="nametrans = lambda name: name.replace('INBOX.', '')")
    syncer.sync()
    mailbox = open_mailbox(root)
    assert "inverse" in apply(mailbox, plan_for(mailbox, CATS)).waiting[0].advice
    syncer.sync()
    assert mailbox.tree.folders() == ["INBOX"]


def test_a_path_that_is_a_prefix_gets_no_mail_although_its_folder_has_a_state_file(server, root):
    server.imap.create("Dogs")
    syncer = Mbsync(server, root, "Inbox {root}\nPath {root}/.\nFlatten .")
    syncer.sync()
    mailbox = open_mailbox(root)
    (obstacle,) = apply(mailbox, plan_for(mailbox, CATS | {"Dogs": "dogs"})).waiting
    assert obstacle.folders == ("INBOX/Cats", "Dogs")
    assert_nothing_leaves(syncer, mailbox)


def test_placeholders_and_mail_too_large_to_upload_stay(server, root):
    server.imap.create("Big")
    server.append("big and whole", body="many words " * 2000)
    syncer = Mbsync(server, root)
    syncer.sync()
    server.append("big and cut short", body="many words " * 2000)
    syncer = Mbsync(server, root, channel=SAFE + "\nMaxSize 10k")
    syncer.sync()
    mailbox = open_mailbox(root)
    plan = plan_for(mailbox, {"Big": "big and"})
    assert len(preview(mailbox, plan).staying) == 2
    assert sorted(skip.reason.split()[0] for skip in apply(mailbox, plan).skipped) == ["larger", "only"]
    assert_nothing_leaves(syncer, mailbox)


def test_sort_leaves_a_placeholder_and_files_the_real_message_beside_it(server, root):
    server.imap.create("Big")
    syncer = Mbsync(server, root, channel=SAFE + "\nMaxSize 10k")
    syncer.sync()
    run("learn", "Big", "--yes", maildir=root)
    configure('[[rules]]\nsender = "big@example.org"\nfolder = "Big"')
    server.append("large", body="many words " * 2000, sender="big@example.org")
    server.append("small", sender="big@example.org")
    before = server.contents()
    syncer.sync()
    run("sort", maildir=root)
    syncer.sync()
    assert server.contents() == before | {"small": ("Big", set())}


def test_mail_that_offlineimap_no_longer_uploads_stays(server, root):
    server.imap.create("Cats")
    OfflineImap(server, root).sync()
    for limit in ("maxsize = 100", "maxage = 2999-01-01"):
        OfflineImap(server, root, account=limit)
        mailbox = open_mailbox(root)
        assert limit.split()[0] in apply(mailbox, plan_for(mailbox, {"Cats": "dogs"})).skipped[0].reason
    assert counts(root) == {"INBOX": 5}


@pytest.mark.parametrize("syncs", [0, 1, 2])
@pytest.mark.parametrize("expunge", ["Both", "None"])
def test_undo_survives_any_number_of_syncs(server, root, syncs, expunge):
    server.imap.create("Cats")
    syncer = Mbsync(server, root, channel=SAFE.replace("Expunge Both", f"Expunge {expunge}"))
    syncer.sync()
    mailbox, before = open_mailbox(root), server.contents()
    assert apply(mailbox, plan_for(mailbox, {"Cats": "cats"})).total == 2
    for _ in range(syncs):
        syncer.sync()
    assert undo(mailbox).total == 2
    syncer.sync()
    syncer.sync()
    for folder in server.folders():
        server.imap.select(folder)
        server.imap.expunge()
    assert server.contents() == before


def test_a_removed_folder_that_mbsync_remembers_is_not_made_again(server, root):
    server.imap.create("INBOX.Cats")
    Mbsync(server, root, channel="Patterns *\nCreate Both\nExpunge Both").sync()
    shutil.rmtree(root / "INBOX/Cats")
    mailbox = open_mailbox(root)
    assert "remembers a removed folder" in apply(mailbox, plan_for(mailbox, CATS)).waiting[0].reason
    assert not (root / "INBOX/Cats").exists()
    (make_folder(root / "INBOX/Cats") / ".uidvalidity").write_text("12345\n0\n")
    assert finish_pending(mailbox)[0].waiting
    assert counts(root) == {"INBOX": 5}


@contextmanager
def locked_by_another_process(path):
    code = "import fcntl, sys; fcntl.lockf(f := open(sys.argv[1], 'w'), fcntl.LOCK_EX); print(); input()"
    with subprocess.Popen([sys.executable, "-uc", code, path], stdin=-1, stdout=-1) as holder:
        holder.stdout.readline()
        yield
        holder.stdin.write(b"\n")


@pytest.mark.parametrize("program", [Mbsync, OfflineImap])
def test_nothing_moves_while_a_sync_runs(server, root, home, program):
    server.imap.create("Cats")
    server.imap.create("Other")
    program(server, root).sync()
    mailbox = open_mailbox(root)
    lock = root / "Other/.mbsyncstate.lock" if program is Mbsync else home / ".offlineimap/a.lock"
    with locked_by_another_process(lock):
        assert "to finish" in apply(mailbox, plan_for(mailbox, {"Cats": "cats"})).waiting[0].reason
        assert counts(root) == {"INBOX": 5}
    assert finish_pending(mailbox, unattended=True)[0].total == 2


def test_offlineimaps_own_hook_need_not_wait_for_it(server, root, tmp_path):
    OfflineImap(server, root).sync()
    plan = saved_plan(open_mailbox(root), CATS, tmp_path / "plan.json")
    assert run("apply", plan, maildir=root, check=False).returncode == 3
    hook = f"postsynchook = {sys.executable} -m mailsort apply --maildir {root}"
    OfflineImap(server, root, account=hook).sync()
    assert counts(root) == {"INBOX": 3, "INBOX.Cats": 2}


def test_a_lock_of_portalockers_kind_holds_up_all_but_its_holders_hook(server, root, home):
    OfflineImap(server, root).sync()
    code = "from mailsort.maildir.accounts import *; print(configured_syncers(())[0].is_running([]))"
    probe = [sys.executable, "-c", code]
    with (home / ".offlineimap/a.lock").open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        assert subprocess.check_output(probe) == b"True\n"
        (home / "offlineimap").write_text('"$@"; exit')
        assert subprocess.check_output(["sh", home / "offlineimap", *probe]) == b"False\n"


def test_undo_cancels_a_waiting_plan_and_leaves_its_folders(server, root):
    syncer = Mbsync(server, root)
    syncer.sync()
    mailbox = open_mailbox(root)
    apply(mailbox, plan_for(mailbox, CATS))
    assert undo(mailbox).left_folders == ["INBOX/Cats"]
    assert_nothing_leaves(syncer, mailbox)


def test_one_setting_declares_that_tree_alone_unsynced(server, root, tmp_path):
    Mbsync(server, root).sync()
    configure(f'maildir = "{tmp_path}"\nunsynced = true')
    mailbox = open_mailbox(root)
    assert apply(mailbox, plan_for(mailbox, CATS)).waiting
    configure(f'maildir = "{root}"\nunsynced = true')
    assert finish_pending(open_mailbox())[0].total == 2


def add_to(syncer, text):
    syncer.config.write_text(f"{syncer.config.read_text()}\n{text}\n")


def test_a_backup_channel_proves_nothing_about_the_server(server, root):
    syncer = Mbsync(server, root, channel=SAFE.replace("*", "INBOX", 1))
    backup = make_folder(root.with_name("Backup") / "INBOX").parent
    add_to(syncer, f"MaildirStore backup\nPath {backup}/\nInbox {backup}/INBOX\nSubFolders Verbatim")
    add_to(syncer, "Channel backup\nFar :backup:\nNear :near:\nPatterns *\nCreate Far\nSync Push")
    syncer.sync()
    mailbox = open_mailbox(root)
    assert "Channel main" in apply(mailbox, plan_for(mailbox, CATS)).waiting[0].advice
    assert_nothing_leaves(syncer, mailbox)


def test_the_maxsize_of_another_channel_counts(server, root):
    server.imap.create("Cats")
    syncer = Mbsync(server, root)
    syncer.sync()
    add_to(syncer, "Channel old\nFar :far:Old\nNear :near:Old\nMaxSize 100")
    mailbox = open_mailbox(root)
    assert "MaxSize" in apply(mailbox, plan_for(mailbox, {"Cats": "dogs"})).skipped[0].reason


@pytest.mark.parametrize(("remote", "moved"), [("folderfilter = lambda name: name == 'INBOX'", 0), ("", 2)])
def test_a_leftover_mbsyncrc_neither_hides_offlineimap_nor_holds_it_up(server, root, remote, moved):
    Mbsync(server, root)
    syncer = OfflineImap(server, root, remote=remote)
    syncer.sync()
    mailbox = open_mailbox(root)
    apply(mailbox, plan_for(mailbox, CATS))
    syncer.sync()
    assert finish_pending(mailbox)[0].total == moved


def test_offlineimaps_keyword_letters_need_no_translation(server, root):
    server.imap.create("Cats")
    server.append("tagged", "Work")
    syncer = OfflineImap(server, root, local="customflag_a = Work")
    syncer.sync()
    mailbox = open_mailbox(root)
    assert apply(mailbox, plan_for(mailbox, {"Cats": "tagged"})).total == 1
    assert mail_files(root / "Cats")[0].name.endswith(",a")
