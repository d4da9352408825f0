import os
import subprocess
import threading

import pytest

from mailsort.mailbox.opening import open_mailbox
from mailsort.maildir.dovecot import KeywordError, Keywords, dot_lock, subscribe
from mailsort.maildir.layouts import Layout
from mailsort.moving.apply import apply
from tests.mail import deliver, make_folder
from tests.moving.plans import plan_for


@pytest.fixture
def folders(tmp_path):
    source, target = make_folder(tmp_path / "Mail"), make_folder(tmp_path / "Mail/.Top")
    (source / "dovecot-keywords").write_text("0 Work\n1 Later\n")
    return source, target


def test_keywords_take_the_targets_letters_and_are_never_renumbered(folders):
    listed = folders[1] / "dovecot-keywords"
    listed.write_text("0 $Junk\n2 later\n")
    before = listed.stat().st_mtime
    assert Keywords(*folders).translate("Sab") == "Sbc"
    assert listed.read_text() == "0 $Junk\n1 Work\n2 later\n"
    assert int(listed.stat().st_mtime) > int(before)


def test_a_keyword_with_no_free_letter_is_refused(folders):
    (folders[1] / "dovecot-keywords").write_text("".join(f"{n} k{n}\n" for n in range(26)))
    with pytest.raises(KeywordError, match="no letter left"):
        Keywords(*folders).translate("a")


def test_a_message_with_an_unnamed_keyword_stays(folders):
    path = deliver(folders[0], flags="Sz")
    mailbox = open_mailbox(folders[0])
    assert "does not name" in apply(mailbox, plan_for(mailbox, {"Top": 1})).skipped[0].reason
    assert path.exists()


def test_a_new_folder_inherits_its_parents_access_list(folders):
    deliver(folders[0])
    (folders[1] / "dovecot-acl").write_text("user=bo lr\n")
    mailbox = open_mailbox(folders[0])
    apply(mailbox, plan_for(mailbox, {"Top/Kid": 1}))
    assert (folders[0] / ".Top.Kid/dovecot-acl").read_text() == "user=bo lr\n"
    assert (folders[0] / ".Top.Kid/maildirfolder").exists()


@pytest.mark.parametrize(
    ("style", "before", "after"),
    [
        ("maildir++", "Sent", "Sent\nINBOX.Kid\n"),
        ("maildir++", "V\t2\n\nSent\n", "V\t2\n\nSent\nINBOX\tKid\n"),
        ("nested", "Sent\n", "Sent\nINBOX/Kid\n"),
    ],
)
def test_subscribing_keeps_the_files_version(tmp_path, style, before, after):
    (tmp_path / "subscriptions").write_text(before)
    layout = Layout(style, tmp_path, tmp_path)
    for _ in range(2):
        subscribe(layout, layout.path(("INBOX", "Kid")))
    assert (tmp_path / "subscriptions").read_text() == after


def test_a_lock_is_waited_for_until_its_process_has_ended(tmp_path):
    path, taken = tmp_path / "lock", threading.Event()

    def take():
        with dot_lock(path):
            taken.set()

    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as holder:
        path.write_text(f"{holder.pid}:{os.uname().nodename}")
        waiter = threading.Thread(target=take)
        waiter.start()
        assert not taken.wait(0.2)
    waiter.join()
    assert taken.is_set()
    assert not path.exists()
