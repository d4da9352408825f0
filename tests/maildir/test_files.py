import os

from mailsort.maildir import files
from mailsort.maildir.files import list_mail
from tests.mail import deliver, make_folder


def test_only_regular_files_are_mail(tmp_path):
    folder = make_folder(tmp_path / "INBOX")
    real = deliver(folder)
    (folder / "cur/link").symlink_to(real)
    (folder / "cur/.hidden").write_text("x")
    (folder / "cur/directory").mkdir()
    os.mkfifo(folder / "new/pipe")
    assert [file.path for file in list_mail(folder)] == [str(real)]


def test_a_side_that_is_a_link_or_missing_holds_no_mail(tmp_path):
    folder, outside = make_folder(tmp_path / "INBOX"), make_folder(tmp_path / "outside")
    deliver(outside, new=True)
    (folder / "new").rmdir()
    assert list_mail(folder) == []
    (folder / "new").symlink_to(outside / "new")
    assert list_mail(folder) == []


def test_hard_links_are_two_messages(tmp_path):
    folder = make_folder(tmp_path / "INBOX")
    os.link(deliver(folder), folder / "cur/2.twin:2,S")
    assert len(list_mail(folder)) == 2


def test_a_file_that_a_client_moves_during_the_listing_is_listed_once(tmp_path, monkeypatch):
    folder, scan = make_folder(tmp_path / "INBOX"), files.scan_mail
    path = deliver(folder, new=True)

    def scan_beside_a_client(folder):
        for found in scan(folder):
            yield found
            if path.exists():
                path.rename(folder / f"cur/{path.name}:2,S")

    monkeypatch.setattr(files, "scan_mail", scan_beside_a_client)
    assert [(file.side, file.flags) for file in list_mail(folder)] == [("cur", "S")]
