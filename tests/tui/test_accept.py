import pytest

from mailsort.mailbox.opening import open_mailbox
from mailsort.proposing.editing.drafts import restore_draft
from mailsort.reports.status import pending_plans
from mailsort.store.reviews import reviewed
from tests.mail import counts, make_folder, snapshot
from tests.proposing.editing.proposals import LEAVES, fixed_proposal, letter, sizes
from tests.sync.conftest import dovecot
from tests.sync.programs import SAFE, Mbsync, Server
from tests.tui.driving import SMALL, reviewing

__all__ = ["dovecot"]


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
        await user.sees("INBOX.Pets", "Staying in")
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
def mbsync(dovecot, tmp_path_factory):
    server = Server(*dovecot)
    for number in range(LEAVES["roses"]):
        server.imap.append("INBOX", r"\Seen", None, letter("roses", number))
    # A short path, because mbsync aborts on a long one.
    syncer = Mbsync(server, tmp_path_factory.mktemp("m") / "Mail")
    syncer.sync()
    yield syncer
    server.imap.logout()


async def test_long_warnings_and_the_buttons_fit_a_small_screen(mbsync):
    mbsync.config.write_text(mbsync.config.read_text().replace(SAFE, "Patterns INBOX"))
    mailbox = open_mailbox(mbsync.root)
    async with reviewing(mailbox, fixed_proposal(mailbox, {"Garden": ("roses",)}), (80, 16)) as user:
        await user.press("a")
        await user.sees("mbsync will upload", "pgdn", "No (n)", "INBOX/Garden")
        await user.press(*["pagedown"] * 4)
        await user.sees("Patterns", "No (n)")


@pytest.mark.parametrize("patient", [True, False])
async def test_in_a_synced_tree_it_waits_and_says_what_for(mbsync, patient):
    mailbox = open_mailbox(mbsync.root)
    async with reviewing(mailbox, fixed_proposal(mailbox, {"Garden": ("roses",)})) as user:
        await user.press("a")
        await user.sees("mbsync will upload", "once they have synced")
        await user.press("y")
        await user.sees("Waiting for a sync", "INBOX/Garden", "mbsync")
        assert counts(mbsync.root) == {"INBOX": 7}
        if not patient:
            await user.press("escape")
            await user.sees("the plan is kept")
            await user.press("enter")
            await user.sees("7 moves pending")
            assert pending_plans(mailbox)
        mbsync.sync()
        await user.press(*"f" * (not patient))
        await user.sees("Moved 7 messages to INBOX/Garden.")
    assert counts(mbsync.root) == {"INBOX/Garden": 7}
