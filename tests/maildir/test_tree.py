import pytest

from mailsort import locations
from mailsort.config import LAYOUTS
from mailsort.errors import MailsortError
from mailsort.mailbox.opening import LayoutUnknownError, NoMaildirError, open_mailbox, remember_maildir
from tests.mail import deliver, make_folder, make_maildir
from tests.moving.plans import configure


def tree_with(root, *directories):
    for directory in directories:
        make_folder(root / directory)
    return open_mailbox(root).tree


def place_of_child(tree, parent="INBOX"):
    return str(tree.path(tree.child(parent, "Kid")).relative_to(tree.root))


@pytest.mark.parametrize(
    ("directories", "names", "child"),
    [
        (["INBOX"], ["INBOX"], "INBOX/Kid"),
        (["."], ["INBOX"], ".INBOX.Kid"),
        (["Inbox", "Lists/python"], ["INBOX", "Lists/python"], "Inbox/Kid"),
        (["INBOX", "example.org"], ["INBOX", "example.org"], "INBOX/Kid"),
        ([".", ".Sent", ".Top.Sub"], ["INBOX", "Sent", "Top/Sub"], ".INBOX.Kid"),
        ([".", "..Old"], ["INBOX", "INBOX/Old"], "..Kid"),
        ([".", "Top", "INBOX/Old"], ["INBOX", "INBOX/Old", "Top"], "INBOX/Kid"),
        (["INBOX", "INBOX/.Old"], ["INBOX", "INBOX/Old"], "INBOX/.Kid"),
        (["INBOX", "Top", "Top.Sub"], ["INBOX", "Top", "Top/Sub"], "INBOX.Kid"),
        (["inbox", ".inbox.directory/Old"], ["INBOX", "INBOX/Old"], ".inbox.directory/Kid"),
        ([".", ".B&APw-ro"], ["INBOX", "Büro"], ".INBOX.Kid"),
    ],
)
def test_existing_folders_show_the_layout(tmp_path, directories, names, child):
    tree = tree_with(tmp_path / "Mail", *directories)
    assert tree.folders() == names
    assert {tree.path(name) for name in names} == {tmp_path / "Mail" / path for path in directories}
    assert place_of_child(tree) == child


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_setting_gives_the_directory_that_it_promises(tmp_path, layout):
    configure(f'layout = "{layout}"')
    inbox = "." if layout.startswith("maildir++") else "inbox" if layout == "kmail" else "INBOX"
    tree = tree_with(tmp_path / "Mail", inbox)
    assert place_of_child(tree) == LAYOUTS[layout].split()[0].rstrip(",")
    make_folder(tree.root / place_of_child(tree))
    assert tree.folders() == ["INBOX", tree.child("INBOX", "Kid")]


def test_a_bad_layout_is_reported_by_key(tmp_path):
    configure('layout = "nestled"')
    with pytest.raises(MailsortError, match="`layout`: 'nestled' is not one of nested"):
        tree_with(tmp_path, "INBOX")


@pytest.mark.parametrize("name", ["1.a,U=1:2,S", "1.a,U=1,FMD5=7e33:2,S"])
def test_a_synced_inbox_alone_can_be_read_but_does_not_show_the_layout(tmp_path, name):
    deliver(make_folder(tmp_path / "Mail/INBOX"), name=name)
    tree = tree_with(tmp_path / "Mail")
    assert tree.resolve("inbox") == "INBOX"
    with pytest.raises(LayoutUnknownError) as error:
        tree.require_layout("INBOX/Kid")
    assert all(f'layout = "{layout}"' in error.value.advice for layout in LAYOUTS)
    assert place_of_child(tree_with(tmp_path / "Mail", "Sent")) == "Kid"


def test_what_a_user_types_is_resolved_or_answered_with_near_names(tmp_path):
    tree = tree_with(tmp_path / "Mail", ".", ".Lists.Python", ".a.Same", ".b.Same")
    for typed in ("lists/python", "Lists/Python/", "Lists.Python", ".Lists.Python", "PYTHON"):
        assert tree.resolve(typed) == "Lists/Python"
    with pytest.raises(MailsortError, match="no folder") as error:
        tree.resolve("lists/pyton")
    assert "Lists/Python" in error.value.advice
    with pytest.raises(MailsortError, match="Several folders"):
        tree.resolve("same")


def test_links_are_not_folders(tmp_path):
    root = make_maildir(tmp_path / "Mail")
    (root / "Out").symlink_to(make_folder(tmp_path / "outside"))
    (root / "Loop").symlink_to(root)
    tree = tree_with(root)
    assert tree.folders() == ["INBOX"]
    assert not tree.exists("Out")


def test_accounts_under_one_root_each_have_their_own_layout_and_syncer(home):
    (home / ".mbsyncrc").write_text(
        "MaildirStore w\nPath ~/Mail/work/\nInbox ~/Mail/work/Inbox\nSubFolders Legacy\n\n"
        "Channel w\nFar :x:\nNear :w:\n"
    )
    (home / ".offlineimaprc").write_text(
        "[Account a]\nlocalrepository = l\n[Repository l]\nlocalfolders = ~/Mail/home\n"
    )
    tree = tree_with(home / "Mail", "work/Inbox", "home/INBOX", "old/INBOX", "notes")
    assert tree.inboxes() == ["home/INBOX", "old/INBOX", "work/INBOX"]
    assert [place_of_child(tree, inbox) for inbox in tree.inboxes()] == [
        "home/INBOX.Kid",
        "old/INBOX/Kid",
        "work/Inbox/.Kid",
    ]
    assert [getattr(tree.syncer(name), "name", None) for name in tree.folders()] == [
        "offlineimap",
        None,
        None,
        "mbsync",
    ]
    assert open_mailbox(home / "Mail/work/Inbox").root == home / "Mail/work"
    with pytest.raises(MailsortError, match="is one folder of the Maildir"):
        open_mailbox(make_folder(home / "Mail/work/Lists"))


def test_an_inbox_outside_mbsyncs_path_belongs_to_the_tree(home):
    (home / ".mbsyncrc").write_text(
        "MaildirStore s\nPath ~/Mail/\nSubFolders Verbatim\n\n"
        "Channel c\nFar :x:\nNear :s:\nPatterns *\nCreate Both"
    )
    make_folder(home / "Maildir")
    make_folder(home / "Mail/Sent")
    tree = open_mailbox().tree
    assert tree.paths() == {"INBOX": home / "Maildir", "Sent": home / "Mail/Sent"}
    obstacle = tree.syncer("INBOX").misconfiguration(home / "Maildir", tree.path("INBOX/Kid"))
    assert obstacle.lines == ('Patterns "INBOX/*"',)


def test_thunderbird_is_refused_with_the_reason(tmp_path):
    (make_maildir(tmp_path / "Mail") / "INBOX.msf").touch()
    with pytest.raises(MailsortError, match="Thunderbird, which keeps flags"):
        open_mailbox(tmp_path / "Mail")


def test_the_maildir_comes_from_option_variable_config_and_home_in_that_order(home, monkeypatch):
    with pytest.raises(NoMaildirError):
        open_mailbox()
    for name in ("Mail", "Maildir"):
        make_maildir(home / name)
        assert open_mailbox().root == home / name
    configure("[[rules]]\nfolder = 'a'\nsender = 'b'\n")
    remember_maildir(make_maildir(home / 'my "mail"'))
    assert open_mailbox().root == home / 'my "mail"'
    assert "[[rules]]" in locations.config_file().read_text()
    monkeypatch.setenv("MAILDIR", str(make_maildir(home / "variable")))
    assert open_mailbox().root == home / "variable"
    assert open_mailbox(home / "Mail").root == home / "Mail"
    with pytest.raises(NoMaildirError):
        open_mailbox(home / "missing")
