import json
import shutil

import pytest

from mailsort.errors import MailsortError
from mailsort.filing.destinations import forget, learn
from mailsort.mailbox.opening import open_mailbox
from mailsort.mailbox.roles import bin_of, roles_of
from mailsort.moving.apply import apply
from mailsort.store.marks import set_special_use
from tests.filing.topics import FOLDERS, about, arrive, configure, folder_of, foldered, sort
from tests.mail import counts, deliver, mail_files, make_folder, run
from tests.moving.plans import plan_for


@pytest.fixture
def root(tmp_path):
    root = foldered(tmp_path / "Mail")
    for _ in range(12):
        deliver(root / "INBOX", about("Sailing"))
    return root


def roles(root):
    return roles_of(open_mailbox(root), "INBOX")


def copy_into(root, view, files):
    for number, path in enumerate(files):
        shutil.copy(path, make_folder(root / view) / f"cur/{number}.copy:2,S")


def carry_out(root, target, source="INBOX"):
    return apply(open_mailbox(root), plan_for(open_mailbox(root), {target: 1}, source))


@pytest.mark.parametrize(
    "name", ["銀行\u3000明細", "My\u00a0Bank", "👨\u200d👩\u200d👧 Family", "בנק\u200f", "Todos"]
)
def test_a_folder_in_any_script_is_filed_in(root, name):
    (root / "Bank").rename(root / name)
    learn(open_mailbox(root), [name, "Choir"])
    content = arrive(root, "Bank")
    sort(root)
    assert folder_of(root, content) == name


def test_a_servers_mark_closes_a_folder_of_any_name_with_its_subfolders(root):
    make_folder(root / "Bank/Old")
    with open_mailbox(root).state() as state:
        set_special_use(state, {"Bank": "trash", "Choir": "all", "Garden": "junk"})
        set_special_use(state, {"Garden": ""})
    assert roles(root).special == {"Bank": "trash", "Bank/Old": "trash", "Choir": "view"}


def test_never_closes_folders_and_bare_parents_and_status_names_a_slip(root):
    make_folder(root / "Old/Bank")
    make_folder(root / "Lists/python")
    configure('never = ["bank", "Lists/", "Chior"]')
    assert roles(root).ordinary == ["Choir", "Garden", "Old/Bank"]
    (problem,) = json.loads(run("status", "--json", maildir=root).stdout)["problems"]
    assert "Chior" in problem["text"]


def test_never_stops_filing_into_a_destination(root):
    learn(open_mailbox(root), FOLDERS)
    configure('never = ["Bank"]')
    content = arrive(root, "Bank")
    sort(root)
    assert folder_of(root, content) == "INBOX"


def test_a_forgotten_folder_attracts_no_mail_until_it_is_learned_again(root):
    forget(open_mailbox(root), ["Bank"])
    assert (roles(root).attracting, roles(root).ordinary) == (["Choir", "Garden"], sorted(FOLDERS))
    learn(open_mailbox(root), ["Bank"])
    assert roles(root).attracting == sorted(FOLDERS)


@pytest.mark.parametrize(
    ("sources", "step"), [(["INBOX", "Bank"], 1), (["INBOX", *FOLDERS], 3), (["Bank"], 2)]
)
def test_a_view_is_known_by_its_copies_and_their_homes_stay_ordinary(root, sources, step):
    assert not roles(root).special
    copy_into(root, "Focus", [path for name in sources for path in mail_files(root / name)][::step])
    assert roles(root).special == {"Focus": "view"}


def test_a_folder_with_some_copies_is_a_view_only_if_it_is_called_important(root):
    for name in ("Keep", "Wichtig"):
        copy_into(root, name, mail_files(root / "INBOX")[:4])
        for _ in range(6):
            deliver(root / name, about("Offers"))
    assert roles(root).special == {"Wichtig": "view"}


def test_labels_are_no_views_for_being_in_all_mail_and_a_view_can_stop_being_one(root):
    copy_into(root, "All Mail", mail_files(root))
    copy_into(root, "Boats", mail_files(root / "INBOX"))
    assert list(roles(root).special) == ["All Mail", "Boats"]
    for path in mail_files(root / "INBOX"):
        path.unlink()
    assert list(roles(root).special) == ["All Mail"]


@pytest.mark.parametrize(
    "target",
    ["Borttagna objekt", "Trash/Keep", "Archive/Taxes", "Sent-2019", "Snoozed", "Bank/Loans", "Focus"],
)
def test_no_plan_puts_mail_in_a_special_folder(root, target):
    configure('never = ["Bank"]')
    copy_into(root, "Focus", mail_files(root / "Choir")[:5])
    before = counts(root)
    with pytest.raises(MailsortError, match="does not file mail in"):
        carry_out(root, target)
    assert counts(root) == before


def test_an_archive_may_be_sorted_and_named_by_a_rule(root):
    deliver(make_folder(root / "Archive/2019"))
    make_folder(root / "Archive")
    make_folder(root / "Trash")
    assert carry_out(root, "Archive/Taxes", "Archive/2019").total == 1
    configure('[[rules]]\nsender = "office@offers.example"\nfolder = "archive"')
    sort(root)
    content = arrive(root, "Offers")
    sort(root)
    assert (folder_of(root, content), roles(root).find("Trash")) == ("Archive", None)


def test_a_bin_is_its_own_bin_and_no_destination(root):
    for name in ("Miscellaneous", "Bank/miscellaneous", "Art-miscellaneous"):
        make_folder(root / name)
    tree = open_mailbox(root).tree
    assert roles(root).bins == ["Bank/miscellaneous", "Miscellaneous"]
    assert [bin_of(tree, "Bank"), bin_of(tree, "Miscellaneous")] == roles(root).bins
