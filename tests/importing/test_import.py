import json
import mailbox
import os
import random
import tracemalloc
from pathlib import Path

import pytest

from mailsort.errors import MailsortError
from mailsort.importing import delivery, splitting
from mailsort.importing.plan import plan_import, run_import
from tests.mail import LONG_AGO, compose, counts, deliver, mail_files, make_maildir, run, snapshot

ENVELOPE = b"From ada@example.org Tue Mar 12 15:04:00 2024\n"


def mbox_of(*messages):
    return b"".join(ENVELOPE + message + b"\n" for message in messages)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


@pytest.fixture
def root(tmp_path):
    return tmp_path / "Mail"


@pytest.fixture
def load(tmp_path, root):
    def load(content, into=None, **options):
        source = content if isinstance(content, Path) else write(tmp_path / "old.mbox", content)
        return run_import(plan_import(source, root, into), **options)

    return load


def places(root):
    """The folder and flags of each message, by its bytes."""
    return {content: (folder, flags) for content, (folder, _, flags, _) in snapshot(root).items()}


def test_the_command_makes_a_maildir_that_can_be_sorted_and_leaves_the_source_alone(tmp_path):
    mail = [
        compose(body=("seeds soil roses " if number % 2 else "sails keel tide ") * 9) for number in range(30)
    ]
    source = write(tmp_path / "old mail.mbox", mbox_of(*mail))
    before = source.read_bytes(), source.stat().st_mtime_ns, source.stat().st_ctime_ns
    assert run("import", source, check=False).returncode == 2
    assert not (Path.home() / "Maildir").exists()
    assert "Copied 30 messages." in run("import", source, "--yes").stdout
    assert set(snapshot(Path.home() / "Maildir")) == set(mail)
    run("reorganize", "--yes", "--folders", 2)
    assert "INBOX" not in counts(Path.home() / "Maildir")
    again = json.loads(run("import", source, "--yes", "--json").stdout)
    assert (again["folders"], again["already_there"]) == ({}, 30)
    assert (source.read_bytes(), source.stat().st_mtime_ns, source.stat().st_ctime_ns) == before


@pytest.mark.parametrize(
    "form",
    [
        lambda raw: raw,
        lambda raw: raw.replace(b"\n", b"\r\n"),
        lambda raw: raw.replace(b"\n", b"\r"),
        lambda raw: b"\xef\xbb\xbf" + raw,
        lambda raw: b"\n\n" + raw,
        lambda raw: raw.replace(ENVELOPE, b"From \n"),
        lambda raw: raw.replace(b"\n\n" + ENVELOPE, b"\n" + ENVELOPE),
    ],
    ids=["LF", "CRLF", "CR", "BOM", "blank lines first", "bare separator", "no blank lines"],
)
def test_an_mbox_gives_the_same_mail_however_it_was_saved(load, root, form):
    mail = [compose(body=f"Plot {number}\n\nis free.") for number in range(3)]
    load(form(mbox_of(*mail)))
    assert set(snapshot(root)) == set(mail)


def test_text_that_starts_with_from_stays_in_its_message(load, root):
    patch = "From 3f2a9c Mon Sep 17 00:00:00 2001\nFrom: Ada <ada@example.org>\n"
    mail = [
        compose(body=f"Hello\n\nFrom May on\nNote: locked\n\n{patch}"),
        compose(body="Hi\nFrom me\n>From you"),
    ]
    load(mbox_of(mail[0], mail[1].replace(b">From", b">>From").replace(b"\nFrom me", b"\n>From me")))
    assert set(snapshot(root)) == set(mail)


@pytest.mark.parametrize("seed", range(5))
def test_what_the_standard_library_wrote_comes_out_whole(load, root, tmp_path, monkeypatch, seed):
    monkeypatch.setattr(splitting, "PIECE_BYTES", 512)
    lines = ["", "From here", "From: ada", "> quoted", "x" * 70, "--", " From", "Status: R"]
    choose = random.Random(seed)
    mail = [
        compose(body="\n".join(choose.choices(lines, k=choose.randrange(200))) + "\nend") for _ in range(20)
    ]
    box = mailbox.mbox(tmp_path / "written")
    for message in mail:
        box.add(message)
    box.close()
    load(tmp_path / "written")
    assert set(snapshot(root)) == set(mail)


@pytest.mark.parametrize(
    ("headers", "flags"),
    [
        ({}, ""),
        ({"status": "O"}, ""),
        ({"status": "RO", "x_status": "AF"}, "FRS"),
        ({"status": "Draft for comment"}, ""),
        ({"x_mozilla_status": "1005", "x_mozilla_status2": "00000000"}, "FPS"),
        ({"x_mozilla_status": "0000"}, ""),
    ],
)
def test_marks_become_flags(load, root, headers, flags):
    load(mbox_of(message := compose(**headers)))
    assert places(root) == {message: ("INBOX", flags)}


def test_a_file_has_the_date_of_its_message_or_else_of_its_envelope(load, root):
    load(mbox_of(dated := compose(), undated := compose(date=None)))
    times = {raw: place[3] // 10**9 for raw, place in snapshot(root).items()}
    assert times == {dated: LONG_AGO, undated: 1710255840}


@pytest.mark.parametrize(
    ("labels", "folder", "flags"),
    [
        ("Inbox,Unread,Category Updates,Important", "INBOX", ""),
        ("Archived,Opened,Starred", "Archive", "FS"),
        ("Inbox,Work/Clients,Travel,IMAP_NotJunk", "Work/Clients", "S"),
        ('Opened,"Smith, Jones"', "Smith, Jones", "S"),
        ("Sent,Opened", "Sent", "S"),
        ("Work,Trash", "Trash", "S"),
        ("Spam,Unread", "Junk", ""),
        ('Posteingang,Wichtig,Ungelesen,Kategorie: "Neuigkeiten"', "INBOX", ""),
        ("Messages archivés,Ouvert,Catégorie\xa0: E-mails personnels,Été", "Été", "S"),
        ("../../etc/cur", "Unnamed/Unnamed/etc/cur-folder", "S"),
    ],
)
def test_takeout_labels_give_one_folder_and_the_flags(load, root, labels, folder, flags):
    load(mbox_of(message := compose(x_gmail_labels=labels)))
    assert places(root) == {message: (folder, flags)}


def test_a_thunderbird_profile_keeps_its_folders_and_drops_deleted_mail_and_views(load, root, tmp_path):
    profile = tmp_path / "thunderbird/x1.default"
    write(profile.parent / "profiles.ini", b"")
    write(profile / "prefs.js", b"")
    new, taxes, sent, archived, local = (compose(x_mozilla_status="0001") for _ in range(5))
    for name, mail in {
        "ImapMail/imap.example.org/INBOX": [new, compose(x_mozilla_status="0009")],
        "ImapMail/imap.example.org/B&APw-ro.sbd/Taxes v1.0": [taxes],
        "ImapMail/imap.example.org/[Gmail].sbd/All Mail": [new, taxes, sent, archived],
        "ImapMail/imap.example.org/[Gmail].sbd/Important": [archived],
        "ImapMail/imap.example.org/[Gmail].sbd/Sent Mail": [sent],
        "Mail/Local Folders/Inbox": [local],
        "Mail/Local Folders/Trash": [],
        "Mail/Feeds/News": [compose()],
    }.items():
        write(profile / name, mbox_of(*mail))
        write(profile / f"{name}.msf", b"// <!-- <mdb:mork")
    assert load(profile.parent).deleted == 1
    assert {content: folder for content, (folder, _) in places(root).items()} == {
        new: "INBOX",
        local: "INBOX",
        taxes: "Büro/Taxes v1-0",
        sent: "Sent Mail",
        archived: "Archive",
    }
    assert not load(profile).folders


def test_directories_of_eml_files_become_folders_and_what_is_not_mail_is_named(load, root, tmp_path):
    top, inner, exported = compose(), compose(), compose()
    write(tmp_path / "saved/a.eml", b"\xef\xbb\xbf" + top.replace(b"\n", b"\r\n"))
    write(tmp_path / "saved/Work/B.EML", ENVELOPE + inner)
    write(tmp_path / "saved/Club.mbox/mbox", mbox_of(exported))
    write(tmp_path / "saved/notes.txt", b"Subject: no mail")
    empty = write(tmp_path / "saved/empty.eml", b"")
    (tmp_path / "saved/Work/circle").symlink_to(tmp_path / "saved")
    os.mkfifo(tmp_path / "saved/pipe.eml")
    assert load(tmp_path / "saved", into="Old").unreadable == [f"{empty}: it is empty"]
    assert places(root) == {top: ("Old", "S"), inner: ("Old/Work", "S"), exported: ("Old/Club", "")}


def test_each_copy_in_the_source_is_copied_once(load, root):
    start = compose(body="A long opening. " * 400)
    deliver(make_maildir(root, "Kept") / "Kept", kept := compose())
    content = mbox_of(start + b"Yes\n", start + b"No\n", kept)
    assert (load(content).already_there, load(content).already_there) == (1, 3)
    assert set(snapshot(root)) == {start + b"Yes\n", start + b"No\n", kept}


def test_an_interrupted_import_is_finished_by_the_next(load, root):
    mail = [compose() for _ in range(10)]

    def interrupt(stage, done, total):
        if done > 0.5 * total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(mbox_of(*mail), progress=interrupt)
    assert 0 < counts(root)["INBOX"] < 10
    write(root / "INBOX/tmp/1.R0.imported", b"Subject: cut off by a kill")
    load(mbox_of(*mail))
    assert (set(snapshot(root)), os.listdir(root / "INBOX/tmp")) == (set(mail), [])


def test_mail_is_flushed_file_by_file_where_a_file_system_cannot_be(load, root, monkeypatch):
    monkeypatch.setattr(delivery, "_syncfs", None)
    flushed = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.append(os.fstat(descriptor).st_ino))
    load(mbox_of(compose(), compose()))
    assert [path.stat().st_ino in flushed for path in mail_files(root)] == [True, True]


def test_a_large_message_is_never_in_memory_whole(load, root):
    content = mbox_of(message := compose() + (b"x" * 999 + b"\n") * 30_000)
    tracemalloc.start()
    try:
        load(content)
        assert tracemalloc.get_traced_memory()[1] < 15_000_000
    finally:
        tracemalloc.stop()
    assert mail_files(root)[0].read_bytes() == message


def test_a_synced_maildir_is_pointed_out(root, tmp_path):
    deliver(make_maildir(root) / "INBOX", name="1.a,U=1:2,S")
    source = write(tmp_path / "old.mbox", mbox_of(compose()))
    assert "will upload" in run("import", source, maildir=root, check=False).stderr


@pytest.mark.parametrize(("content", "cause"), [(b"PK\3\4", "zip"), (b"!BDN", "Outlook"), (b"", "no mail")])
def test_other_files_are_refused_with_the_cause(load, root, content, cause):
    with pytest.raises(MailsortError, match=cause):
        load(content)
    assert not root.exists()


def test_the_maildir_is_not_made_inside_the_source(load, tmp_path):
    write(tmp_path / "a.eml", compose())
    with pytest.raises(MailsortError, match="cannot be at"):
        load(tmp_path)


@pytest.mark.parametrize("name", ["old.mbox", "saved/a.eml", "profile/ImapMail/host/INBOX"])
def test_such_a_path_as_the_maildir_points_to_import(tmp_path, name):
    write(tmp_path / name, mbox_of(compose()))
    top = tmp_path / name.partition("/")[0]
    assert f"mailsort import {top}" in run("status", "--maildir", top, check=False).stderr
