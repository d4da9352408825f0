"""What `sort` moves, and what it leaves."""

import os
import shutil
import time

import pytest

from mailsort.filing.destinations import destinations, forget, learn
from mailsort.filing.sorting import Sorter
from mailsort.filing.suggestions import note_groups, suggestions
from mailsort.mailbox.opening import open_mailbox
from mailsort.maildir.files import list_mail
from mailsort.moving.apply import apply
from mailsort.moving.plan import Destination, Plan, PlannedMessage
from mailsort.moving.undo import undo
from mailsort.reading.parse import read_message
from tests.filing.topics import (
    FOLDERS,
    about,
    address,
    arrive,
    configure,
    folder_of,
    foldered,
    move,
    path_of,
    sort,
)
from tests.mail import LONG_AGO, compose, counts, deliver, make_maildir, snapshot


def test_new_mail_goes_to_its_folder_unchanged_and_strange_mail_stays(root):
    mail = {topic: arrive(root, topic) for topic in (*FOLDERS, "Sailing")}
    before = snapshot(root)
    report = sort(root)
    assert [folder_of(root, content) for content in mail.values()] == [*FOLDERS, "INBOX"]
    assert {c: rest for c, (_, *rest) in snapshot(root).items()} == {c: r for c, (_, *r) in before.items()}
    assert len(report.runs) == 1
    assert not sort(root).messages


def test_mail_that_a_syncer_delivers_read_and_backdated_is_new(root):
    deliver(root / "INBOX", content := about("Bank"))
    sort(root)
    assert folder_of(root, content) == "Bank"


@pytest.mark.parametrize("each", [3, 5])
def test_small_folders_are_enough(tmp_path, each):
    root = foldered(tmp_path / "Mail", each)
    learn(open_mailbox(root), FOLDERS)
    bank, strange = arrive(root, "Bank"), arrive(root, "Sailing")
    sort(root)
    assert (folder_of(root, bank), folder_of(root, strange)) == ("Bank", "INBOX")


def test_a_single_folder_does_not_claim_everything(tmp_path):
    root = make_maildir(tmp_path / "Mail", "Bank")
    for _ in range(12):
        deliver(root / "Bank", about("Bank"))
    learn(open_mailbox(root), ["Bank"])
    bank, strange = arrive(root, "Bank"), arrive(root, "Sailing")
    sort(root)
    assert (folder_of(root, bank), folder_of(root, strange)) == ("Bank", "INBOX")


def test_nothing_moves_before_a_folder_is_chosen(unlearned):
    arrive(unlearned, "Bank")
    assert not sort(unlearned).on
    assert counts(unlearned)["INBOX"] == 1


def test_the_backlog_stays_even_when_read_and_does_not_hold_back_new_mail(unlearned):
    root = unlearned
    backlog = [arrive(root, topic) for topic in ("Bank", "Sailing") for _ in range(40)]
    learn(open_mailbox(root), FOLDERS)
    move(root, backlog[0], "INBOX")
    new = arrive(root, "Bank")
    sort(root)
    assert folder_of(root, new) == "Bank"
    assert counts(root)["INBOX"] == len(backlog)


def test_only_destinations_receive_mail(unlearned):
    learn(open_mailbox(unlearned), ["bank"])
    bank, choir = arrive(unlearned, "Bank"), arrive(unlearned, "Choir")
    report = sort(unlearned)
    assert (folder_of(unlearned, bank), folder_of(unlearned, choir)) == ("Bank", "INBOX")
    assert report.messages[1].reason == "It fits Choir, which is not a destination."


def test_learning_again_keeps_mail_due_but_a_pause_does_not(root):
    mailbox, due = open_mailbox(root), arrive(root, "Bank")
    learn(mailbox, FOLDERS)
    sort(root)
    forget(mailbox, FOLDERS)
    paused = arrive(root, "Bank")
    sort(root)
    learn(mailbox, FOLDERS)
    sort(root)
    assert (folder_of(root, due), folder_of(root, paused)) == ("Bank", "INBOX")


def test_accepted_folders_are_destinations_until_undone(tmp_path):
    root = make_maildir(tmp_path / "Mail")
    for topic in ("Bank", "Choir") * 8:
        deliver(root / "INBOX", about(topic))
    read = [(file, read_message(file.path)) for file in list_mail(root / "INBOX")]
    left_out = arrive(root, "Bank")
    plan = [
        Destination(
            f"INBOX/{topic}", [PlannedMessage(f, m.key) for f, m in read if m.sender == address(topic)]
        )
        for topic in ("Bank", "Choir")
    ]
    run = apply(open_mailbox(root), Plan("INBOX", plan)).run
    new = arrive(root, "Bank")
    later = path_of(root, new)
    while later.stat().st_ctime < (root / "INBOX/Choir/cur").stat().st_ctime + 0.01:
        os.utime(later)
    sort(root)
    assert (folder_of(root, new), folder_of(root, left_out)) == ("INBOX/Bank", "INBOX")
    undo(open_mailbox(root), run)
    assert destinations(open_mailbox(root)) == []
    assert not sort(root).messages


def test_flagged_mail_stays_until_the_flag_is_cleared(root):
    deliver(root / "INBOX", content := about("Bank"), flags="FS")
    assert "flagged" in sort(root).messages[0].reason
    assert not sort(root).messages
    move(root, content, "INBOX", "S")
    sort(root)
    assert folder_of(root, content) == "Bank"


def test_rules_go_first_and_make_no_folder(root):
    configure("""
        rules = [
            {domain = "BANK.example", folder = "inbox"},
            {sender = "Boss <boss@bank.example>", folder = "garden"},
            {list = "<crew.sailing.example>", folder = "Choir"},
            {domain = "choir.example", folder = "Nowhere"},
        ]""")
    mail = [
        arrive(root, "Bank", sender="clerk@branch.bank.example"),
        arrive(root, "Bank", sender="boss@bank.example"),
        arrive(root, "Sailing", list_id="Crew <crew.sailing.example>"),
        arrive(root, "Choir"),
    ]
    sort(root)
    assert [folder_of(root, content) for content in mail] == ["INBOX", "Garden", "Choir", "INBOX"]
    assert not (root / "Nowhere").exists()


def test_rules_alone_switch_filing_on(unlearned):
    configure('rules = [{domain = "sailing.example", folder = "Garden"}]')
    old = arrive(unlearned, "Sailing")
    sort(unlearned)
    new, unruled = arrive(unlearned, "Sailing"), arrive(unlearned, "Bank")
    sort(unlearned)
    assert [folder_of(unlearned, each) for each in (old, new, unruled)] == ["INBOX", "Garden", "INBOX"]


def test_what_a_rule_has_filed_does_not_make_the_watcher_wait_for_a_model(tmp_path):
    root, sorter = make_maildir(tmp_path / "Mail", "Boats"), Sorter(resident=True)
    configure('rules = [{domain = "sailing.example", folder = "Boats"}]')
    learn(open_mailbox(root), ["Boats"])
    for _ in range(2):
        arrive(root, "Sailing")
        sorter.sort(open_mailbox(root))
    assert counts(root) == {"Boats": 2}


def test_a_dry_run_leaves_the_mail_due(root):
    content = arrive(root, "Bank")
    assert [each.folder for each in sort(root, dry_run=True).messages] == ["Bank"]
    assert folder_of(root, content) == "INBOX"
    sort(root)
    assert folder_of(root, content) == "Bank"


def test_files_that_are_not_mail_stop_nothing(root):
    new = root / "INBOX/new"
    (new / "empty").touch()
    (new / "noise").write_bytes(bytes(range(256)))
    (new / "directory").mkdir()
    (new / "link").symlink_to(next((root / "Bank/cur").iterdir()))
    os.mkfifo(new / "pipe")
    deliver(root / "INBOX", about("Bank"), flags="ST")
    deliver(root / "INBOX", about("Bank"), new=True, name=f"{LONG_AGO}.näme\n")
    assert [each.folder for each in sort(root).messages] == ["Bank"]
    assert len(os.listdir(new)) == 5


def test_an_unreadable_file_is_named_once(root):
    (path := root / "INBOX/new/noise").write_bytes(bytes(range(256)))
    sorter = Sorter(resident=True)
    warnings = [sorter.sort(open_mailbox(root)).warnings for _ in range(2)]
    assert warnings == [[f"{path} stays in INBOX: it has no mail headers."], []]


def test_a_file_that_was_still_being_written_is_read_again(root):
    (path := root / "INBOX/new/1.slow").touch()
    time.sleep(0.1)  # So that the directory's own time is settled.
    sort(root)
    path.write_bytes(content := about("Bank"))
    sort(root)
    assert folder_of(root, content) == "Bank"


def test_forgetting_the_oldest_destination_keeps_mail_due(unlearned):
    mailbox = open_mailbox(unlearned)
    learn(mailbox, ["Choir"])
    learn(mailbox, ["Bank"])
    content = arrive(unlearned, "Bank")
    forget(mailbox, ["Choir"])
    sort(unlearned)
    assert folder_of(unlearned, content) == "Bank"


def test_a_resident_sorter_takes_a_flood_in_batches(root, monkeypatch):
    monkeypatch.setattr("mailsort.filing.sorting._BATCH", 2)
    for _ in range(3):
        arrive(root, "Bank")
    for dry_run in (True, False):
        sorter = Sorter(dry_run=dry_run, resident=True)
        turns = [(len(sorter.sort(open_mailbox(root)).messages), sorter.more_due) for _ in range(3)]
        assert turns == [(2, True), (1, False), (0, False)]


def test_a_move_that_failed_is_reported_and_tried_again(root):
    content = arrive(root, "Bank")
    (root / "Bank/new").rmdir()
    (root / "Bank/new").touch()
    assert "cannot be moved to Bank" in sort(root).messages[0].reason
    assert not Sorter(resident=True).sort(open_mailbox(root), retry=False).messages
    (root / "Bank/new").unlink()
    sort(root)
    assert folder_of(root, content) == "Bank"


def test_both_copies_of_a_message_are_filed(root):
    deliver(root / "INBOX", arrive(root, "Bank"), new=True)
    sort(root)
    assert "INBOX" not in counts(root)


@pytest.mark.parametrize("damage", ["delete", "truncate", "scramble", "lose the state"])
def test_the_model_is_only_a_cache(root, damage):
    mailbox = open_mailbox(root)
    (model,) = mailbox.cache_path.parent.glob("model-*")
    assert model.stat().st_mode & 0o777 == 0o600
    if damage == "delete":
        shutil.rmtree(model.parent)
    elif damage == "lose the state":
        shutil.rmtree(mailbox.state_path.parent)
        (root / "Bank").rename(root / "Money")
        learn(mailbox, ["Money"])
    else:
        data = model.read_bytes()
        model.write_bytes(data[:999] if damage == "truncate" else data[:999] + bytes(999) + data[1998:])
    content = arrive(root, "Bank")
    sort(root)
    assert folder_of(root, content) == ("Money" if damage == "lose the state" else "Bank")


def test_each_account_files_into_its_own_folders(tmp_path):
    root = tmp_path / "Mail"
    foldered(root / "home")
    make_maildir(root / "work", "Boats")
    for _ in range(12):
        deliver(root / "work/Boats", about("Sailing"))
    learn(open_mailbox(root), ["home/Bank", "work/Boats"])
    mail = [arrive(root / account, topic) for account in ("home", "work") for topic in ("Bank", "Sailing")]
    sort(root)
    assert [folder_of(root, each) for each in mail] == ["home/Bank", "home/INBOX", "work/INBOX", "work/Boats"]


def test_a_new_group_is_suggested_until_it_is_dealt_with(root):
    mailbox = open_mailbox(root)
    for number in range(10):
        deliver(root / "INBOX", compose(f"word{number}", f"only{number}", f"a@b{number}.example"), new=True)
    sort(root)
    note_groups(mailbox)
    assert suggestions(mailbox) == []
    group = [arrive(root, "Sailing") for _ in range(10)]
    sort(root)
    note_groups(mailbox)
    assert [(each.folder, each.count) for each in suggestions(mailbox)] == [("INBOX", 10)]
    for content in group[:5]:
        move(root, content, "Garden")
    sort(root)
    assert suggestions(mailbox) == []
