import json
import shutil
import time

import pytest

from mailsort.mailbox.opening import open_mailbox
from mailsort.moving.apply import apply
from mailsort.reports.history import runs
from tests.filing.topics import about, arrive, folder_of, sort
from tests.mail import counts, deliver, mail_files, make_maildir, run, snapshot
from tests.moving.plans import plan_for


def reorganize(root, folders, source="INBOX"):
    mailbox = open_mailbox(root)
    return apply(mailbox, plan_for(mailbox, folders, source)).run


def file_one_by_one(root, *topics):
    mail = []
    for topic in topics:
        mail.append(arrive(root, topic))
        sort(root)
    assert [folder_of(root, content) for content in mail] == list(topics)
    return mail


@pytest.mark.parametrize("downloaded_again", [False, True])
def test_undo_follows_a_folder_that_was_renamed_elsewhere(tmp_path, downloaded_again):
    root = make_maildir(tmp_path / "Mail")
    for _ in range(4):
        deliver(root / "INBOX", about("Bank"))
    before = snapshot(root)
    reorganize(root, {"INBOX/Bank": 4})
    (root / "INBOX/Bank").rename(root / "Money")
    for number, path in enumerate(mail_files(root) if downloaded_again else ()):
        path.rename(path.with_name(f"{number}.other:2,S"))
    run("undo", "--yes", maildir=root)
    assert snapshot(root) == before
    assert not (root / "Money").exists()


def test_undo_leaves_a_folder_that_was_moved_to_the_trash(root):
    file_one_by_one(root, "Bank")
    (root / "Trash").mkdir()
    (root / "Bank").rename(root / "Trash/Bank")
    run("undo", "--yes", maildir=root)
    assert counts(root)["Trash/Bank"] == 13


def test_undo_of_a_folder_covers_all_runs_and_all_its_names(root):
    sorted_in = about("Bank")
    deliver(root / "INBOX", sorted_in)
    reorganize(root, {"Bank": 1})
    first, garden, second = file_one_by_one(root, "Bank", "Garden", "Bank")
    (root / "Bank").rename(root / "Money")
    done = run("undo", "--folder", "money", "--yes", "--json", maildir=root)
    assert json.loads(done.stdout)["moved"] == {"INBOX": 3}
    places = [folder_of(root, content) for content in (sorted_in, first, second, garden)]
    assert (places, counts(root)["Money"]) == (["INBOX", "INBOX", "INBOX", "Garden"], 12)
    assert [each.title for each in runs(open_mailbox(root))[:2]] == [
        "undo of run 1",
        "undo of run 4 and earlier filings",
    ]
    assert [each.taken_back for each in runs(open_mailbox(root))[2:]] == [1, 0, 1, 1]


def test_undo_of_a_folder_takes_its_subfolders_along(root):
    for _ in range(3):
        deliver(root / "INBOX", about("Sailing"))
    reorganize(root, {"Boats/Old": 1, "Boats/Hired": 1, "Boatswain": 1})
    run("undo", "--folder", "Boats", "--yes", maildir=root)
    assert (counts(root)["INBOX"], counts(root)["Boatswain"]) == (2, 1)
    assert not (root / "Boats").exists()


@pytest.mark.parametrize("since", ["1h", "2"])
def test_undo_since_takes_back_everything_after_a_point_in_order(root, monkeypatch, since):
    deliver(root / "INBOX", about("Sailing"))
    with monkeypatch.context() as earlier:
        earlier.setattr(time, "time", lambda: time.time_ns() / 1e9 - 7200)
        reorganize(root, {"Boats": 1})
    before = snapshot(root)
    reorganize(root, {"Boats/Old": 1}, "Boats")
    reorganize(root, {"Older": 1}, "Boats/Old")
    mail = file_one_by_one(root, "Bank", "Choir")
    run("undo", "--since", since, "--yes", maildir=root)
    assert snapshot(root).items() > before.items()
    assert [folder_of(root, content) for content in mail] == ["INBOX", "INBOX"]
    assert "nothing to undo" in run("undo", "--since", since, "--yes", maildir=root, check=False).stderr


def test_an_exported_message_keeps_its_ending_and_gets_its_name_back(tmp_path):
    root = make_maildir(tmp_path / "Mail")
    path = deliver(root / "INBOX", name="Letter from Ida.eml")
    reorganize(root, {"Letters": 1})
    assert [file.suffix for file in mail_files(root / "Letters")] == [".eml"]
    run("undo", "--yes", maildir=root)
    assert mail_files(root) == [path]


@pytest.mark.parametrize("way", ["move", "move and link", "copy"])
def test_the_state_follows_the_maildir_to_another_path(root, way):
    (content,) = file_one_by_one(root, "Bank")
    new = root.with_name("Elsewhere")
    shutil.copytree(root, new) if way == "copy" else root.rename(new)
    if way == "move and link":
        root.symlink_to(new)
    run("undo", "--yes", maildir=root if way == "move and link" else new)
    assert folder_of(new, content) == "INBOX"
    file_one_by_one(new, "Choir")
    if way == "copy":
        assert [each.can_undo for each in runs(open_mailbox(root))] == [True]


def test_what_was_only_learned_follows_a_move_but_not_the_same_mail_elsewhere(root):
    twin = shutil.copytree(root, root.with_name("Twin"))
    assert not sort(twin).on
    file_one_by_one(root.rename(root.with_name("Elsewhere")), "Bank")


def test_another_maildir_does_not_take_the_state_of_one_that_has_gone(root):
    shutil.rmtree(root)
    other = make_maildir(root.with_name("Other"), "Bank")
    deliver(other / "Bank", about("Bank"))
    assert not sort(other).on
