"""Dovecot serves the tree that mailsort works in, with a client connected throughout."""

import os
import stat
import subprocess

import pytest

from benchmarks.loopback import OWNER
from mailsort.mailbox.opening import LayoutUnknownError, open_mailbox, remember_layout
from mailsort.moving.apply import apply
from mailsort.moving.plan import FILING
from mailsort.moving.undo import undo
from mailsort.reading.extraction import MAX_OWN_WORDS
from mailsort.reading.parse import read_message
from tests.mail import compose, deliver, make_maildir
from tests.moving.plans import configure, plan_for
from tests.sync.programs import Server, require


def test_a_round_trip_keeps_flags_and_keywords_and_subscribes(server):
    server.imap.create("Pets")
    server.append("junk", "$Junk", folder="Pets")
    server.append("cats at work", r"\Seen Work Later")
    server.maildir.chmod(0o2770)
    original, mailbox = server.contents(), open_mailbox(server.maildir)

    apply(mailbox, plan_for(mailbox, {"INBOX/Cats": "cats"}))
    server.append("dogs later", "Later")
    original["dogs later"] = ("INBOX", {"Later"})
    apply(mailbox, plan_for(mailbox, {"Pets": "dogs"}, kind=FILING))

    def folder(subject):
        return {"cats": "INBOX.Cats", "dogs": "Pets"}.get(subject[:4]) if subject != "cats flagged" else None

    assert server.contents() == {key: (folder(key) or was, flags) for key, (was, flags) in original.items()}
    assert server.folders(subscribed=True) == ["INBOX.Cats"]
    for part in ("", "cur", "new", "tmp"):
        made = (server.maildir / ".INBOX.Cats" / part).stat()
        assert (stat.S_IMODE(made.st_mode), made.st_uid, made.st_gid) == (0o2770, OWNER.pw_uid, OWNER.pw_gid)

    undo(mailbox)
    assert undo(mailbox).left_folders == ["INBOX/Cats"]
    assert server.contents() == original


def test_with_only_an_inbox_the_layout_is_asked_for_and_remembered(server):
    mailbox = open_mailbox(server.maildir)
    with pytest.raises(LayoutUnknownError):
        apply(mailbox, plan_for(mailbox, {"INBOX/Cats": "cats"}))
    remember_layout(mailbox, "maildir++")
    mailbox = open_mailbox(server.maildir)
    apply(mailbox, plan_for(mailbox, {"INBOX/Cats": "cats"}))
    assert server.contents()["cats read"][0] == "INBOX.Cats"


@pytest.mark.parametrize("lines", [1, 60_000])
@pytest.mark.parametrize("compression", ["gz", "bz2", "lz4", "zstd"])
def test_what_dovecot_compressed_is_read_found_by_content_and_still_served(dovecot, compression, lines):
    server = Server(*dovecot)
    server.imap.create("Pets")
    body = "".join(f"line {number} {number**5:x}\n" for number in range(lines))
    path = server.save_compressed(compose("packed", body), compression)
    assert not path.read_bytes().startswith(b"From:")
    message = read_message(str(path))
    assert (message.subject, message.words.split()) == ("packed", body.split()[:MAX_OWN_WORDS])

    mailbox = open_mailbox(server.maildir)
    plan = plan_for(mailbox, {"Pets": 1})
    sizes = path.name[path.name.index(",S=") :].partition(":")[0]
    path.rename(server.maildir / f"cur/1.renamed{sizes}:2,S")
    apply(mailbox, plan)
    assert os.listdir(server.maildir / ".Pets/cur")[0].endswith(f"{sizes}:2,S")
    assert server.contents()["packed"] == ("Pets", {r"\Seen"})


def test_notmuch_keeps_its_tags_and_the_hook_reindexes(tmp_path, home):
    def notmuch(*arguments):
        return subprocess.run(
            [require("notmuch"), *arguments], capture_output=True, text=True, check=True
        ).stdout

    root = make_maildir(tmp_path / "Mail")
    deliver(root / "INBOX", compose("cats"))
    (home / ".notmuch-config").write_text(f"[database]\npath={root}\n")
    notmuch("new")
    notmuch("tag", "+precious", "subject:cats")
    configure('after_move = ["notmuch", "new"]')
    mailbox = open_mailbox(root)
    apply(mailbox, plan_for(mailbox, {"INBOX/Cats": 1}))
    assert notmuch("count", "tag:precious and folder:INBOX/Cats") == "1\n"
    undo(mailbox)
    assert notmuch("count", "tag:precious and folder:INBOX") == "1\n"
