import pytest

from mailsort.errors import MailsortError
from mailsort.maildir.accounts import configured_syncers
from mailsort.maildir.syncers.folder_filter import rejects
from mailsort.maildir.syncers.mbsync_config import read_mbsync_config
from mailsort.maildir.syncers.offlineimap import configured_offlineimap

CLEAN = """Create Both

IMAPStore far
PassCmd "touch ran"

MaildirStore near
Path "~/My Mail/"
Inbox "~/My Mail/INBOX"
SubFolders Verbatim

Channel main
Far :far:
Near :near:
Patterns * "!Old Stuff*"
Patterns "Old Stuff/%"
"""


@pytest.fixture
def read(home):
    def read(text, encoding="utf-8"):
        (home / "rc").write_bytes(text.encode(encoding))
        ((layout, (channel,)),) = read_mbsync_config(home / "rc").items()
        return layout, channel

    return read


def test_stores_channels_and_global_options_are_read(read, home):
    layout, channel = read(CLEAN)
    assert (layout.style, layout.base, layout.inbox) == ("nested", home / "My Mail", home / "My Mail/INBOX")
    assert (channel.creates, channel.uploads, channel.expunges) == (True, True, False)
    assert "touch" not in repr(channel)


def test_the_last_pattern_wins_and_percent_stops_at_a_slash(read):
    boxes = ("INBOX/Kid", "Old Stuff", "Old Stuff/a", "Old Stuff/a/b")
    assert list(map(read(CLEAN)[1].matches, boxes)) == [True, False, True, False]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace("Far :", "MASTER :").replace("Near :", "\tslave :"), "utf-8"),
        (CLEAN.replace("Far :far:", "# it's für \"me\nFar :far: # the server"), "latin-1"),
        (CLEAN.replace('"~/My Mail/"', "My\\ Mail/"), "utf-8"),
    ],
)
def test_other_spellings_mean_the_same(read, text, encoding):
    assert read(text, encoding) == read(CLEAN)


@pytest.mark.parametrize(
    ("words", "uploads"),
    [
        ("All", True),
        ("Push", True),
        ("New Flags", True),
        ("Pull PushNew", True),
        ("Pull", False),
        ("None", False),
        ("Push Flags Delete", False),
        ("PullNew PushFlags", False),
    ],
)
def test_sync_says_whether_new_mail_is_uploaded(read, words, uploads):
    assert read(f"{CLEAN}Sync {words}\n")[1].uploads == uploads


@pytest.mark.parametrize(
    ("words", "deletes"),
    [("All", True), ("Pull PushGone", True), ("Push Delete", True), ("Pull PushNew", False)],
)
def test_sync_says_whether_deletions_are_pushed(read, words, deletes):
    assert read(f"{CLEAN}Sync {words}\n")[1].deletes == deletes


@pytest.mark.parametrize(
    ("test", "rejected"),
    [
        ("f in ['INBOX',\n 'Sent']", True),
        ("f in ['INBOX', 'INBOX.Cats']", False),
        ("f not in ('INBOX/Cats',)", True),
        ("f == 'INBOX'", True),
        ("f != 'INBOX'", False),
        ("'Cat' not in f", True),
        ("not f.startswith(('Old', 'INBOX.'))", True),
        ("f.endswith('Cats') or f == 'INBOX'", False),
        ("f == 'INBOX' and wanted(f)", True),
        ("f == 'INBOX' or wanted(f)", False),
        ("f in ['INBOX', other]", False),
        ("not exit(1)", False),
        ("f in [", False),
    ],
)
def test_a_folderfilter_is_read_as_far_as_that_needs_no_running(test, rejected):
    assert rejects(f"lambda f: {test}", "INBOX/Cats") == rejected


def test_a_broken_offlineimap_file_is_named_but_not_quoted(home):
    (home / ".offlineimaprc").write_text("remotepass = hunter2\n")
    with pytest.raises(MailsortError, match="offlineimaprc") as error:
        configured_offlineimap(())
    assert "hunter2" not in error.value.message + error.value.advice


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".mbsyncrc", CLEAN.replace("INBOX", "IN\0BOX")),
        (".mbsyncrc", CLEAN + "#" * 20_000),
        (".mbsyncrc", CLEAN + f"MaxSize {'9' * 5000}\n"),
        (".mbsyncrc", "# more\n" * 200_000),
        (".offlineimaprc", "[general]\nmetadata = %(metadata)s\n"),
        (
            ".offlineimaprc",
            "[general]\nv9 = x\n" + "".join(f"v{n} = {f'%(v{n + 1})s' * 30}\n" for n in range(9)),
        ),
    ],
    ids=["NUL", "long line", "huge number", "huge file", "loop", "explosion"],
)
def test_an_odd_configuration_is_named(home, name, text):
    (home / name).write_text(text)
    with pytest.raises(MailsortError, match=f"{name} is not a valid"):
        configured_syncers(())


def test_references_that_offlineimap_fills_in_itself_are_no_fault(home):
    (home / ".offlineimaprc").write_text('[mbnames]\nperitem = "+%(accountname)s/%(foldername)s"\n')
    assert configured_syncers(()) == []


def test_a_pattern_of_many_wildcards_is_matched_without_backtracking(read):
    channel = read(CLEAN + f"Patterns !{'*a' * 40}b\n")[1]
    assert (channel.matches("a" * 90), channel.matches("a" * 90 + "b")) == (True, False)


def test_with_the_maildir_on_the_far_side_every_direction_is_reversed(read):
    swapped = CLEAN.replace("Far :far:\nNear :near:", "Far :near:\nNear :far:")
    channel = read(f"{swapped}Sync Pull\nCreate Far\nExpungeSolo Near\n")[1]
    assert (channel.uploads, channel.follows, channel.creates, channel.expunges) == (True, False, False, True)
