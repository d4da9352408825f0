import json
import random

import pytest

from mailsort.errors import MailsortError
from mailsort.filing.destinations import destinations, forget, learn
from mailsort.filing.switching import switch_filing
from mailsort.mailbox.opening import open_mailbox
from mailsort.mailbox.roles import roles_of
from mailsort.moving.apply import apply, finish_pending
from mailsort.moving.renaming import plan_rename, rename_problem
from mailsort.moving.undo import NothingToUndoError, preview_undos, undo
from mailsort.reports.history import filings, runs
from tests.filing.topics import FOLDERS, arrive, configure, folder_of, foldered, move, path_of, sort
from tests.mail import compose, counts, deliver, make_folder, make_maildir, run, snapshot
from tests.moving.plans import plan_for


@pytest.fixture
def root(tmp_path):
    root = make_maildir(tmp_path / "Mail", "Work", "Work/Clients", "Work/Empty", "Work/example.org", "Home")
    for folder, flags in [("Work", "S"), ("Work", "FS"), ("Work/Clients", "RS"), ("Home", "S")]:
        deliver(root / folder, compose(folder), flags=flags)
    deliver(root / "Work/example.org", new=True)
    return root


@pytest.fixture
def learned(tmp_path):
    root = foldered(tmp_path / "Learned")
    learn(open_mailbox(root), FOLDERS)
    return root


def rename(root, old, new, progress=lambda *_: None):
    mailbox = open_mailbox(root)
    return apply(mailbox, plan_rename(mailbox, old, new), progress)


def folders(root):
    return open_mailbox(root).tree.folders()


def test_a_rename_takes_subfolders_flagged_and_unreadable_mail_and_is_undone(root):
    deliver(root / "Work", b"CRYPTED\x03\x07")
    before, names = snapshot(root), folders(root)
    rename(root, "work", "Büro/2019")
    assert snapshot(root) == {
        content: (folder.replace("Work", "Büro/2019"), *rest) for content, (folder, *rest) in before.items()
    }
    assert "Büro/2019/Empty" in folders(root)
    assert not (root / "Work").exists()
    assert runs(open_mailbox(root))[0].title == "rename Work to Büro/2019"
    undo(open_mailbox(root))
    assert (snapshot(root), folders(root)) == (before, names)
    with pytest.raises(NothingToUndoError):
        undo(open_mailbox(root))


@pytest.mark.parametrize(
    ("old", "new", "after"),
    [
        ("Work/Clients", "Home/", {"Work": 2, "Home": 1, "Home/Clients": 1}),
        ("Work/Clients", "/", {"Work": 2, "Home": 1, "Clients": 1}),
        ("Work/Clients", "Work", {"Work": 3, "Home": 1}),
        ("Home", "Home/Old", {"Work": 2, "Work/Clients": 1, "Home/Old": 1}),
        ("Home", "inbox", {"Work": 2, "Work/Clients": 1, "INBOX": 1}),
        ("Home", "Archive/Home", {"Work": 2, "Work/Clients": 1, "Archive/Home": 1}),
    ],
)
def test_folders_are_moved_and_merged_and_come_apart_again(root, old, new, after):
    before, names = snapshot(root), folders(root)
    rename(root, old, new)
    assert counts(root) == after | {"Work/example.org": 1}
    undo(open_mailbox(root))
    assert (snapshot(root), folders(root)) == (before, names)


def test_an_empty_folder_and_a_bare_parent_can_be_renamed(root):
    deliver(make_folder(root / "Lists/python"))
    names = folders(root)
    rename(root, "Work/Empty", "Later")
    rename(root, "lists", "Groups")
    assert set(folders(root)) - set(names) == {"Later", "Groups", "Groups/python"}
    assert not (root / "Lists").exists()
    run("undo", "--since", 1, "--yes", maildir=root)
    assert set(folders(root)) == {*names, "Lists"}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("INBOX", "Old", "inbox cannot"),
        ("Home", "HOME", "called that already"),
        ("Home", "../Out", "cannot be called"),
        ("Home", "a*b", "cannot be called"),
        ("Home", "", "cannot be called"),
        ("Nowhere", "Home", "no folder"),
    ],
)
def test_a_bad_name_is_refused(root, old, new, cause):
    assert cause in rename_problem(open_mailbox(root), old, new)


@pytest.mark.parametrize("new", ["Trash/Home", "Papierkorb", "Work/Home"])
def test_no_folder_is_renamed_into_one_that_gets_no_mail(root, new):
    configure('never = ["Work"]')
    with pytest.raises(MailsortError, match="does not file mail in"):
        rename(root, "Home", new)


def test_a_folder_with_access_rights_of_its_own_is_not_renamed(root):
    (root / "Work/Clients/dovecot-acl").write_text("owner lrwstipekxa\n")
    with pytest.raises(MailsortError, match="access rights"):
        rename(root, "Work", "Job")


def test_mail_stays_in_its_account(tmp_path):
    root = tmp_path / "Mail"
    for account in ("home", "work"):
        deliver(make_maildir(root / account, "Old") / "Old")
    assert "another account" in rename_problem(open_mailbox(root), "work/Old", "home/Old")
    rename(root, "work/Old", "Older")
    assert counts(root) == {"home/Old": 1, "work/Older": 1}


def test_the_command_asks_only_before_a_merge(root):
    assert json.loads(run("rename", "Home", "House", "--json", maildir=root).stdout)["moved"] == {"House": 1}
    asked = run("rename", "Work", "House", maildir=root, check=False)
    assert (asked.returncode, counts(root)["House"]) == (2, 1)
    assert "Work (2 messages) is merged into House." in asked.stderr
    run("rename", "Work", "House", "--yes", maildir=root)
    assert counts(root) == {"House": 3, "House/Clients": 1, "House/example.org": 1}


def test_an_interrupted_rename_blocks_another_and_is_finished(root):
    def interrupt(stage, done, total):
        if stage == "Moving" and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rename(root, "Work", "Job", interrupt)
    with pytest.raises(MailsortError, match="has yet to move"):
        rename(root, "Work", "Other")
    finish_pending(open_mailbox(root))
    assert counts(root) == {"Job": 2, "Job/Clients": 1, "Job/example.org": 1, "Home": 1}
    assert not (root / "Work").exists()


def test_filing_and_its_corrections_follow_there_and_back(learned):
    def filed_in():
        mail = [arrive(learned, "Bank"), arrive(learned, "Bank", sender="dues@singers.example")]
        sort(learned)
        return [folder_of(learned, content) for content in mail]

    dues = arrive(learned, "Bank", sender="dues@singers.example")
    sort(learned)
    move(learned, dues, "Choir")
    assert filed_in() == ["Bank", "Choir"]
    renames = [rename(learned, "Bank", "Money").run, rename(learned, "Choir", "Music/Choir").run]
    assert {filing.folder for filing in filings(open_mailbox(learned))} == {"Money", "Music/Choir"}
    assert filed_in() == ["Money", "Music/Choir"]
    assert "will not file it again" in run("explain", path_of(learned, dues), maildir=learned).stdout
    assert destinations(open_mailbox(learned)) == ["Garden", "Money", "Music/Choir"]
    for number in renames:
        undo(open_mailbox(learned), number)
    assert destinations(open_mailbox(learned)) == sorted(FOLDERS)
    assert filed_in()[0] == "Bank"


def test_a_merge_makes_one_destination_and_its_undo_two(learned):
    forget(open_mailbox(learned), ["Garden"])
    rename(learned, "Garden", "Bank")
    merge = rename(learned, "Choir", "Bank").run
    content = arrive(learned, "Choir")
    sort(learned)
    assert (folder_of(learned, content), destinations(open_mailbox(learned))) == ("Bank", ["Bank"])
    undo(open_mailbox(learned), merge)
    assert destinations(open_mailbox(learned)) == ["Bank", "Choir"]


def test_rules_never_and_a_switch_follow_a_rename(learned):
    configure('never = ["Garden"]\n[[rules]]\nsender = "a@b.example"\nfolder = "bank"')
    forget(open_mailbox(learned), ["Choir"])
    for old, new in [("Bank", "Money"), ("Choir", "Music"), ("Garden", "Allotment")]:
        rename(learned, old, new)
    roles = roles_of(open_mailbox(learned), "INBOX")
    assert (roles.find("bank"), roles.attracting, roles.special) == (
        "Money",
        ["Money"],
        {"Allotment": "never"},
    )


@pytest.mark.parametrize("new", ["Job", "Home"])
def test_an_earlier_run_is_undone_from_where_a_rename_took_its_mail(root, new):
    for _ in range(3):
        deliver(root / "INBOX")
    first = apply(open_mailbox(root), plan_for(open_mailbox(root), {"Work": 3})).run
    rename(root, "Work", new)
    assert undo(open_mailbox(root), first).moved == {"INBOX": 3}
    assert counts(root)[new] == (2 if new == "Job" else 3)


def test_a_switch_is_a_run_that_can_be_undone(learned):
    number = switch_filing(open_mailbox(learned), "bank", on=False)
    assert destinations(open_mailbox(learned)) == ["Choir", "Garden"]
    assert [(each.id, each.title, each.can_undo) for each in runs(open_mailbox(learned))] == [
        (number, "filing into Bank switched off", True)
    ]
    run("undo", "--yes", maildir=learned)
    assert destinations(open_mailbox(learned)) == sorted(FOLDERS)
    assert not runs(open_mailbox(learned))[0].can_undo
    with pytest.raises(MailsortError, match="deleted mail"):
        switch_filing(open_mailbox(learned), make_folder(learned / "Trash").name, on=True)


@pytest.mark.parametrize("seed", range(12))
def test_any_series_of_sorts_renames_and_merges_is_taken_back(root, seed):
    chance = random.Random(seed)
    for _ in range(6):
        deliver(root / "INBOX")
    before, names = snapshot(root), set(folders(root))
    for _ in range(8):
        mailbox, source = open_mailbox(root), chance.choice(folders(root))
        target = "/".join(chance.choices(["Work", "Home", "Clients", "Grün"], k=chance.randint(1, 2)))
        if source == "INBOX" or chance.random() < 0.3:
            apply(mailbox, plan_for(mailbox, {target: 2}, source))
        elif not rename_problem(mailbox, source, target):
            rename(root, source, target)
        assert snapshot(root).keys() == before.keys()
    for expected in preview_undos(open_mailbox(root), since=1):
        undo(open_mailbox(root), expected.run.id)
    assert (snapshot(root), set(folders(root))) == (before, names)
