"""Writes `format1.tar.xz`: a Maildir of invented mail, and the state and saved plan that format 1 gave it.

It needs the release that wrote format 1:

    git worktree add ../released 9c83597
    PYTHONPATH=../released python -P tests/store/format1/write.py
"""

import json
import os
import tarfile
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import numpy as np
from mailsort.organize.apply import apply
from mailsort.organize.editing.drafts import save_draft
from mailsort.organize.editing.folders import add_folder
from mailsort.organize.editing.messages import reassign
from mailsort.organize.filing.destinations import forget, learn
from mailsort.organize.mailbox import open_mailbox
from mailsort.organize.plan import save_plan
from mailsort.organize.proposal import Folder
from mailsort.organize.propose import propose
from mailsort.organize.settings import Settings

from tests.filing.topics import WORDS, about, arrive, folder_of, foldered, move, sort
from tests.mail import deliver, make_folder
from tests.moving.plans import plan_for

TWO_YEARS = 2 * 365 * 86400
WORDS["Chess"] = "gambit bishop knight rook pawn castling endgame opening checkmate blitz stalemate queen"


def interrupt(stage, done, total):
    if done:
        raise KeyboardInterrupt


def live(top):
    root = foldered(top / "Mail")
    for folder, topics in {
        "INBOX": ["Sailing"],
        "Old": ["Chess", "Offers"],
        "Pile": ["Garden", "Offers"],
    }.items():
        for topic in topics * 12:
            deliver(make_folder(root / folder), about(topic))
    mailbox = open_mailbox(root)
    apply(mailbox, plan_for(mailbox, {"INBOX/Boats": 12}))  # Run 1.
    learn(mailbox, ["Bank", "Choir", "Garden"])
    forget(mailbox, ["Garden"])

    dues = arrive(root, "Bank", sender="treasurer@singers.example", message_id="<dues@singers.example>")
    arrive(root, "Bank", message_id="<statement@bank.example>")
    sort(root)  # Run 2.
    if folder_of(root, dues) != "Bank":
        move(root, dues, "Bank")
        sort(root)
    move(root, dues, "Choir")
    sort(root)

    proposal = propose(mailbox, "Old", Settings())
    proposal = add_folder(proposal, Folder("My own name"), [])
    chess = np.flatnonzero(["chess" in message.sender for message in proposal.survey.messages])
    save_draft(mailbox, reassign(proposal, chess, len(proposal.folders) - 1))

    with suppress(KeyboardInterrupt):  # Run 3.
        plan = plan_for(mailbox, {"Pile/Plants": "garden.example", "Pile/Deals": "offers.example"}, "Pile")
        apply(mailbox, plan, interrupt)

    save_plan(plan_for(mailbox, {"Garden/Beds": 5}, "Garden"), mailbox.tree, top / "plan.json")
    saved = json.loads((top / "plan.json").read_text())
    del saved["maildir"]
    (top / "plan.json").write_text(json.dumps(saved))
    mailbox.state_path.rename(top / "state.sqlite")


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


# With the clock put back, no recorded time lies in the future on any machine.
with tempfile.TemporaryDirectory() as name, patch("time.time", lambda: time.time_ns() / 1e9 - TWO_YEARS):
    with patch.dict(os.environ, {"HOME": name}, clear=True), patch("os.getpid", lambda: 1):
        live(Path(name))
    with tarfile.open(Path(__file__).with_name("format1.tar.xz"), "w:xz") as archive:
        for part in ("Mail", "state.sqlite", "plan.json"):
            archive.add(Path(name, part), part, filter=anonymous)
