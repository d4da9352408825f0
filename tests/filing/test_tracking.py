"""What only looks like a move by the user, and what becomes of the record of deleted mail."""

import json
import shutil
import time

import pytest

from mailsort.classifier.decision import Standing
from mailsort.filing import tracking
from mailsort.filing.destinations import destinations, forget, learn
from mailsort.mailbox.opening import open_mailbox
from mailsort.moving.apply import apply
from mailsort.store.ledger import Ledger
from tests.filing.topics import FOLDERS, about, arrive, folder_of, move, path_of, sort
from tests.mail import counts, deliver, mail_files, make_folder, make_maildir, run
from tests.moving.plans import plan_for


def corrections(root):
    sort(root)
    with open_mailbox(root).state() as state:
        return [
            (each.entry.former, each.entry.folder) for each in Ledger(state, "INBOX").placed([Standing.MOVED])
        ]


@pytest.mark.parametrize("second", ["delivered later", "delivered at once", "synced", "synced alike"])
def test_deleting_the_filed_one_of_two_copies_is_no_correction(root, second):
    content = arrive(root, "Bank")
    if second == "delivered at once":
        deliver(root / "INBOX", content, new=True)
    sort(root)
    if second != "delivered at once":
        header = b"Received: by the server of a mailing list\n" if second == "synced" else b""
        deliver(root / "INBOX", header + content, new=second == "delivered later")
        sort(root)
    filed = next(path for path in mail_files(root / "Bank") if path.read_bytes() == content)
    if second == "synced alike":
        filed.rename(make_folder(root / "Trash") / "cur/1.deleted:2,S")
    else:
        filed.unlink()
    assert corrections(root) == []


def test_a_move_that_arrives_as_a_copy_and_then_a_deletion_is_a_correction(root):
    content = arrive(root, "Bank")
    sort(root)
    filed = path_of(root, content)
    deliver(root / "INBOX", content)
    sort(root)
    filed.unlink()
    assert corrections(root) == [("Bank", "INBOX")]


def test_files_put_back_from_a_backup_are_no_corrections(root):
    content = arrive(root, "Bank")
    delivered = path_of(root, content)
    sort(root)
    path_of(root, content).rename(delivered)
    assert corrections(root) == []


def test_a_restored_maildir_does_not_seem_to_reverse_the_users_moves(root):
    content = about("Sailing")
    deliver(root / "INBOX", content)
    backup = shutil.copytree(root, root.with_name("backup"))
    sort(root)
    move(root, content, "Bank")
    assert corrections(root) == [("INBOX", "Bank")]
    shutil.rmtree(root)
    backup.rename(root)
    assert corrections(root) == []


def test_restored_mail_is_sorted_again(tmp_path):
    root = make_maildir(tmp_path / "Mail")
    for topic in FOLDERS * 15:
        deliver(root / "INBOX", about(topic))
    backup = shutil.copytree(root, tmp_path / "backup")
    apply(open_mailbox(root), plan_for(open_mailbox(root), {"INBOX/All": 45}))
    shutil.rmtree(root)
    backup.rename(root)
    run("reorganize", "--yes", maildir=root)
    assert counts(root).get("INBOX", 0) < 15


def test_the_latest_word_counts_after_the_clock_is_set_back(unlearned, monkeypatch):
    root = unlearned
    with monkeypatch.context() as ahead:
        ahead.setattr(time, "time", lambda: time.time_ns() / 1e9 + 400 * 86400)
        learn(open_mailbox(root), FOLDERS)
        forget(open_mailbox(root), ["Garden"])
        arrive(root, "Choir")
        sort(root)
    forget(open_mailbox(root), ["Bank"])
    assert destinations(open_mailbox(root)) == ["Choir"]
    content = arrive(root, "Choir")
    sort(root)
    assert (folder_of(root, content), corrections(root)) == ("Choir", [])


def rows(root):
    with open_mailbox(root).state() as state:
        tables = state.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {name: state.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for (name,) in tables}


@pytest.fixture
def short_memory(monkeypatch):
    monkeypatch.setattr(tracking, "_REMEMBERED", 20)
    monkeypatch.setattr(tracking, "_FORGOTTEN_AT_ONCE", 5)
    monkeypatch.setattr("mailsort.store.outcomes.MAX_PREDICTIONS", 20)


def test_the_state_stops_growing_with_deleted_mail(short_memory, root):
    def live_through(rounds):
        largest = {}
        for _ in range(rounds):
            mail = [arrive(root, topic) for topic in (*FOLDERS, "Sailing", "Offers")]
            sort(root)
            for content in mail:
                path_of(root, content).unlink()
            largest = {table: max(count, largest.get(table, 0)) for table, count in rows(root).items()}
        return largest

    early, late = live_through(12), live_through(24)
    assert early["batches"] > 0
    assert {table: count for table, count in late.items() if count > early[table] + 3} == {}


def test_an_inbox_that_is_emptied_and_synced_again_is_not_new_mail(short_memory, root):
    mail = [arrive(root, "Sailing") for _ in range(60)]
    sort(root)
    for path in mail_files(root / "INBOX"):
        path.unlink()
    sort(root)
    for _ in range(26):
        arrive(root, "Offers")
    sort(root)
    for content in mail:
        deliver(root / "INBOX", content, new=True)
    # The new mail has pushed a few out of the record.
    assert len(sort(root).messages) < 10


def test_status_shows_the_precision_that_each_folder_has_achieved(root):
    mail = [arrive(root, topic) for topic in ("Bank", "Bank", "Bank", "Choir")]
    sort(root)
    move(root, mail[0], "Garden")
    assert "       3          1        66%  Bank" in run("status", maildir=root).stdout
    achieved = json.loads(run("status", "--json", maildir=root).stdout)["precision"]
    assert achieved["Choir"] == {"filed": 1, "corrected": 0, "precision": 1}
