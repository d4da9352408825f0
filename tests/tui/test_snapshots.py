"""The main screens as plain text. After a change that was meant, run with UPDATE_SNAPSHOTS=1."""

import os
import re
import time
from pathlib import Path

import pytest

from mailsort.mailbox.opening import open_mailbox
from mailsort.naming.descriptions import Description
from mailsort.naming.terms import Term
from tests.proposing.editing.proposals import fixed_proposal, write_mail
from tests.tui.driving import LARGE, SMALL, reviewing

TREE = {"Home/Pets": ("cats", "dogs"), "Home/Garden": ("roses",), "Money": ("bank", "taxes")}
ABOUT = Description(
    names=["Pets", "Kittens", "Cats Desk"],
    terms=[Term("cats", 0.4), Term("kitten", 0.3), Term("dogs", 0.25), Term("leash", 0.1)],
    senders=[("Cats Desk", 9), ("Dogs Desk", 7)],
    subjects=[],
)


class FixedDescriber:
    """Keeps the snapshots from changing whenever naming is tuned."""

    def __init__(self, corpus):
        pass

    def describe(self, *arguments, **options):
        return ABOUT

    def parent_names(self, *arguments, **options):
        return ["Home", "Pets & Garden"]


@pytest.fixture
def utc(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize("size", [SMALL, LARGE], ids=["80x24", "160x48"])
async def test_the_main_screens(home, utc, size):
    mailbox = open_mailbox(write_mail(home / "Mail", "Sent"))
    async with reviewing(mailbox, fixed_proposal(mailbox, TREE, FixedDescriber), size) as user:

        async def looks_like(name):
            path = Path(__file__).with_name("snapshots") / f"{name}-{size[0]}x{size[1]}.txt"
            if os.environ.get("UPDATE_SNAPSHOTS"):
                await user.pilot.pause(1.5)
                path.write_text(timeless(), encoding="utf-8")
            await user.until(lambda: timeless() == path.read_text(encoding="utf-8"))

        def timeless():
            return re.sub(r"(20[2-9]\d-\d\d-\d\d )?\d\d:\d\d", lambda time: "#" * len(time[0]), user.text)

        await looks_like("review")
        await user.press("G", "k", "l")
        await looks_like("message")
        await user.press("h", "g", "a")
        await looks_like("accept")
        await user.press("y")
        await user.sees("Done")
        await user.press("enter")
        await looks_like("home")
