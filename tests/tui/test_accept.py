import pytest

from benchmarks.loopback import SyncedAccount, running_dovecot
from mailsort.mailbox.opening import open_mailbox
from mailsort.proposing.editing.drafts import restore_draft
from mailsort.store.reviews import reviewed
from tests.mail import counts, make_folder, snapshot
from tests.moving.plans import configure
from tests.proposing.editing.proposals import LEAVES, fixed_proposal, letter, sizes
from tests.tui.driving import SMALL, reviewing


@pytest.mark.parametrize("keys", [["enter"], ["a", "y", "escape"]])
async def test_nothing_is_changed_or_remembered_without_a_yes(mailbox, root, proposal, keys):
    before = sorted(root.rglob("*"))
    async with reviewing(mailbox, proposal, SMALL) as user:
        await user.press("x", "a")
        await user.sees("Move 27 messages to 3 folders?", "Staying in INBOX: 16")
        await user.press(*keys)
        await user.until(lambda: "Yes" not in user.text)
        await user.sees("Strictness")
    assert sorted(root.rglob("*")) == before
    with mailbox.state() as state:
        assert not any(reviewed(state, "INBOX"))


async def test_undo_is_one_key_away_and_brings_the_edits_back(mailbox, root, proposal):
    before = snapshot(root)
    async with reviewing(mailbox, proposal) as user:
        await user.press("x")
        await user.accept()
        await user.sees("Moved 27 messages to 3 folders.", "mailsort watch")
        assert restore_draft(mailbox, proposal) is None
        await user.press("u")
        await user.sees("Moved 27 messages back to INBOX.")
        await user.press("enter")
        await user.sees("Your draft for INBOX")
    assert snapshot(root) == before
    assert "Pets" not in sizes(restore_draft(mailbox, proposal))


async def test_only_ticked_folders_move_and_the_rest_is_a_draft(mailbox, root, proposal):
    async with reviewing(mailbox, proposal) as user:
        await user.press("j", "A")
        await user.sees("Move 15 messages to 1 folder?", "28 not ticked")
        await user.press("j", "space")
        await user.sees("Move 22 messages to 2 folders?")
        await user.click("Yes (y)")
        await user.sees("kept as a draft")
    assert counts(root) == {"INBOX": 23, "INBOX/Money": 15, "INBOX/Garden": 7}
    assert sizes(restore_draft(mailbox, fixed_proposal(mailbox))) == {"Pets": 16, "bin": 5, "stays": 2}


async def test_a_subfolder_can_be_unticked_below_a_ticked_parent(mailbox, root):
    folders = {"Pets": ("cats",), "Pets/Dogs": ("dogs",), "Money": ("bank", "taxes")}
    async with reviewing(mailbox, fixed_proposal(mailbox, folders), SMALL) as user:
        await user.press("A", "j", "space")
        await user.sees("[-] Pets", "[ ] └ Dogs", "Move 9 messages to 1 folder?")
        await user.press("y")
        await user.sees("Done")
    assert counts(root) == {"INBOX": 36, "INBOX/Pets": 9}


async def test_rejecting_everything_is_remembered(mailbox, root, proposal):
    async with reviewing(mailbox, proposal) as user:
        await user.press("space", "space", "space", "x", "G", "k", "x")
        await user.accept()
    assert counts(root) == {"INBOX": 45}
    with mailbox.state() as state:
        assert len(reviewed(state, "INBOX").rejected) == 38


async def test_an_unknown_layout_is_asked_for(root):
    (root / "INBOX/dovecot-uidlist").write_text("3 V1 N1\n")
    mailbox = open_mailbox(root)
    async with reviewing(mailbox, fixed_proposal(mailbox), SMALL) as user:
        await user.press("a")
        await user.sees("expect a new folder")
        await user.press(*"flatten", "enter")
        await user.sees("Staying in")
        await user.press("y")
        await user.sees("Done")
    assert counts(root)["INBOX.Pets"] == 16


async def test_a_failure_is_explained_and_the_edits_are_kept(mailbox, root, proposal):
    async with reviewing(mailbox, proposal) as user:
        await user.press("j", "x", "a")
        await user.sees("Staying in")
        (root / "INBOX/Pets").symlink_to(make_folder(root.parent / "elsewhere"))
        await user.press("y")
        await user.sees("That did not work", "link")
    assert counts(root) == {"INBOX": 45}
    assert "Money" not in sizes(restore_draft(mailbox, proposal))


@pytest.fixture
def account(home):
    with running_dovecot() as dovecot:
        account = SyncedAccount(dovecot, home)
        for number in range(LEAVES["roses"]):
            account.append(letter("roses", number), flags=r"\Seen")
        account.sync()
        yield account
        account.imap.logout()


def reviewing_roses(account, size=SMALL):
    mailbox = open_mailbox(account.root)
    return reviewing(mailbox, fixed_proposal(mailbox, {"Garden": ("roses",)}), size)


async def test_it_connects_only_after_a_yes_and_then_does_the_whole_job(account):
    async with reviewing_roses(account) as user:
        await user.press("a")
        await user.sees("Move 7 messages")
        await user.press("y")
        await user.sees("Connect to", "127.0.0.1")
        await user.press("enter")
        await user.sees("The plan waits", "mailsort connect")
        await user.press("enter")
        await user.sees("7 moves pending")
        assert account.count("INBOX") == 7
        await user.press("f")
        await user.sees("Connect to")
        await user.press("y")
        await user.sees("Moved 7 messages to INBOX/Garden.")
    assert (account.count("INBOX.Garden"), counts(account.root)) == (7, {"INBOX/Garden": 7})


async def test_a_local_move_waits_for_a_sync_and_says_so(account):
    configure('moves = "local"\n')
    async with reviewing_roses(account, (80, 14)) as user:
        await user.press("a")
        await user.sees("mbsync will upload", "pgdn", "No (n)", "Garden")
        await user.press("pagedown", "pagedown")
        await user.sees("once they have synced", "No (n)")
        await user.press("y")
        await user.sees("Waiting", "INBOX/Garden")
        assert counts(account.root) == {"INBOX": 7}
        account.sync()
        await user.sees("Moved 7 messages to INBOX/Garden.")
