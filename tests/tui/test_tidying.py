"""The keys that act on the user's own folders, their rules and the rest of their inbox."""

import pytest

from mailsort.filing.destinations import destinations
from mailsort.filing.sorting import Sorter
from mailsort.filing.switching import switch_filing
from mailsort.mailbox.opening import open_mailbox
from mailsort.tui.app import MailsortApp
from tests.mail import counts, deliver, make_maildir, snapshot
from tests.proposing.editing.proposals import letter
from tests.tui.driving import SMALL, using

OWN = {"Cats": "cats", "Dogs": "dogs", "Money/Bank": "bank", "Sent": "roses"}


@pytest.fixture
def root(tmp_path):
    root = make_maildir(tmp_path / "Mail", *OWN)
    for folder, topic in OWN.items():
        for number in range(12):
            deliver(root / folder, letter(topic, number))
    return root


def filled(root):
    return {name: count for name, count in counts(root).items() if count}


def go_to(name):
    return ["/", *name, "enter"]


@pytest.mark.parametrize(
    ("keys", "changes"),
    [
        ([*go_to("money"), "r", *"Finance", "enter"], {"Money/Bank": 0, "Finance/Bank": 12}),
        ([*go_to("cats"), "p", *"Pets", "enter"], {"Cats": 0, "Pets/Cats": 12}),
        ([*go_to("cats"), "m", *"dog", "enter"], {"Cats": 0, "Dogs": 24}),
    ],
    ids=["rename a parent", "put under", "merge"],
)
async def test_a_folder_is_moved_after_a_yes_and_comes_back(mailbox, root, keys, changes):
    before = snapshot(root)
    async with using(MailsortApp(mailbox), SMALL) as user:
        await user.sees("└ Bank")
        await user.press(*keys)
        await user.sees("(12 messages)", "Yes (y)")
        assert snapshot(root) == before
        await user.press("y")
        await user.sees("Done")
        assert filled(root) == {name: n for name, n in (dict.fromkeys(OWN, 12) | changes).items() if n}
        await user.press("u")
        await user.sees("Moved 12 messages back")
    assert snapshot(root) == before


async def test_filing_is_switched_on_and_that_is_undone(mailbox):
    async with using(MailsortApp(mailbox), SMALL) as user:
        await user.sees("Cats")
        await user.press(*go_to("cats"), "o")
        await user.sees("Cats ◆")
        await user.press("u")
        await user.sees("Undo this run?")
        await user.press("y")
        await user.sees("Done")
    assert destinations(mailbox) == []


async def test_it_asks_before_sorting_sent_and_sorts_ticked_folders_together(mailbox):
    async with using(MailsortApp(mailbox), SMALL) as user:
        await user.sees("Sent")
        await user.press("G", "enter")
        await user.sees("Sent holds mail that you sent")
        await user.press("n", *go_to("cats"), "space", "space", "enter")
        await user.sees("Strictness")
        assert len(user.proposal.labels) == 24


async def test_a_junk_drawer_is_dissolved_into_the_other_folders(root):
    make_maildir(root, "Stuff")
    for number in range(20, 26):
        for topic in ("cats", "bank"):
            deliver(root / "Stuff", letter(topic, number))
    async with using(MailsortApp(open_mailbox(root)), SMALL) as user:
        await user.sees("Stuff")
        await user.press(*go_to("stuff"), "d")
        await user.sees("Strictness")
        await user.press("]", "escape")
        await user.sees("Stuff draft")
        await user.press("enter")
        await user.sees("Resumed your draft")
        assert user.proposal.survey.settings.dissolve
        await user.press("a")
        await user.sees("Move 12 messages")
        await user.press("y")
        await user.sees("Done")
    assert filled(root) == {"Cats": 18, "Dogs": 12, "Money/Bank": 18, "Sent": 12}


async def test_the_rest_of_the_inbox_takes_a_key_each(mailbox, root):
    for folder in ("Cats", "Dogs"):
        switch_filing(mailbox, folder, True)
    Sorter().sort(mailbox)
    for number in range(3):
        deliver(root / "INBOX", letter("taxes", number), new=True)
    Sorter().sort(mailbox)
    async with using(MailsortApp(mailbox), SMALL) as user:
        await user.sees("3 messages left in the inbox")
        await user.press("i")
        await user.sees("3 messages to go")
        await user.press("m", *"Tax", "enter", "m", *"dogs", "enter", "u", "x", "m", *"cats", "enter")
        await user.sees("That was all of it.")
        await user.press("escape")
        await user.sees("Activity")
    assert filled(root) == dict.fromkeys(OWN, 12) | {"Tax": 1, "INBOX": 1, "Cats": 13}


async def test_a_rule_is_made_from_a_message_and_removed(mailbox, root):
    deliver(root / "INBOX", letter("dogs", 40))
    async with using(MailsortApp(mailbox), SMALL) as user:
        await user.press("R")
        await user.sees("There is no rule yet")
        await user.press("n")
        await user.sees("Dogs Desk: dogs 40")
        await user.press("enter", *"dogs", "enter")
        await user.sees("sender desk@dogs.example", "13 messages, 12 there")
        await user.press("enter")
        await user.sees("1 rule", "12 in Dogs, 1 in INBOX")
        assert [rule.folder for rule in open_mailbox(root).config.rules] == ["Dogs"]
        await user.press("x", "y")
        await user.sees("Removed the rule")
    assert open_mailbox(root).config.rules == ()
