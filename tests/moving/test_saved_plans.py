import json
import os
import stat

import pytest

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import open_mailbox
from mailsort.moving.apply import apply
from mailsort.moving.plan import Destination, Plan, load_plan, save_plan
from tests.mail import compose, counts, deliver, make_folder, make_maildir
from tests.moving.plans import plan_for, saved_plan


@pytest.fixture
def path(mailbox, tmp_path):
    return saved_plan(mailbox, {"INBOX/Cats": "cats", "INBOX/Dogs": "dogs"}, tmp_path / "plan.json")


def edit(path, change):
    plan = json.loads(path.read_text())
    change(plan["folders"])
    path.write_text(json.dumps(plan))


def test_an_edited_plan_is_carried_out_as_edited(root, mailbox, path):
    def change(folders):
        folders[0]["name"] = "inbox/Small pets"
        folders[0]["messages"].append(folders[1]["messages"].pop())
        folders[1]["messages"].pop()

    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    edit(path, change)
    apply(mailbox, load_plan(path, mailbox.tree))
    assert counts(root) == {"INBOX": 1, "INBOX/Small pets": 4, "INBOX/Dogs": 1}


def test_a_plan_can_draw_on_several_folders(root, mailbox, path):
    deliver(make_folder(root / "INBOX/miscellaneous"), compose("cats too"))
    plans = [plan_for(mailbox, {"x": "cats"}, source) for source in ("INBOX", "INBOX/miscellaneous")]
    messages = [message for plan in plans for message in plan.destinations[0].messages]
    save_plan(Plan("INBOX", [Destination("Cats", messages)]), mailbox.tree, path)
    assert apply(mailbox, load_plan(path, mailbox.tree)).moved == {"Cats": 4}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_editors_encoding_and_line_ends_make_no_difference(mailbox, path, encoding):
    clean = load_plan(path, mailbox.tree)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert load_plan(path, mailbox.tree) == clean


@pytest.mark.parametrize(
    "name",
    [
        "../out",
        "/tmp/out",
        "INBOX/../../out",
        "INBOX/cur",
        "INBOX/a.b",
        "",
        "a\0",
        "Link",
        "Link/Kid",
        "a/" * 99,
    ],
)
def test_a_folder_name_cannot_leave_the_maildir(root, mailbox, path, tmp_path, name):
    (root / "Link").symlink_to(make_folder(tmp_path / "outside"))
    edit(path, lambda folders: folders[1].update(name=name))
    with pytest.raises(MailsortError):
        apply(mailbox, load_plan(path, mailbox.tree))
    assert counts(root) == {"INBOX": 6}
    assert sorted(os.listdir(tmp_path / "outside")) == ["cur", "new", "tmp"]


@pytest.mark.parametrize(
    "file",
    [
        "cur/../../../secret",
        "/etc/passwd",
        "tmp/x",
        "cur/..",
        "cur/",
        "cur/link",
        "new/pipe",
        "cur/\ud800",
        "cur/" + "x" * 256,
    ],
)
def test_a_file_name_must_be_a_message_of_the_folder(root, mailbox, path, file):
    (root / "INBOX/cur/link").symlink_to(path)
    os.mkfifo(root / "INBOX/new/pipe")
    edit(path, lambda folders: folders[0]["messages"][0].update(file=file))
    with pytest.raises(MailsortError, match="is not a message file"):
        load_plan(path, mailbox.tree)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (b"]}", b"}", "line 10"),
        (b'"name"', b'"nmae"', "nmae"),
        (b'"format": 1', b'"format": 2', "format 2"),
        (b"Cats", b"K\xe4tzchen", "not UTF-8"),
        (b"{", b"[" * 100_000, "not a valid plan"),
    ],
    ids=["syntax", "key", "format", "charset", "nesting"],
)
def test_a_broken_plan_is_refused_with_the_cause(mailbox, path, old, new, complaint):
    path.write_bytes(path.read_bytes().replace(old, new, 1))
    with pytest.raises(MailsortError, match=complaint):
        load_plan(path, mailbox.tree)


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("}\n    ]", "},\n    ]", "Remove the comma at the end of line 9."),
        ("},\n", "}\n", "Add a comma at the end of line 7."),
        ('"INBOX/Cats"', "“INBOX/Cats”", "Line 6 has a curly quote."),
        ('"name": ', '"name":\xa0', "Line 6 has a no-break space."),
        ('{"subject"', '// {"subject"', "Line 7 has a comment"),
    ],
)
def test_a_slip_in_editing_is_named(mailbox, path, old, new, advice):
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(MailsortError) as error:
        load_plan(path, mailbox.tree)
    assert error.value.advice.startswith(advice)


@pytest.mark.parametrize(("old", "new"), [(": 1,", ': "1",'), (": 1,", ": 1.0,"), ('"INBOX"', '" inbox "')])
def test_other_spellings_mean_the_same(mailbox, path, old, new):
    plan = load_plan(path, mailbox.tree)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    assert load_plan(path, mailbox.tree) == plan


def test_an_empty_plan_is_called_empty(mailbox, path):
    path.write_text("\n")
    with pytest.raises(MailsortError) as error:
        load_plan(path, mailbox.tree)
    assert error.value.advice.startswith("It is empty.")


def test_a_message_listed_twice_is_refused(mailbox, path):
    edit(path, lambda folders: folders[0]["messages"].append(folders[1]["messages"][0]))
    with pytest.raises(MailsortError, match="listed twice"):
        load_plan(path, mailbox.tree)


def test_a_plan_for_another_maildir_is_refused(path, tmp_path):
    with pytest.raises(MailsortError, match="is a plan for"):
        load_plan(path, open_mailbox(make_maildir(tmp_path / "Other")).tree)
