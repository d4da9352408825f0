"""Whatever goes wrong with the server ends in a plan that `apply` finishes or `undo` takes back."""

import shutil
from contextlib import closing

import pytest

from benchmarks.kills import kill_on_servers
from benchmarks.loopback import PASSWORD
from mailsort.errors import MailsortError
from mailsort.mailbox.opening import open_mailbox
from mailsort.moving.apply import apply, finish_pending
from mailsort.moving.plan import FILING
from mailsort.moving.undo import undo
from mailsort.reports.history import runs
from tests.mail import counts, mail_files
from tests.moving.plans import configure, plan_for
from tests.sync.conftest import with_pets
from tests.sync.programs import Mbsync, OfflineImap, connected, set_flags
from tests.sync.relay import HANG_UP, HANG_UP_AFTER, Relay

pytestmark = pytest.mark.usefixtures("before_sync")
PETS = {"Cats": "cats", "Dogs": "dogs"}
SORTED = {"INBOX": 2, "Cats": 2, "Dogs": 1}
MOVING = "UID (MOVE|COPY)"


def assert_sorted_and_undoable(server, mailbox, before):
    folders = {"cats read": "Cats", "cats answered": "Cats", "dogs unread": "Dogs"}
    assert server.contents() == {key: (folders.get(key, "INBOX"), each[1]) for key, each in before.items()}
    assert counts(mailbox.root) == SORTED
    assert undo(mailbox).total == 3
    assert (server.contents(), counts(mailbox.root)) == (before, {"INBOX": 5})


@pytest.mark.parametrize(
    ("command", "fault"),
    [
        (MOVING, HANG_UP),
        (MOVING, HANG_UP_AFTER),
        ("UID (MOVE|STORE)", HANG_UP_AFTER),
        ("UID (MOVE|EXPUNGE)", HANG_UP_AFTER),
        ("CREATE", HANG_UP_AFTER),
        (MOVING, "NO [LIMIT] Slow down"),
        ("UID FETCH", "BAD Request is throttled. Suggested Backoff Time: 50 milliseconds"),
    ],
)
def test_a_break_or_a_pause_in_the_middle_is_got_over(any_server, root, relay, command, fault):
    mailbox, before = connected(Mbsync(any_server, root)), any_server.contents()
    relay.at(command, fault)
    outcome = apply(mailbox, plan_for(mailbox, PETS))
    assert (outcome.total, outcome.waiting, relay.connections) == (3, [], 3)
    assert_sorted_and_undoable(any_server, mailbox, before)


@pytest.mark.parametrize("then", ["apply", "undo", "sync and apply"])
def test_going_offline_in_the_middle_of_a_batch(any_server, root, relay, then):
    syncer = Mbsync(any_server, root)
    mailbox, before = connected(syncer), any_server.contents()
    relay.at(MOVING, HANG_UP_AFTER)
    relay.at("AUTHENTICATE", HANG_UP, skip=1, times=99)
    assert apply(mailbox, plan_for(mailbox, PETS)).waiting
    with pytest.raises(MailsortError, match=r"127\.0\.0\.1"):
        undo(mailbox)
    relay.mend()
    if then == "undo":
        undo(mailbox)
        assert (any_server.contents(), counts(root)) == (before, {"INBOX": 5})
        return
    if then != "apply":
        syncer.sync()
    assert finish_pending(mailbox)[0].total == 3
    assert_sorted_and_undoable(any_server, mailbox, before)


def test_a_flag_on_an_original_whose_copy_is_made_survives(any_server, root, relay):
    server = any_server
    mailbox = connected(Mbsync(server, root))

    def flag_the_original():
        server.imap.select("INBOX")
        server.imap.uid("STORE", "4", "+FLAGS", r"(\Answered)")

    relay.at("UID COPY", HANG_UP_AFTER)
    relay.at("UID MOVE", flag_the_original)
    relay.at("AUTHENTICATE", flag_the_original, skip=1)
    apply(mailbox, plan_for(mailbox, {"Dogs": "dogs"}))
    assert server.contents()["dogs unread"] == ("Dogs", {r"\Answered"})


def test_other_mail_that_arrives_in_the_target_is_not_taken_for_the_copy(any_server, root, relay):
    server = any_server
    server.append("twin one", message_id=None)
    mailbox = connected(Mbsync(server, root))
    relay.at(MOVING, HANG_UP)
    relay.at("AUTHENTICATE", lambda: server.append("twin two", folder="Twins", message_id=None), skip=1)
    assert apply(mailbox, plan_for(mailbox, {"Twins": "twin"})).total == 1
    assert counts(root) == {"INBOX": 5, "Twins": 2}


def test_a_filing_that_is_cut_short_stays_on_record_until_the_server_can_tell(any_server, root, relay):
    any_server.imap.create("Dogs")
    mailbox = connected(Mbsync(any_server, root))
    relay.at(MOVING, HANG_UP_AFTER)
    relay.at("AUTHENTICATE", HANG_UP, skip=1, times=99)
    assert apply(mailbox, plan_for(mailbox, {"Dogs": "dogs"}, kind=FILING)).waiting
    relay.mend()
    assert finish_pending(mailbox)[0].moved == {"Dogs": 1}
    assert (any_server.contents()["dogs unread"][0], counts(root)["Dogs"]) == ("Dogs", 1)


def test_a_server_that_does_not_name_the_new_uids(any_server, root, relay):
    mailbox, before = connected(Mbsync(any_server, root)), any_server.contents()
    relay.hidden = r"\[COPYUID[^]]*\] "
    assert apply(mailbox, plan_for(mailbox, PETS)).total == 3
    assert_sorted_and_undoable(any_server, mailbox, before)


def test_a_refusal_for_one_folder_does_not_hold_up_the_others(any_server, root, relay):
    mailbox, before = connected(Mbsync(any_server, root)), any_server.contents()
    relay.at(f"{MOVING} .*Cats", "NO [OVERQUOTA] Quota exceeded")
    outcome = apply(mailbox, plan_for(mailbox, PETS))
    assert outcome.moved == {"Dogs": 1}
    assert "Quota exceeded" in outcome.waiting[0].text
    finish_pending(mailbox)
    assert_sorted_and_undoable(any_server, mailbox, before)


def test_a_server_that_asks_for_a_long_rest_gets_it_from_the_watcher(server, root, relay):
    mailbox = connected(Mbsync(server, root))
    relay.at(MOVING, "BAD Request is throttled. Suggested Backoff Time: 300000 milliseconds")
    assert "is busy" in apply(mailbox, plan_for(mailbox, PETS)).waiting[0].reason
    relay.connections = 0
    assert finish_pending(mailbox, unattended=True)[0].waiting
    assert relay.connections == 0
    assert finish_pending(mailbox)[0].total == 3


def test_a_server_that_takes_only_short_commands(server, root, relay):
    for number in range(400):
        server.append(f"cats {number}")
    mailbox = connected(Mbsync(server, root))
    relay.at(".{1000}", "BAD Command Error. 10", times=99)
    assert apply(mailbox, plan_for(mailbox, PETS)).total == 403


def test_offline_the_plan_waits_and_undo_cancels_it(server, root, relay):
    mailbox = connected(Mbsync(server, root))
    relay.close()
    assert "Cannot reach 127.0.0.1" in apply(mailbox, plan_for(mailbox, PETS)).waiting[0].reason
    undo(mailbox)
    assert not any(each.pending for each in runs(mailbox))


def test_an_expired_token_is_not_tried_again_and_again_and_a_new_one_is_fetched(server, root, relay, home):
    (home / "token").write_text(PASSWORD)
    with (home / ".config/mailsort/config.toml").open("a") as settings:
        settings.write('\ntoken_command = "cat ~/token"')
    mailbox, before = connected(Mbsync(server, root)), server.contents()
    (home / "token").write_text("stale")
    assert "may have expired" in apply(mailbox, plan_for(mailbox, PETS)).waiting[0].reason
    finish_pending(mailbox, unattended=True)
    assert relay.connections == 2
    (home / "token").write_text(PASSWORD)
    finish_pending(mailbox)
    assert_sorted_and_undoable(server, mailbox, before)


def renumber(server, folder=""):
    """As a server does that has lost its index."""
    server.imap.logout()
    directory = server.maildir / folder
    for path in directory.glob("dovecot[.-][iu][ni]d[el]*"):
        path.unlink()
    for path in server.maildir.glob("dovecot.list.index*"):
        path.unlink()
    # The first file is numbered last.
    (server.maildir / "dovecot-uidvalidity").write_text("7f000000")
    for path in server.maildir.glob("dovecot-uidvalidity.*"):
        path.rename(path.with_suffix(".7f000000"))
    first = min((directory / "cur").iterdir())
    first.rename(first.with_name(f"2{first.name[1:]}"))
    server.imap = server.connect()


@pytest.mark.parametrize("program", [Mbsync, OfflineImap])
def test_with_a_new_uidvalidity_nothing_moves_until_the_syncer_has_started_afresh(
    server, root, home, program
):
    syncer = program(server, root)
    mailbox, before = connected(syncer), server.contents()
    plan = plan_for(mailbox, PETS)
    renumber(server)
    assert "renumbered" in apply(mailbox, plan).waiting[0].reason
    assert server.contents() == before
    shutil.rmtree(root / "INBOX")
    shutil.rmtree(home / ".offlineimap", ignore_errors=True)
    syncer.sync()
    assert finish_pending(mailbox)[0].total == 3
    assert_sorted_and_undoable(server, mailbox, before)


def test_undo_finds_mail_in_a_folder_that_has_been_renumbered(server, root):
    syncer = Mbsync(server, root)
    mailbox, before = connected(syncer), server.contents()
    apply(mailbox, plan_for(mailbox, PETS))
    renumber(server, ".Cats")
    shutil.rmtree(root / "Cats")
    syncer.sync()
    assert_sorted_and_undoable(server, open_mailbox(root), before)


def test_real_kills_lose_and_duplicate_nothing(dovecot, dovecot_without_move, root):
    assert kill_on_servers(root.parent, 4, 60, [dovecot, dovecot_without_move]).kills == 4


@pytest.mark.parametrize("where", ["on the phone", "here"])
def test_a_copy_that_the_user_has_deleted_does_not_cost_the_original(dovecot_without_move, root, where):
    server = with_pets(dovecot_without_move)
    syncer = Mbsync(server, root)
    with closing(Relay(dovecot_without_move)) as relay:
        configure(f"[[servers]]\nport = {relay.port}")
        mailbox = connected(syncer)
        relay.at("UID COPY", HANG_UP_AFTER)
        relay.at("AUTHENTICATE", HANG_UP, skip=1, times=99)
        assert apply(mailbox, plan_for(mailbox, {"Dogs": "dogs"})).waiting
        if where == "here":
            syncer.sync()
            mail_files(root / "Dogs")[0].unlink()
        else:
            server.imap.select("Dogs")
            server.imap.store("1", "+FLAGS", r"(\Deleted)")
        relay.mend()
        finish_pending(mailbox)
    assert server.contents()["dogs unread"] == ("Dogs", set())
    server.imap.logout()


@pytest.mark.parametrize("refused", [False, True])
def test_a_large_run_looks_ahead_if_it_can_connect_twice(any_server, root, relay, monkeypatch, refused):
    monkeypatch.setattr("mailsort.moving.server_mover.LOOK_AHEAD_FROM", 1)
    mailbox, before = connected(Mbsync(any_server, root)), any_server.contents()
    relay.at("AUTHENTICATE", "NO Too many connections", skip=1, times=int(refused))
    # By then the file has been read under its old name.
    relay.at(MOVING, lambda: set_flags(root, "dogs unread", "S"))
    assert (apply(mailbox, plan_for(mailbox, PETS)).total, relay.connections) == (3, 3)
    assert_sorted_and_undoable(any_server, mailbox, before | {"dogs unread": ("INBOX", {r"\Seen"})})
