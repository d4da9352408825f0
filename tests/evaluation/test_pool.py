"""Which mail of a labelled directory counts, and under which label."""

from collections import Counter

from mailsort.evaluation.pool import pool_directory
from tests.evaluation.sample import write_directory, write_maildir
from tests.mail import compose, deliver, make_folder


def one_in_each(*names):
    return {name: [compose()] for name in names}


def test_every_directory_of_files_is_a_label(tmp_path):
    root = write_directory(tmp_path / "in", one_in_each("new", "archive", "rec/autos", "_unlabelled", ".git"))
    (root / "new/.DS_Store").write_bytes(b"\0")
    (root / "README").write_text("About this collection")
    pool = pool_directory(root)
    assert Counter(pool.homes) == {"new": 1, "archive": 1, "rec/autos": 1, None: 1}
    assert [file.path for file in pool.unreadable] == [str(root / "README")]


def test_maildirs_count_without_their_special_folders_and_own_files(tmp_path):
    names = ("INBOX", "INBOX/Kid", "INBOX/miscellaneous", ".B&APw-ro", ".Trash", "Sent")
    root = write_maildir(tmp_path / "in", one_in_each(*names))
    deliver(make_folder(root / "INBOX/Kid"), new=True)
    (root / "INBOX/Kid/dovecot-uidlist").write_text("3 V1 N1")
    (root / "INBOX/Kid/tmp/draft").write_bytes(compose())
    pool = pool_directory(root)
    assert Counter(pool.homes) == {None: 1, "INBOX/Kid": 2, "Büro": 1}
    assert not pool.unreadable


def test_links_are_followed_but_not_in_circles(tmp_path):
    store = write_directory(tmp_path / "store", one_in_each("a", "b"))
    root = write_directory(tmp_path / "in", {"files": []})
    (root / "files/one").symlink_to(store / "a/0")
    (root / "files/gone").symlink_to(store / "gone")
    (root / "files/up").symlink_to(root)
    (root / "linked").symlink_to(store / "b")
    pool = pool_directory(root)
    assert Counter(pool.homes) == {"files": 1, "linked": 1}
    assert [file.path for file in pool.unreadable] == [str(root / "files/gone")]


def test_labels_are_named_in_any_case(tmp_path):
    root = write_directory(tmp_path / "in", one_in_each("Bank", "Work", "Family", "_unlabelled"))
    assert sorted(pool_directory(root, ["bank", "Work/"]).homes) == ["Bank", "Work"]
