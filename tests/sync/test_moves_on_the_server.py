"""The server moves the mail, and a real syncer brings the result down."""

import json
import shutil
import sys

import pytest
from msgspec.structs import replace

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import open_mailbox
from mailsort.maildir.move import COPY, DELETED, FLAGGED, GONE
from mailsort.moving.apply import apply, finish_pending, preview
from mailsort.moving.plan import FILING, Destination, Plan
from mailsort.moving.undo import undo
from mailsort.server.spelling import ServerName, server_names
from tests.mail import compose, counts, deliver, make_folder, run
from tests.moving.plans import configure, plan_for, saved_plan
from tests.moving.test_commands import converse
from tests.sync.conftest import with_pets
from tests.sync.programs import (
    SAFE,
    VERBATIM,
    Mbsync,
    OfflineImap,
    connected,
    file_of,
    running_dovecot,
    set_flags,
)
from tests.sync.round_trip import FLAGS, round_trip
from tests.sync.test_round_trips import MBSYNC

pytestmark = pytest.mark.usefixtures("before_sync")
CATS = {"INBOX/Cats": "cats"}
KEYWORDS = (*FLAGS, r"\Seen $label1 Tax2026")


def folders_of(server):
    return {subject: folder for subject, (folder, _) in server.contents().items() if folder != "INBOX"}


def test_a_round_trip_under_mbsync_keeps_flags_keywords_and_dates(any_server, root):
    sync = Mbsync(any_server, root).sync
    round_trip(any_server, root, "INBOX/{}", "INBOX.{}", sync=sync, flags=KEYWORDS, on_server=True)


def test_a_round_trip_under_offlineimap_keeps_flags_keywords_and_dates(any_server, root):
    sync = OfflineImap(any_server, root).sync
    round_trip(any_server, root, "INBOX.{}", "INBOX.{}", sync=sync, flags=KEYWORDS, on_server=True)


@pytest.mark.parametrize("layout", MBSYNC)
def test_one_accept_is_the_whole_job_in_every_layout_of_mbsync(server, root, layout):
    store, channel, directory, remote = MBSYNC[layout]
    mailbox, before = connected(Mbsync(server, root, store, channel)), server.contents()
    outcome = apply(mailbox, plan_for(mailbox, CATS))
    assert (outcome.total, outcome.waiting, outcome.warnings) == (2, [], [])
    assert folders_of(server) == dict.fromkeys(("cats read", "cats answered"), remote.format("Cats"))
    assert sorted(counts(root).values()) == [2, 3]
    assert counts(root)[directory.format("Cats")] == 2
    assert server.folders(subscribed=True) == [remote.format("Cats")]
    assert undo(mailbox).total == 2
    assert (server.contents(), list(counts(root).values())) == (before, [5])


@pytest.mark.parametrize(
    ("channel", "account"),
    [("Patterns *\nExpunge Both", ""), (SAFE, "SubscribedOnly yes"), (SAFE + "\nSync Pull", "")],
)
def test_mbsync_need_not_create_subscribe_or_push(server, root, channel, account):
    server.imap.subscribe("INBOX")
    make_folder(root / "INBOX")
    mailbox = connected(Mbsync(server, root, channel=channel, account=account))
    set_flags(root, "cats read", "RS")
    assert apply(mailbox, plan_for(mailbox, CATS)).total == 2
    assert counts(root) == {"INBOX": 3, "INBOX/Cats": 2}
    assert server.contents()["cats read"] == ("INBOX.Cats", {r"\Seen", r"\Answered"})


def test_the_maildir_may_be_the_far_side(server, root):
    syncer = Mbsync(server, root, channel="Patterns *\nCreate Both\nExpunge Both")
    swapped = syncer.config.read_text().replace("Far :far:\nNear :near:", "Far :near:\nNear :far:")
    syncer.config.write_text(swapped)
    # Otherwise both sides would number the messages alike.
    server.change("cats answered", "DELETE")
    mailbox = connected(syncer)
    assert apply(mailbox, plan_for(mailbox, {"Dogs": "dogs"})).total == 1
    assert (folders_of(server), counts(root)) == ({"dogs unread": "Dogs"}, {"INBOX": 3, "Dogs": 1})


def test_under_the_prefix_inbox_a_child_of_the_inbox_is_a_top_folder(root):
    with running_dovecot("prefix = INBOX.") as dovecot:
        server = with_pets(dovecot)
        mailbox = connected(Mbsync(server, root))
        assert apply(mailbox, plan_for(mailbox, CATS | {"Dogs": "dogs"})).moved == {"Cats": 2, "Dogs": 1}
        assert counts(root) == {"INBOX": 2, "Cats": 2, "Dogs": 1}
        assert server.folders() == ["INBOX", "INBOX.Cats", "INBOX.Dogs"]
        assert server_names(mailbox, ["Dogs"]) == {"Dogs": ServerName("INBOX.Dogs", True)}
        server.imap.logout()


@pytest.mark.parametrize(
    ("program", "options"),
    [(Mbsync, {}), (OfflineImap, {}), (OfflineImap, {"account": "utf8foldernames = yes"})],
)
def test_a_name_keeps_its_letters(server, root, program, options):
    mailbox = connected(program(server, root, **options))
    assert apply(mailbox, plan_for(mailbox, {"Büro & Co": "dogs"})).moved == {"Büro & Co": 1}
    assert folders_of(server) == {"dogs unread": "B&APw-ro &- Co"}
    assert undo(mailbox).total == 1


def test_behind_a_nametrans_the_servers_folder_is_found_by_the_end_of_its_name(server, root):
    remote = "nametrans = lambda name: name.replace('INBOX.', '')"
    local = "nametrans = lambda name: name if name == 'INBOX' else 'INBOX.' + name"
    mailbox = connected(OfflineImap(server, root, local, remote))
    assert apply(mailbox, plan_for(mailbox, {"Dogs": "dogs"})).moved == {"Dogs": 1}
    assert (folders_of(server), counts(root)) == ({"dogs unread": "INBOX.Dogs"}, {"INBOX": 4, "Dogs": 1})


def test_without_consent_nothing_connects_and_the_plan_waits_with_3(server, root, relay, tmp_path):
    Mbsync(server, root).sync()
    mailbox = open_mailbox(root)
    done = run("apply", saved_plan(mailbox, CATS, tmp_path / "plan.json"), maildir=root, check=False)
    assert done.returncode == 3
    assert "`mailsort connect`" in done.stderr
    assert 'moves = "local"' in done.stderr
    assert "mailsort connect" in run("status", maildir=root).stdout
    assert run("connect", maildir=root, check=False).returncode == 2
    assert (relay.connections, mailbox.tree.folders()) == (0, ["INBOX"])

    assert "A plan is waiting" in run("connect", "--yes", maildir=root).stderr
    assert json.loads(run("apply", "--json", maildir=root).stdout)["moved"] == {"INBOX/Cats": 2}
    run("connect", "--forget", maildir=root)
    relay.connections = 0
    assert (run("undo", "--yes", maildir=root, check=False).returncode, relay.connections) == (3, 0)


def test_consent_is_for_one_server(server, root):
    mailbox = connected(Mbsync(server, root))
    Mbsync(server, root, account=f"Port {server.port}\nSSLType None")
    assert apply(mailbox, plan_for(mailbox, CATS)).waiting[0].consent_for


@pytest.mark.parametrize(("answer", "code", "inbox"), [("y", 0, 3), ("", 3, 5)])
def test_accepting_at_a_terminal_offers_to_connect(server, root, tmp_path, answer, code, inbox):
    Mbsync(server, root).sync()
    plan = saved_plan(open_mailbox(root), CATS, tmp_path / "plan.json")
    ended, screen = converse(root, ["apply", plan], ("Move 2 messages?", "y"), ("127.0.0.1?", answer))
    assert (ended, counts(root)["INBOX"]) == (code, inbox)
    assert "The server moves the mail" in screen


@pytest.mark.parametrize(
    "channel", ["Patterns INBOX\nCreate Both\nExpunge Both", SAFE + "\nSync Push PullNew"]
)
def test_nothing_is_made_or_moved_that_mbsync_would_not_bring_down(server, root, channel):
    mailbox = connected(Mbsync(server, root, channel=channel))
    (obstacle,) = apply(mailbox, plan_for(mailbox, CATS)).waiting
    assert server.folders() == ["INBOX"]
    Mbsync(server, root, channel="\n".join([channel.partition("\nSync ")[0], *obstacle.lines]))
    assert finish_pending(mailbox)[0].total == 2
    assert counts(root) == {"INBOX": 3, "INBOX/Cats": 2}


def test_a_filter_that_cannot_be_read_is_found_out_by_the_first_sync(server, root):
    mailbox = connected(OfflineImap(server, root, remote="folderfilter = lambda name: len(name) < 6"))
    assert apply(mailbox, plan_for(mailbox, CATS)).waiting[0].folders == ("INBOX/Cats",)
    assert folders_of(server) == {}


@pytest.mark.parametrize("moment", ["UID FETCH", "UID (MOVE|COPY)"])
def test_what_another_device_does_at_the_last_moment_survives(any_server, root, relay, moment):
    server = any_server
    for subject in ("cats moved", "cats deleted", "cats marked"):
        server.append(subject)
    server.imap.create("Else")
    mailbox = connected(Mbsync(server, root))

    def meddle():
        server.change("cats read", "STORE", "+FLAGS", r"(\Flagged)")
        server.change("cats answered", "STORE", "+FLAGS", "Later")
        server.change("cats marked", "STORE", "+FLAGS", r"(\Deleted)")
        server.change("cats moved", "MOVE", "Else")
        server.change("cats deleted", "DELETE")

    relay.at(moment, meddle)
    outcome = apply(mailbox, plan_for(mailbox, CATS))
    assert sorted(each.reason for each in outcome.skipped) == [FLAGGED, FLAGGED, DELETED, GONE, GONE]
    assert folders_of(server) == {"cats answered": "INBOX.Cats", "cats moved": "Else"}
    assert "Later" in server.contents()["cats answered"][1]


def test_no_other_deleted_mail_is_expunged_and_nothing_is_marked_as_read(any_server, root, relay):
    any_server.change("other", "STORE", "+FLAGS", r"(\Deleted)")
    mailbox = connected(Mbsync(any_server, root, channel="Patterns *\nCreate Both\nSyncState *"))
    before = any_server.contents()
    assert "leaves the old files" in preview(mailbox, plan_for(mailbox, CATS)).notes[0]
    assert apply(mailbox, plan_for(mailbox, {"Dogs": "dogs"})).warnings == []
    assert any_server.contents() == before | {"dogs unread": ("Dogs", set())}
    assert undo(mailbox).total == 1
    assert any_server.contents() == before
    assert not {"CLOSE", "EXPUNGE"} & set(relay.commands)


@pytest.mark.parametrize("program", [Mbsync, OfflineImap])
def test_filing_takes_along_the_flags_that_are_not_synced_yet(server, root, program):
    server.imap.create("Pets")
    mailbox = connected(program(server, root))
    set_flags(root, "dogs unread", "RS")
    set_flags(root, "cats read", "")
    server.change("cats read", "STORE", "+FLAGS", r"(\Answered)")
    assert apply(mailbox, plan_for(mailbox, {"Pets": "s "}, kind=FILING)).total == 3
    found = server.contents()
    assert found["dogs unread"] == ("Pets", {r"\Answered", r"\Seen"})
    assert found["cats read"] == ("Pets", {r"\Answered"})


def test_filing_has_mail_that_was_delivered_here_uploaded_first(server, root):
    server.imap.create("Pets")
    mailbox = connected(Mbsync(server, root))
    deliver(root / "INBOX", compose("parrot"), new=True)
    assert apply(mailbox, plan_for(mailbox, {"Pets": "parrot"}, kind=FILING)).total == 1
    assert (folders_of(server), counts(root)) == ({"parrot": "Pets"}, {"INBOX": 5, "Pets": 1})


@pytest.mark.parametrize("program", [Mbsync, OfflineImap])
def test_what_the_user_does_to_the_old_files_before_the_sync_survives(server, root, before_sync, program):
    for folder in ("Pets", "Else"):
        server.imap.create(folder)
    syncer = program(server, root)
    mailbox = connected(syncer)
    before_sync.write_text("exit 1")
    outcome = apply(mailbox, plan_for(mailbox, {"Pets": "s "}, kind=FILING))
    assert (outcome.total, counts(root)) == (3, {"INBOX": 5})
    assert "has moved on the server" in outcome.warnings[-1]
    assert "exited with 1" in finish_pending(mailbox)[0].warnings[0]

    set_flags(root, "dogs unread", "FS")
    file_of(root, "cats read").unlink()
    file_of(root, "cats answered").rename(root / "Else/cur/1.moved:2,RS")
    before_sync.write_text("")
    finish_pending(mailbox, unattended=True)
    syncer.sync()
    # OfflineIMAP leaves that to a mail client.
    server.imap.select("Pets")
    server.imap.expunge()
    kept = {key: each for key, each in server.contents().items() if each[0] != "INBOX"}
    assert kept == {
        "dogs unread": ("Pets", {r"\Flagged", r"\Seen"}),
        "cats answered": ("Else", {r"\Answered", r"\Seen"}),
    }


@pytest.mark.parametrize("program", [Mbsync, OfflineImap])
def test_old_files_that_the_syncer_removes_are_not_taken_for_deleted(server, root, before_sync, program):
    server.imap.create("Pets")
    syncer = program(server, root)
    mailbox = connected(syncer)
    before_sync.write_text("exit 1")
    apply(mailbox, plan_for(mailbox, {"Pets": "dogs"}, kind=FILING))
    syncer.sync()
    finish_pending(mailbox)
    assert server.contents()["dogs unread"] == ("Pets", set())


@pytest.mark.parametrize("left", ["lock", "journal"])
def test_nor_are_they_when_mbsync_was_killed_before_it_saved_its_state(server, root, before_sync, left):
    server.imap.create("Pets")
    mailbox = connected(Mbsync(server, root))
    before_sync.write_text("exit 1")
    apply(mailbox, plan_for(mailbox, {"Pets": "dogs"}, kind=FILING))
    (root / f"INBOX/.mbsyncstate.{left}").touch()
    file_of(root, "dogs unread").unlink()
    finish_pending(mailbox)
    assert server.contents()["dogs unread"] == ("Pets", set())


def test_a_flag_that_is_set_while_the_last_sync_starts_survives(server, root, before_sync):
    server.imap.create("Pets")
    mailbox = connected(Mbsync(server, root))
    old = file_of(root, "dogs unread")
    before_sync.write_text(f"[ ! -e '{old}' ] || {{ mv '{old}' '{old}S'; sleep 0.5; }}")
    apply(mailbox, plan_for(mailbox, {"Pets": "dogs"}, kind=FILING))
    assert server.contents()["dogs unread"] == ("Pets", {r"\Seen"})
    assert file_of(root, "dogs unread").name.endswith(",S")


def test_an_undo_needs_no_download_in_between(server, root, before_sync):
    server.imap.create("Pets")
    syncer = Mbsync(server, root)
    mailbox, before = connected(syncer), server.contents()
    before_sync.write_text("exit 1")
    apply(mailbox, plan_for(mailbox, {"Pets": "cats"}, kind=FILING))
    assert undo(mailbox).total == 2
    syncer.sync()
    assert (server.contents(), counts(root)) == (before, {"INBOX": 5})


def test_a_move_on_the_server_can_be_undone_by_renaming_and_the_other_way_round(server, root):
    server.imap.create("Pets")
    syncer = Mbsync(server, root)
    mailbox, before = connected(syncer), server.contents()
    by_renaming = replace(mailbox, config=replace(mailbox.config, moves="local"))
    for out, back in ((mailbox, by_renaming), (by_renaming, mailbox)):
        assert apply(out, plan_for(mailbox, {"Pets": "cats"})).total == 2
        assert undo(back).total == 2
        syncer.sync()
        assert server.contents() == before


def test_a_file_with_another_messages_number_does_not_move_that_message(server, root):
    server.imap.create("Pets")
    mailbox = connected(Mbsync(server, root))
    one, other = file_of(root, "cats read"), file_of(root, "other")
    contents = one.read_bytes(), other.read_bytes()
    other.write_bytes(contents[0])
    one.write_bytes(contents[1])
    apply(mailbox, plan_for(mailbox, {"Pets": "cats read"}, kind=FILING))
    assert "other" not in folders_of(server)


def test_a_label_that_the_server_has_given_meanwhile_is_not_doubled(server, root):
    server.imap.create("Pets")
    mailbox = connected(Mbsync(server, root))
    server.change("dogs unread", "COPY", "Pets")
    for kind in (FILING, "reorganize"):
        assert apply(mailbox, plan_for(mailbox, {"Pets": "dogs"}, kind=kind)).skipped[0].reason == COPY
    assert counts(root) == {"INBOX": 5, "Pets": 1}


@pytest.mark.parametrize("folder", ["Everything", "Skip"])
def test_what_the_server_marks_as_special_gets_no_mail(server, root, folder):
    syncer = Mbsync(server, root)
    mailbox = connected(syncer)
    server.imap.create(folder)
    # The first plan is made before mailsort has heard of the mark.
    syncer.sync()
    assert "marks as" in apply(mailbox, plan_for(mailbox, {folder: "dogs"})).waiting[0].reason
    with pytest.raises(MailsortError, match=folder):
        apply(mailbox, plan_for(mailbox, {f"{folder}/Dogs": "dogs"}))
    assert folders_of(server) == {}


def test_a_folder_that_is_renamed_on_the_server_gets_no_mail_and_its_undo_follows_it(server, root):
    syncer = Mbsync(server, root)
    mailbox, before = connected(syncer), server.contents()
    apply(mailbox, plan_for(mailbox, {"Pets": "cats"}))
    server.imap.rename("Pets", "Animals")
    assert (
        "no longer has" in apply(mailbox, plan_for(mailbox, {"Pets": "dogs"}, kind=FILING)).skipped[0].reason
    )
    assert undo(mailbox).total == 2
    assert server.contents() == before


def test_a_flagged_message_moves_if_the_user_asks(server, root):
    mailbox = connected(Mbsync(server, root))
    (cats,) = plan_for(mailbox, CATS).destinations
    asked = Destination(cats.folder, [replace(message, despite_flag=True) for message in cats.messages])
    assert apply(mailbox, Plan("INBOX", [asked])).total == 3
    assert server.contents()["cats flagged"] == ("INBOX.Cats", {r"\Flagged"})


def test_rename_moves_on_the_server_and_can_be_undone(server, root):
    for folder in ("Old", "Old.Empty"):
        server.imap.create(folder)
    server.append("kept", r"\Flagged Work", folder="Old")
    connected(Mbsync(server, root))
    before = server.contents()
    run("rename", "Old", "Fresh", "--yes", maildir=root)
    assert server.contents()["kept"] == ("Fresh", {r"\Flagged", "Work"})
    assert "Fresh.Empty" in server.folders()
    run("undo", "--yes", maildir=root)
    assert server.contents() == before


def test_a_placeholder_stands_for_the_whole_message_and_a_keyword_of_this_disk_holds_one_back(server, root):
    server.append("cats at length", body="many words " * 2000)
    mailbox = connected(Mbsync(server, root, VERBATIM + "\nMaxSize 10k"))
    set_flags(root, "cats read", "Sa")
    outcome = apply(mailbox, plan_for(mailbox, CATS))
    assert set(folders_of(server)) == {"cats answered", "cats at length"}
    assert "only this Maildir knows" in outcome.skipped[-1].reason
    assert undo(mailbox).total == 2


@pytest.mark.parametrize("without_proc", [False, True])
def test_in_offlineimaps_hook_one_sync_is_the_whole_job(server, root, home, tmp_path, without_proc):
    mailbox = connected(OfflineImap(server, root))
    hide = (
        "from mailsort.maildir.syncers import locks; locks.read_text = lambda path: ''"
        if without_proc
        else ""
    )
    (home / "hook.py").write_text(f"{hide}\nfrom mailsort.cli.main import main\nmain()")
    plan = saved_plan(mailbox, CATS, tmp_path / "plan.json")
    (home / "hook").write_text(
        f"echo >> ~/hooks\n{sys.executable} ~/hook.py apply {plan} --maildir {root}\nexit"
    )
    OfflineImap(server, root, account="postsynchook = sh ~/hook").sync()
    assert counts(root) == {"INBOX": 3, "INBOX.Cats": 2}
    assert (home / "hooks").read_text() == "\n"


def test_a_sync_command_that_runs_mailsort_does_not_start_another_sync(server, root, home):
    server.imap.create("Pets")
    script = f"echo >> ~/syncs; mbsync -qa && {sys.executable} -m mailsort apply --maildir {root}"
    configure(f'sync_command = ["sh", "-c", "{script}"]')
    mailbox = connected(Mbsync(server, root))
    outcome = apply(mailbox, plan_for(mailbox, {"Pets": "cats"}))
    assert (outcome.total, outcome.warnings, (home / "syncs").read_text()) == (2, [], "\n\n")


def test_a_missing_syncer_is_named_before_anything_moves(server, root, home, monkeypatch):
    mailbox = connected(Mbsync(server, root))
    shutil.rmtree(home / "bin")
    monkeypatch.setenv("PATH", str(home))
    assert "cannot find it" in apply(mailbox, plan_for(mailbox, CATS)).waiting[0].reason


def test_a_maildir_that_is_synced_with_another_needs_no_consent(server, root):
    syncer, other = Mbsync(server, root), make_folder(root.with_name("Other") / "INBOX").parent
    deliver(other / "INBOX", compose("cats"))
    rest = syncer.config.read_text().partition("MaildirStore")[1:]
    syncer.config.write_text(f"MaildirStore far\n{VERBATIM.format(root=other)}\n\n{''.join(rest)}")
    syncer.sync()
    mailbox = open_mailbox(root)
    assert not apply(mailbox, plan_for(mailbox, CATS)).waiting[0].needs_user
    syncer.sync()
    assert finish_pending(mailbox)[0].total == 1
    syncer.sync()
    assert counts(other) == {"INBOX/Cats": 1}


def test_a_file_that_a_second_channel_removes_is_not_taken_for_deleted(server, root, before_sync):
    server.imap.create("Pets")
    syncer = Mbsync(server, root)
    mailbox = connected(syncer)
    second = "Channel again\nFar :far:\nNear :near:\nPatterns INBOX\nSyncState ~/again-\n"
    syncer.config.write_text(f"{syncer.config.read_text()}\n{second}")
    shutil.copy2(root / "INBOX/.mbsyncstate", syncer.config.with_name("again-INBOX"))
    before_sync.write_text("exit 1")
    apply(mailbox, plan_for(mailbox, {"Pets": "dogs"}, kind=FILING))
    file_of(root, "dogs unread").unlink()
    finish_pending(mailbox)
    assert server.contents()["dogs unread"] == ("Pets", set())


def test_deleting_the_old_file_beside_its_download_deletes_nothing_else(server, root, before_sync):
    server.imap.create("Pets")
    syncer = Mbsync(server, root)
    mailbox, old = connected(syncer), file_of(root, "dogs unread")
    before_sync.write_text("exit 1")
    apply(mailbox, plan_for(mailbox, {"Pets": "dogs"}, kind=FILING))
    syncer.sync(only="main:Pets")
    old.unlink()
    finish_pending(mailbox)
    assert server.contents()["dogs unread"] == ("Pets", set())


def test_a_folder_is_not_called_empty_while_the_server_has_mail_in_it(server, root):
    server.imap.create("Old")
    server.append("small", folder="Old")
    server.append("large", folder="Old", body="many words " * 2000)
    connected(OfflineImap(server, root, account="maxsize = 10000"))
    done = run("rename", "Old", "Fresh", "--yes", maildir=root)
    assert "Now empty" not in done.stdout
    assert "Old still has 1 message" in done.stderr


def test_an_undo_whose_folder_the_server_has_lost_says_how_to_go_on(server, root):
    server.imap.create("Old")
    server.append("kept", folder="Old")
    mailbox = connected(Mbsync(server, root))
    apply(mailbox, plan_for(mailbox, {"Fresh": 1}, source="Old"))
    server.imap.delete("Old")
    outcome = undo(mailbox)
    assert (outcome.waiting, f"Remove {root}/Old" in outcome.skipped[0].reason) == ([], True)
    shutil.rmtree(root / "Old")
    assert undo(mailbox).moved == {"Old": 1}
    assert counts(root) == {"INBOX": 5, "Old": 1}


def test_an_undo_leaves_a_message_that_has_been_copied_back(server, root):
    mailbox = connected(Mbsync(server, root))
    apply(mailbox, plan_for(mailbox, {"Pets": "cats"}))
    server.change("cats read", "COPY", "INBOX")
    assert [each.reason for each in undo(mailbox).skipped] == [COPY]
    assert counts(root) == {"INBOX": 5, "Pets": 1}


def test_an_undo_does_not_fetch_a_deleted_folder_from_the_trash(server, root):
    mailbox = connected(Mbsync(server, root, VERBATIM + "\nTrash Bin"))
    assert "TrashNewOnly" in preview(mailbox, plan_for(mailbox, CATS)).notes[0]
    Mbsync(server, root)
    apply(mailbox, plan_for(mailbox, {"Ads": "dogs"}))
    server.imap.rename("Ads", "Trash.Ads")
    assert (undo(mailbox).waiting, folders_of(server)) == ([], {"dogs unread": "Trash.Ads"})


def test_an_inbox_that_is_made_anew_deletes_nothing(server, root, before_sync):
    server.imap.create("Pets")
    mailbox = connected(Mbsync(server, root, channel="Patterns *\nCreate Both\nExpunge Both"))
    before_sync.write_text("exit 1")
    apply(mailbox, plan_for(mailbox, {"Pets": "dogs"}, kind=FILING))
    shutil.rmtree(root / "INBOX")
    make_folder(root / "INBOX")
    finish_pending(mailbox)
    assert server.contents()["dogs unread"] == ("Pets", set())


def test_an_undo_can_be_tried_again_once_a_renamed_folder_has_synced(server, root, before_sync):
    mailbox = connected(Mbsync(server, root))
    apply(mailbox, plan_for(mailbox, {"Work": "dogs"}))
    server.imap.rename("Work", "Jobs")
    before_sync.write_text("exit 1")
    assert "Jobs" in undo(mailbox).skipped[0].reason
    before_sync.write_text("")
    assert undo(mailbox).total == 1
