"""Filing by hand what the watcher left."""

import pytest

from mailsort.errors import MailsortError
from mailsort.filing.destinations import destinations
from mailsort.filing.leftovers import choose, leftovers, take_back
from mailsort.filing.suggestions import count_leftovers
from mailsort.mailbox.opening import open_mailbox
from tests.filing.topics import FOLDERS, arrive, configure, folder_of, sort
from tests.mail import make_folder


def reply_to(leftover):
    return {"subject": f"Re: {leftover.message.subject}", "in_reply_to": f"<{leftover.message.message_id}>"}


@pytest.fixture
def left(root):
    """The mailbox, a message that was left, and that as a leftover."""
    content, mailbox = arrive(root, "Sailing"), open_mailbox(root)
    sort(root)
    return mailbox, content, *leftovers(mailbox)


def test_only_mail_without_a_place_is_offered_newest_first(root):
    configure('rules = [{domain = "offers.example", folder = "INBOX"}]')
    for subject in ("keel", "mast"):
        arrive(root, "Sailing", subject=subject)
    arrive(root, "Offers")
    arrive(root, "Bank")
    sort(root)
    found = leftovers(open_mailbox(root))
    assert [each.message.subject for each in found] == ["mast", "keel"]
    assert count_leftovers(open_mailbox(root)) == 2
    assert sorted(folder for folder, _ in found[0].likely) == sorted(FOLDERS)


@pytest.mark.parametrize(("typed", "folder"), [("garden", "Garden"), ("Boats", "Boats")])
def test_a_choice_files_and_teaches(root, left, typed, folder):
    mailbox, content, leftover = left
    choose(mailbox, leftover, typed)
    following = arrive(root, "Sailing", **reply_to(leftover))
    (decided,) = sort(root).messages
    assert (folder_of(root, content), folder_of(root, following)) == (folder, folder)
    assert decided.reason.startswith("You moved")


def test_leaving_it_teaches_too(root, left):
    mailbox, _, leftover = left
    choose(mailbox, leftover, None)
    assert not leftovers(mailbox)
    arrive(root, "Bank", **reply_to(leftover))
    assert "aside" in sort(root).messages[0].reason


@pytest.mark.parametrize("typed", ["Garden", "Boats", None])
def test_taking_a_choice_back_leaves_no_lesson(root, left, typed):
    mailbox, content, leftover = left
    take_back(mailbox, choose(mailbox, leftover, typed))
    assert [each.message.key for each in leftovers(mailbox)] == [leftover.message.key]
    assert (folder_of(root, content), destinations(mailbox)) == ("INBOX", sorted(FOLDERS))
    arrive(root, "Sailing", **reply_to(leftover))
    assert not sort(root).messages[0].reason.startswith("You")


@pytest.mark.parametrize("typed", ["Trash", "../out", " "])
def test_a_folder_that_cannot_take_mail_is_refused(root, left, typed):
    mailbox, content, leftover = left
    make_folder(root / "Trash")
    with pytest.raises(MailsortError):
        choose(mailbox, leftover, typed)
    assert folder_of(root, content) == "INBOX"
