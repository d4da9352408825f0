import threading

from mailsort import locations
from mailsort.filing.sorting import Sorter
from mailsort.filing.watcher_lock import as_only_watcher
from mailsort.mailbox.opening import open_mailbox
from mailsort.moving.apply import apply
from mailsort.progress import silently
from mailsort.store.locking import locked
from mailsort.tui.app import MailsortApp
from mailsort.tui.welcome import DEMO, WelcomeApp
from mailsort.tui.widgets.text import guides, shortened
from tests.mail import counts, deliver, make_folder, snapshot
from tests.moving.plans import configure
from tests.proposing.editing.proposals import label_of, letter, places_of
from tests.tui.driving import SMALL, reviewing, using


def numbers_of(user, folder):
    """The total and the unread count in the folder's row of the tree."""
    rows = (line[: line.find("││", 30)].split() for line in user.text.splitlines()[2:-2])
    row = next((row for row in rows if any(word.strip("│▌") == folder for word in row)), [])
    return [int(word) for word in row if word.isdigit()]


def test_the_guides_of_a_tree():
    assert guides([0, 1, 2, 2, 1, 2, 0]) == ["", "├ ", "│ ├ ", "│ └ ", "└ ", "  └ ", ""]


def test_long_names_that_begin_alike_stay_apart():
    assert [shortened(f"University of {place}", 15) for place in ("Texas", "Tokyo")] == [
        "Universit…Texas",
        "Universit…Tokyo",
    ]


async def test_counts_follow_what_other_programs_do(mailbox, root):
    async with using(MailsortApp(mailbox)) as user:
        await user.until(lambda: numbers_of(user, "INBOX") == [45, 2])
        new = deliver(root / "INBOX", new=True)
        await user.until(lambda: numbers_of(user, "INBOX") == [46, 3])
        new.rename(make_folder(root / "Later") / "cur" / f"{new.name}:2,S")
        await user.until(lambda: (numbers_of(user, "INBOX"), numbers_of(user, "Later")) == ([45, 2], [1]))
        await user.sees("New mail is not being filed")
        with as_only_watcher(mailbox, dry_run=True):
            await user.sees("as a dry run")


async def test_a_run_is_undone_after_a_yes(mailbox, root, proposal):
    before = snapshot(root)
    apply(mailbox, proposal.plan(mailbox.tree))
    async with using(MailsortApp(mailbox), SMALL) as user:
        await user.sees("43 moved")
        await user.press("u")
        await user.sees("16  back from INBOX/Pets")
        await user.press("enter")
        await user.until(lambda: "Yes" not in user.text)
        assert counts(root)["INBOX"] == 2
        await user.press("u")
        await user.sees("Undo this run?")
        await user.press("y")
        await user.sees("Moved 43 messages back")
    assert snapshot(root) == before


async def test_a_filing_shows_its_reason_and_goes_back_alone(root):
    make_folder(root / "Vet")
    configure('[[rules]]\nfolder = "Vet"\ndomain = "dogs.example"\n')
    mailbox = open_mailbox(root)
    Sorter().sort(mailbox)
    for number in (30, 31):
        deliver(root / "INBOX", letter("dogs", number), new=True)
    reason = Sorter().sort(mailbox).messages[0].reason
    async with using(MailsortApp(mailbox)) as user:
        await user.click("dogs 31")
        await user.sees(reason[:40])
        await user.press("u")
        await user.sees("Put this message back?")
        await user.press("y")
        await user.sees("Moved 1 message back")
    assert [b"dogs 30" in content for content, place in snapshot(root).items() if place[0] == "Vet"] == [True]


async def test_a_draft_is_offered_and_resumed(mailbox, proposal):
    async with reviewing(mailbox, proposal) as user:
        await user.press("r", *"Animals", "enter", "j", "x", "escape")
        await user.sees("Your draft for INBOX")
        left = user.proposal.rows(label_of(user.proposal, "Animals")).tolist()
    async with using(MailsortApp(mailbox)) as user:
        await user.sees("Your draft for INBOX")
        await user.press("enter")
        await user.sees("Resumed your draft")
        assert user.proposal.rows(label_of(user.proposal, "Animals")).tolist() == left
        await user.press("u")
        assert "Animals" not in places_of(user.proposal).values()


async def test_an_empty_folder_has_nothing_to_propose(mailbox, root):
    make_folder(root / "Later")
    async with using(MailsortApp(mailbox)) as user:
        await user.click("Later", times=2)
        await user.sees("Later is empty")


async def test_proposing_can_be_cancelled(mailbox, monkeypatch):
    def endless(mailbox, folder, settings, progress):
        while not threading.Event().wait(0.01):
            progress("Reading mail", 3, 45)

    monkeypatch.setattr("mailsort.proposing.propose.propose", endless)
    async with using(MailsortApp(mailbox, "INBOX")) as user:
        await user.sees("Reading mail", "3 of 45")
        await user.press("escape")
        await user.until(lambda: "Reading mail" not in user.text and "Stopping" not in user.text)
        await user.sees("Propose folders")


async def test_stopping_before_any_move_claims_no_plan(mailbox, root, proposal):
    async with reviewing(mailbox, proposal) as user:
        await user.press("a")
        await user.sees("Staying in")
        with locked(mailbox.tree.root, silently):
            await user.press("y")
            await user.sees("Waiting for another mailsort")
            await user.press("escape")
            await user.sees("No mail was moved")
    assert counts(root) == {"INBOX": 45}


async def test_without_a_maildir_it_asks_for_one_and_remembers_it(root):
    app = WelcomeApp("There is no Maildir at ~/Maildir.")
    async with using(app, (160, 24)) as user:
        await user.press(*"/nowhere", "enter")
        await user.sees("There is no Maildir at /nowhere.")
        assert not locations.config_file().exists()
        app.screen.query_one("Input").value = f"'{root}' "
        await user.press("enter")
        await user.until(lambda: app.return_value)
    assert app.return_value.root == open_mailbox().root == root


async def test_without_a_maildir_it_imports_an_mbox(home):
    (home / "old.mbox").write_bytes(b"From a@b.example Mon Jan  1 00:00:00 2001\n" + letter("cats", 1))
    app = WelcomeApp("")
    async with using(app, SMALL) as user:
        await user.press(*"~/old.mbox", "enter", "y")
        await user.sees("Copied 1 message")
        await user.press("enter")
        await user.until(lambda: app.return_value)
    assert sum(counts(app.return_value.root).values()) == 1


async def test_without_a_maildir_an_address_leads_to_mbsync():
    app = WelcomeApp("")
    async with using(app, SMALL) as user:
        await user.press(*"ann@example.org", "enter")
        await user.until(lambda: app.return_value)
    assert "Host imap.example.org" in app.return_value


async def test_without_a_maildir_it_offers_the_demo():
    app = WelcomeApp("")
    async with using(app, SMALL) as user:
        await user.press("tab", "enter")
        await user.until(lambda: app.return_value)
    assert app.return_value == DEMO
