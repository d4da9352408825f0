"""Mail that is left out is named, with the cause."""

import os

import pytest

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import open_mailbox
from mailsort.reports.status import status
from tests.mail import deliver, make_folder, make_maildir


def link_account(root, outside):
    (root / "work").symlink_to(make_maildir(outside))
    return "work/INBOX", "is a link to"


def link_folder(root, outside):
    (root / "Bank").symlink_to(make_folder(outside))
    return "bank", "is a link to"


def link_cur(root, outside):
    (root / "Bank").mkdir()
    (root / "Bank/cur").symlink_to(make_folder(outside) / "cur")
    return "Bank", "cur is a link"


def drop_cur(root, outside):
    deliver(make_folder(root / "Bank"), new=True)
    (root / "Bank/cur").rmdir()
    return "Bank", "no cur/"


SPOILERS = [link_account, link_folder, link_cur, drop_cur]


def problems(root):
    return [problem.text for problem in status(open_mailbox(root), thorough=True).problems]


@pytest.mark.parametrize("spoil", SPOILERS)
def test_status_and_the_search_for_the_folder_name_the_cause(tmp_path, spoil):
    root = make_maildir(tmp_path / "Mail")
    typed, cause = spoil(root, tmp_path / "outside")
    assert [cause in text for text in problems(root)] == [True]
    with pytest.raises(MailsortError, match=cause):
        open_mailbox(root).tree.resolve(typed)


@pytest.mark.parametrize("spoil", SPOILERS)
def test_so_does_the_error_where_there_is_nothing_else(tmp_path, spoil):
    (tmp_path / "Mail").mkdir()
    _, cause = spoil(tmp_path / "Mail", tmp_path / "outside")
    with pytest.raises(MailsortError, match=cause):
        open_mailbox(tmp_path / "Mail")


def test_linked_messages_and_a_name_that_is_no_text_are_named(tmp_path):
    root = make_maildir(tmp_path / "Mail", "Found", "Two\nlines")
    os.symlink(deliver(root / "INBOX"), root / "Found/cur/1.link:2,S")
    (root / "Alias").symlink_to(root / "INBOX")
    misnamed, linked = problems(root)
    assert "on one line" in misnamed
    assert "Found has 1 link" in linked
