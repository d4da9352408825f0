"""Sync, reorganize, sync, file new mail, sync, undo, sync twice: then ask the server."""

import pytest

from mailsort.organize.apply import apply, finish_pending, preview
from mailsort.organize.mailbox import open_mailbox
from mailsort.organize.plan import FILING
from mailsort.organize.undo import undo
from tests.mail import counts, run
from tests.moving.plans import configure, plan_for, saved_plan
from tests.sync.programs import SAFE, Mbsync, OfflineImap

BESIDE = "Inbox {root}/INBOX\nPath {root}/\n"
ELSEWHERE = "Patterns *\nCreate Both\nExpunge Both"
MBSYNC = {
    "verbatim": (BESIDE + "SubFolders Verbatim", SAFE, "INBOX/Cats", "INBOX.Cats"),
    "maildir++": ("Inbox {root}\nSubFolders Maildir++", ELSEWHERE, "..Cats", "INBOX.Cats"),
    "legacy": (BESIDE + "SubFolders Legacy", ELSEWHERE, "INBOX/.Cats", "INBOX.Cats"),
    "flatten": (BESIDE + "Flatten .", ELSEWHERE, "INBOX.Cats", "INBOX.Cats"),
    "no subfolders": (BESIDE, SAFE, "Cats", "Cats"),
    "path is inbox": ("Inbox {root}\nPath {root}/\nSubFolders Verbatim", SAFE, "Cats", "Cats"),
    "no path": ("Inbox {root}\nSubFolders Verbatim", SAFE.replace("s *", "s INBOX*"), "Cats", "INBOX.Cats"),
    "flatten in inbox": ("Inbox {root}\nPath {root}/\nFlatten .", SAFE, "INBOX.Cats", "INBOX.Cats"),
    "no subfolders in inbox": ("Inbox {root}\nPath {root}/", SAFE, "Cats", "Cats"),
    "altmap": (BESIDE + "SubFolders Verbatim\nAltMap yes", SAFE, "INBOX/Cats", "INBOX.Cats"),
    "own state": (
        "Inbox {root}/Inbox\nPath {root}/\nSubFolders Verbatim",
        ELSEWHERE + "\nSyncState ~/state-",
        "Inbox/Cats",
        "INBOX.Cats",
    ),
}


def round_trip(syncer, directory, remote):
    server, root = syncer.server, syncer.root
    syncer.sync()
    mailbox, original, local = open_mailbox(root), server.contents(), counts(root)

    outcome = apply(mailbox, plan_for(mailbox, {"INBOX/Cats": "cats", "INBOX/Dogs": "dogs"}))
    assert [obstacle.needs_user for obstacle in outcome.waiting] == [False]
    assert (root / directory / "cur").is_dir()
    assert finish_pending(mailbox)[0].waiting
    assert counts(root) == local
    syncer.sync()
    assert finish_pending(mailbox)[0].total == 3
    server.append("cats later")
    original["cats later"] = ("INBOX", set())
    syncer.sync()

    cats = mailbox.tree.name_of(root / directory)
    assert apply(mailbox, plan_for(mailbox, {cats: "cats later"}, kind=FILING)).total == 1
    syncer.sync()
    moved = {f"cats {word}": remote for word in ("read", "answered", "later")}
    moved["dogs unread"] = remote.replace("Cats", "Dogs")
    assert server.contents() == {
        key: (moved.get(key, "INBOX"), flags) for key, (_, flags) in original.items()
    }

    assert undo(mailbox).total == 1
    outcome = undo(mailbox)
    assert (outcome.total, outcome.removed_folders, len(outcome.left_folders)) == (3, [], 2)
    syncer.sync()
    syncer.sync()
    assert server.contents() == original
    assert counts(root) == dict.fromkeys(local, 6)


@pytest.mark.parametrize("layout", MBSYNC)
def test_mbsync_keeps_every_message_once_with_its_flags(server, root, layout):
    store, channel, directory, remote = MBSYNC[layout]
    round_trip(Mbsync(server, root, store, channel), directory, remote)


@pytest.mark.parametrize("separator", [".", "/"])
def test_offlineimap_keeps_every_message_once_with_its_flags(server, root, separator):
    round_trip(OfflineImap(server, root, local=f"sep = {separator}"), f"INBOX{separator}Cats", "INBOX.Cats")


def test_offlineimap_is_understood_from_its_other_file_and_through_its_variables(server, root, home):
    syncer = OfflineImap(server, root)
    text = syncer.config.read_text().replace(str(root), "%(top)s/Mail")
    syncer.config.unlink()
    (home / ".config/offlineimap").mkdir(parents=True)
    (home / ".config/offlineimap/config").write_text(f"[DEFAULT]\ntop = {root.parent}\n{text}")
    round_trip(syncer, "INBOX.Cats", "INBOX.Cats")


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
