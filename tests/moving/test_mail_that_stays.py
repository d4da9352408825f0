"""Mail that must not be renamed, and plans that must not be dropped."""

import re

import pytest

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import open_mailbox
from mailsort.maildir.move import COPY, DELETED
from mailsort.moving.apply import apply, finish_pending, preview
from tests.mail import compose, counts, deliver, mail_files, make_folder, make_maildir, run
from tests.moving.plans import configure, plan_for, saved_plan


def test_deleted_mail_stays_even_if_it_is_deleted_after_planning(root, mailbox):
    deliver(root / "INBOX", compose("cats gone"), flags="ST")
    late = deliver(root / "INBOX", compose("cats late"))
    plan = plan_for(mailbox, {"Cats": "cats"})
    late.rename(f"{late}T")
    assert [each.reason for each in apply(mailbox, plan).skipped] == [DELETED, DELETED]
    assert counts(root) == {"INBOX": 5, "Cats": 3}


def test_no_message_is_moved_onto_a_copy_of_itself(root, mailbox):
    for path in mail_files(root):
        if b"cats 0" in path.read_bytes() or b"cats 1" in path.read_bytes():
            flags = "S" if b"cats 0" in path.read_bytes() else "ST"
            deliver(make_folder(root / "Cats"), b"X-TUID: a\n" + path.read_bytes(), flags=flags)
    plan = plan_for(mailbox, {"Cats": "cats"})
    assert [each.reason for each in preview(mailbox, plan).staying] == [COPY]
    assert apply(mailbox, plan).total == 2


@pytest.mark.parametrize(
    ("file", "text", "advice"),
    [
        ("Mail/.gmailieer.json", "{}", "lieer syncs.*export notmuch"),
        ("Mail/INBOX/mujmap.toml", "", "mujmap syncs.*export notmuch"),
        (".config/neverest/config.toml", 'left.backend.root-dir = "~/Mail"', "neverest syncs.*mbsync"),
        (".config/interimap/config", "[local]\ntype = tunnel", "interimap syncs.*mbsync"),
        (".config/neverest/config.toml", 'left.backend.root-dir = "~/Mail2"', None),
        (".config/interimap/config", "command = doveadm -o mail_location=maildir:~/Other exec imap", None),
    ],
)
def test_nothing_is_renamed_under_a_syncer_that_would_lose_it(home, file, text, advice):
    root = make_maildir(home / "Mail", "Cats")
    (root / "INBOX/dovecot-uidlist").touch()
    (home / file).parent.mkdir(parents=True, exist_ok=True)
    (home / file).write_text(text)
    deliver(root / "INBOX", compose("cats"))
    mailbox = open_mailbox(root)
    if advice is None:
        assert apply(mailbox, plan_for(mailbox, {"Cats": 1})).total == 1
        return
    with pytest.raises(MailsortError) as raised:
        apply(mailbox, plan_for(mailbox, {"Cats": 1}))
    assert re.search(advice, raised.value.message + raised.value.advice)
    assert counts(root) == {"INBOX": 1}


@pytest.mark.parametrize(
    ("file", "text"),
    [("dovecot-shared", ""), ("dovecot-keywords", "".join(f"{number} k{number}\n" for number in range(26)))],
)
def test_flags_that_only_dovecots_index_may_have_hold_the_plan(root, file, text):
    make_folder(root / "Cats")
    (root / "INBOX/dovecot-uidlist").touch()
    (root / "INBOX" / file).write_text(text)
    mailbox = open_mailbox(root)
    assert "index" in apply(mailbox, plan_for(mailbox, {"Cats": "cats"})).waiting[0].reason
    assert counts(root) == {"INBOX": 6}


@pytest.fixture
def waiting(root):
    """A plan for all the mail, which waits because a syncer has left its traces."""
    make_folder(root / "Other")
    (root / "INBOX/.mbsyncstate").touch()
    mailbox = open_mailbox(root)
    assert apply(mailbox, plan_for(mailbox, {"Cats": "cats", "Dogs": "dogs"})).waiting
    configure("unsynced = true")
    return open_mailbox(root)


def test_a_saved_plan_takes_only_its_own_mail_from_a_pending_one_and_says_so(root, waiting, tmp_path):
    said = run("apply", saved_plan(waiting, {"Other": "cats 1"}, tmp_path / "plan.json"), maildir=root).stderr
    assert "takes over 1 message" in said
    assert "Run 1 is pending too" in said
    assert finish_pending(waiting)[0].skipped == []
    assert counts(root) == {"Cats": 2, "Dogs": 3, "Other": 1}


def test_a_new_proposal_replaces_a_pending_one_and_says_so(root, waiting):
    assert "6 moves left" in apply(waiting, plan_for(waiting, {"Other": "cats 1"})).warnings[0]
    assert finish_pending(waiting) == []
