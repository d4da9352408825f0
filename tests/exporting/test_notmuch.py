"""The tags, applied by real notmuch."""

import json
import shutil
import subprocess

import pytest

from mailsort.filing.destinations import learn
from mailsort.mailbox.opening import open_mailbox
from tests.filing.topics import FOLDERS, about, address, arrive, configure, foldered, sort
from tests.mail import compose, deliver, make_maildir, run, snapshot

pytestmark = pytest.mark.skipif(not shutil.which("notmuch"), reason="needs notmuch")


@pytest.fixture
def tagged(home, monkeypatch):
    """Exports, has notmuch apply that, and gives the subjects and senders under each tag."""

    def notmuch(*words, lines=None):
        done = subprocess.run(["notmuch", *words], input=lines, capture_output=True, text=True, check=True)
        assert not (lines and done.stderr)
        return done.stdout

    def tagged(root, *arguments):
        settings = f"[database]\npath={root}\n[new]\ntags=\n[maildir]\nsynchronize_flags=false\n"
        (home / "notmuchrc").write_text(settings)
        monkeypatch.setenv("NOTMUCH_CONFIG", str(home / "notmuchrc"))
        notmuch("new")
        before = snapshot(root)
        notmuch("tag", "--batch", lines=run("export", "notmuch", *arguments, maildir=root).stdout)
        assert snapshot(root) == before
        found = {}
        for ((message, _),) in json.loads(notmuch("show", "--format=json", "--body=false", "*")):
            for tag in message["tags"]:
                found.setdefault(tag, []).append((message["headers"]["Subject"], message["headers"]["From"]))
        return found

    return tagged


def test_without_destinations_it_tags_the_proposal(tmp_path, tagged):
    root = make_maildir(tmp_path / "Mail")
    for topic in FOLDERS * 20:
        deliver(root / "INBOX", about(topic))
    tags = tagged(root, "--prefix", "ms/")
    assert all(tag.startswith("ms/") and "INBOX" not in tag for tag in tags)
    assert sorted([sender for _, sender in mail] for mail in tags.values()) == [
        [address(topic)] * 20 for topic in sorted(FOLDERS)
    ]


def test_with_destinations_it_tags_what_was_filed_and_what_would_be(tmp_path, tagged):
    root = foldered(tmp_path / "Mail")
    learn(open_mailbox(root), FOLDERS)
    arrive(root, "Bank")
    sort(root)
    arrive(root, "Choir")
    arrive(root, "Sailing")
    assert {tag: len(mail) for tag, mail in tagged(root).items()} == {"Bank": 1, "Choir": 1}
    assert [each.folder for each in sort(root).messages] == ["Choir", None]


IDS = [
    b'<a"b@x>',
    b'<x" or not id:"y@x>',
    b"<a%20b*@x>",
    b"<a\n +evil -- *@x>",
    b"</.*/>",
    "<bücher@x>".encode(),
    b"<" + b"long" * 60 + b"@x>",
    b"no brackets@x",
    None,
]
ODD_NAME = 'Bü "ro" -inbox 100%'


@pytest.mark.parametrize(
    ("folder", "tag"), [(ODD_NAME, ODD_NAME), ("killed", "mailsort/killed"), ("-x", "mailsort/-x")]
)
def test_hostile_names_and_ids_tag_their_own_message_only(tmp_path, tagged, folder, tag):
    root = make_maildir(tmp_path / "Mail", folder)
    configure(f"rules = [{{subject = 'wanted', folder = '{folder}'}}]")
    sort(root)
    deliver(root / "INBOX", compose("other"), new=True)
    for number, message_id in enumerate(IDS):
        header = b"Message-ID: %s\n" % message_id if message_id else b""
        deliver(root / "INBOX", header + compose(f"wanted {number}", message_id=None), new=True)
    tags = tagged(root, "--filing")
    assert {name: sorted(subject for subject, _ in mail) for name, mail in tags.items()} == {
        tag: [f"wanted {number}" for number in range(len(IDS))]
    }
