"""New folders of several levels, in every layout."""

import pytest

from mailsort.config import LAYOUTS
from mailsort.mailbox.opening import open_mailbox
from mailsort.moving.apply import apply
from mailsort.moving.undo import undo
from tests.mail import deliver, make_folder, snapshot
from tests.moving.plans import configure, plan_for

PLACES = {
    "nested": ["INBOX/Lists/Bücher & Co", "Trips/2031/Rome"],
    "dotted": ["INBOX.Lists.Bücher & Co", "Trips.2031.Rome"],
    "flat": ["Lists-Bücher & Co", "Trips-2031-Rome"],
    "legacy": ["INBOX/.Lists/.Bücher & Co", "Trips/.2031/.Rome"],
    "maildir++": [".INBOX.Lists.Bücher & Co", ".Trips.2031.Rome"],
    "maildir++-flat": [".Lists.Bücher & Co", ".Trips.2031.Rome"],
    "maildir++-mbsync": ["..Lists.Bücher & Co", ".Trips.2031.Rome"],
    "kmail": [".inbox.directory/.Lists.directory/Bücher & Co", ".Trips.directory/.2031.directory/Rome"],
}


def mailbox_in(tmp_path, layout):
    configure(f'layout = "{layout}"')
    inbox = "." if layout.startswith("maildir++") else "inbox" if layout == "kmail" else "INBOX"
    for _ in range(2):
        deliver(make_folder(tmp_path / "Mail" / inbox))
    return open_mailbox(tmp_path / "Mail")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_nested_folders_are_made_with_their_parents_and_cleared_away(tmp_path, layout):
    mailbox = mailbox_in(tmp_path, layout)
    tree, before = mailbox.tree, set(mailbox.root.rglob("*/"))
    names = [tree.child(tree.child("INBOX", "Lists"), "Bücher & Co"), tree.destination("Trips/2031/Rome")]
    apply(mailbox, plan_for(mailbox, dict.fromkeys(names, 1)))
    assert {place[0] for place in snapshot(mailbox.root).values()} == set(PLACES[layout])
    assert {name.rpartition("/")[0] or name for name in names} | set(names) < set(tree.folders())
    undo(mailbox)
    assert set(mailbox.root.rglob("*/")) == before


@pytest.mark.parametrize("layout", ["nested", "maildir++"])
def test_a_parent_stays_while_a_child_does(tmp_path, layout):
    mailbox = mailbox_in(tmp_path, layout)
    apply(mailbox, plan_for(mailbox, {"Lists/a": 1, "Lists/b": 1}))
    outcome = undo(mailbox, folder="Lists/a")
    assert (outcome.removed_folders, outcome.left_folders) == (["Lists/a"], [])
    assert undo(mailbox).removed_folders == ["Lists", "Lists/b"]


def test_a_new_folder_is_not_given_the_name_of_a_servers_own(tmp_path):
    tree = mailbox_in(tmp_path, "nested").tree
    assert [tree.child("INBOX", "Calendar"), tree.top_level("INBOX", "Calendar")] == [
        "INBOX/Calendar",
        "Calendar-folder",
    ]


def test_the_top_level_is_that_of_the_folders_own_account(tmp_path):
    for account in ("home", "work"):
        make_folder(tmp_path / "Mail" / account / "INBOX")
    tree = open_mailbox(tmp_path / "Mail").tree
    assert tree.top_level("work/INBOX", "Lists") == "work/Lists"
    assert tree.missing_parents("work/Lists/python") == ["work/Lists"]
