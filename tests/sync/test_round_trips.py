"""Mail goes into new folders and back in every layout, and the server ends as it began."""

import subprocess
import sys

import pytest

from mailsort.filing.watcher_lock import watcher_state
from mailsort.mailbox.opening import open_mailbox, remember_layout
from mailsort.moving.apply import apply, finish_pending, preview
from tests.mail import counts, run
from tests.moving.plans import configure, plan_for, saved_plan
from tests.sync.programs import SAFE, Mbsync, OfflineImap, Server, running_dovecot, wait_until
from tests.sync.round_trip import FLAGS, round_trip

pytestmark = pytest.mark.usefixtures("local_moves")

BESIDE = "Inbox {root}/INBOX\nPath {root}/\n"
ELSEWHERE = "Patterns *\nCreate Both\nExpunge Both"
MBSYNC = {
    "verbatim": (BESIDE + "SubFolders Verbatim", SAFE, "INBOX/{}", "INBOX.{}"),
    "maildir++": ("Inbox {root}\nSubFolders Maildir++", ELSEWHERE, "..{}", "INBOX.{}"),
    "legacy": (BESIDE + "SubFolders Legacy", ELSEWHERE, "INBOX/.{}", "INBOX.{}"),
    "flatten": (BESIDE + "Flatten .", ELSEWHERE, "INBOX.{}", "INBOX.{}"),
    "no subfolders": (BESIDE, SAFE, "{}", "{}"),
    "path is inbox": ("Inbox {root}\nPath {root}/\nSubFolders Verbatim", SAFE, "{}", "{}"),
    "no path": ("Inbox {root}\nSubFolders Verbatim", SAFE.replace("s *", "s INBOX*"), "{}", "INBOX.{}"),
    "flatten in inbox": ("Inbox {root}\nPath {root}/\nFlatten .", SAFE, "INBOX.{}", "INBOX.{}"),
    "no subfolders in inbox": ("Inbox {root}\nPath {root}/", SAFE, "{}", "{}"),
    "altmap": (BESIDE + "SubFolders Verbatim\nAltMap yes", SAFE, "INBOX/{}", "INBOX.{}"),
    "own state": (
        "Inbox {root}/Inbox\nPath {root}/\nSubFolders Verbatim",
        ELSEWHERE + "\nSyncState ~/state-",
        "Inbox/{}",
        "INBOX.{}",
    ),
}

DOVECOT = {
    "maildir++": ("", ".INBOX.{}"),
    "maildir++-flat": ("prefix = INBOX.", ".{}"),
    "nested": ("location = maildir:~/Maildir:LAYOUT=fs", "INBOX/{}"),
}


def synced_round_trip(syncer, directory, remote):
    round_trip(syncer.server, syncer.root, directory, remote, sync=syncer.sync)


@pytest.mark.parametrize("layout", MBSYNC)
def test_mbsync_keeps_every_message_once_with_its_flags(server, root, layout):
    store, channel, directory, remote = MBSYNC[layout]
    synced_round_trip(Mbsync(server, root, store, channel), directory, remote)


@pytest.mark.parametrize("separator", [".", "/"])
def test_offlineimap_keeps_every_message_once_with_its_flags(server, root, separator):
    synced_round_trip(
        OfflineImap(server, root, local=f"sep = {separator}"), f"INBOX{separator}{{}}", "INBOX.{}"
    )


def test_offlineimap_is_understood_from_its_other_file_and_through_its_variables(server, root, home):
    syncer = OfflineImap(server, root)
    text = syncer.config.read_text().replace(str(root), "%(top)s/Mail")
    syncer.config.unlink()
    (home / ".config/offlineimap").mkdir(parents=True)
    (home / ".config/offlineimap/config").write_text(f"[DEFAULT]\ntop = {root.parent}\n{text}")
    synced_round_trip(syncer, "INBOX.{}", "INBOX.{}")


@pytest.mark.parametrize("layout", DOVECOT)
def test_dovecot_keeps_every_message_once_with_its_flags_and_keywords(layout):
    namespace, directory = DOVECOT[layout]
    with running_dovecot(namespace) as dovecot:
        server = Server(*dovecot)
        server.append("first")
        remember_layout(open_mailbox(server.maildir), layout)
        round_trip(server, server.maildir, directory, "INBOX.{}", flags=(*FLAGS, "Work", r"\Seen Later Work"))
        assert server.folders(subscribed=True) == server.folders()[1:]
        server.imap.logout()


def test_without_a_terminal_the_command_exits_3_and_apply_finishes(server, root, tmp_path):
    syncer = Mbsync(server, root)
    syncer.sync()
    plan = saved_plan(open_mailbox(root), {"INBOX/Cats": "cats"}, tmp_path / "plan.json")
    waiting = run("apply", plan, maildir=root, check=False)
    assert waiting.returncode == 3
    for words in ("MB again", "arrival date of these messages will become", "mbsync to sync: INBOX/Cats"):
        assert words in waiting.stderr
    assert "2 pending" in run("status", maildir=root).stdout
    syncer.sync()
    assert "Moved 2 messages to INBOX/Cats" in run("apply", maildir=root).stdout


def test_the_watcher_finishes_a_plan_once_its_folders_have_synced(server, root):
    syncer = Mbsync(server, root)
    syncer.sync()
    mailbox = open_mailbox(root)
    assert apply(mailbox, plan_for(mailbox, {"INBOX/Cats": "cats"})).waiting
    with subprocess.Popen([sys.executable, "-m", "mailsort", "watch", "--maildir", root]) as watcher:
        try:
            wait_until(lambda: watcher_state(mailbox), "the watcher to start")
            syncer.sync()
            wait_until(lambda: counts(root) == {"INBOX": 3, "INBOX/Cats": 2}, "the mail to move")
        finally:
            watcher.terminate()
    syncer.sync()
    assert server.contents()["cats read"] == ("INBOX.Cats", {r"\Seen"})


@pytest.mark.parametrize("program", [Mbsync, OfflineImap])
def test_a_sync_command_makes_it_one_step_and_names_the_configuration(server, root, home, program):
    syncer = program(server, root)
    syncer.sync()
    config = syncer.config.rename(home / "elsewhere")
    configure(
        f'sync_command = ["{syncer.program}", "-c", "{config}", "{"-a" if program is Mbsync else "-o"}"]'
    )
    mailbox = open_mailbox(root)
    outcome = apply(mailbox, plan_for(mailbox, {"INBOX/Cats": "cats"}))
    assert (outcome.total, outcome.waiting, outcome.warnings) == (2, [], [])


@pytest.mark.parametrize("channel", [SAFE, ELSEWHERE])
def test_state_files_are_proof_enough_when_the_configuration_is_not_found(server, root, home, channel):
    server.imap.create("Sent")
    syncer = Mbsync(server, root, channel=channel)
    syncer.config = syncer.config.rename(home / "elsewhere")
    syncer.sync()
    mailbox = open_mailbox(root)
    assert "sync_command" in apply(mailbox, plan_for(mailbox, {"INBOX/Cats": "cats"})).waiting[0].advice
    syncer.sync()
    assert finish_pending(mailbox)[0].moved == {"Cats": 2}
    syncer.sync()
    assert server.contents()["cats read"] == ("Cats", {r"\Seen"})


def test_a_folder_named_in_modified_utf7_is_found_and_can_have_children(server, root):
    server.imap.create("B&APw-ro")
    server.append("invoice", folder="B&APw-ro")
    syncer = Mbsync(server, root, channel=SAFE + "\nCopyArrivalDate yes")
    syncer.sync()
    mailbox = open_mailbox(root)
    plan = plan_for(mailbox, {"Büro/Bills": 1}, source=mailbox.tree.resolve("BÜRO"))
    assert not preview(mailbox, plan).resets_arrival_dates
    apply(mailbox, plan)
    syncer.sync()
    finish_pending(mailbox)
    syncer.sync()
    assert server.contents()["invoice"][0] == "B&APw-ro.Bills"
