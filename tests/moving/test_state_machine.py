"""Deliveries, flags, the user's moves, plans, crashes and undos in any order, against a model."""

import itertools
import os
import tempfile
from pathlib import Path
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from mailsort.mailbox.opening import open_mailbox
from mailsort.maildir import disk, move
from mailsort.maildir.files import list_mail
from mailsort.moving import runner
from mailsort.moving.apply import apply, finish_pending
from mailsort.moving.plan import Destination, Plan, PlannedMessage
from mailsort.moving.undo import undo
from mailsort.reading.identity import content_key
from mailsort.reports.history import runs
from tests.mail import deliver, mail_files, make_maildir, snapshot

choices = st.integers(0, 99)
crashes = st.none() | st.integers(1, 5)


def until_crash(work, renames):
    """Does `work`, or the part of it up to so many renames in a process that then dies on the spot."""
    if renames is None:
        work()
        return
    if child := os.fork():
        assert os.waitpid(child, 0)[1] == 0
        return
    calls = itertools.count(1)

    def rename_and_die(*arguments):
        disk.rename(*arguments)
        if next(calls) == renames:
            os._exit(0)

    move.rename = rename_and_die
    try:
        work()
        os._exit(0)
    finally:
        os._exit(1)


class MovingMail(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.directory = tempfile.TemporaryDirectory()
        self.root = make_maildir(Path(self.directory.name).resolve() / "Mail", "Kept")
        self.mailbox, self.numbers = open_mailbox(self.root), itertools.count()
        self.facts = {}
        """The side, flags and mtime that each message must have."""
        self.kept = set()
        self.planned = {}
        """Where the pending plan puts each message."""

    def teardown(self):
        try:
            while any(run.can_undo or run.pending for run in runs(self.mailbox, limit=None)):
                undo(self.mailbox)
            assert all(folder in ("INBOX", "Kept") for folder in self.folders().values())
        finally:
            self.directory.cleanup()

    def folders(self):
        return {content: facts[0] for content, facts in snapshot(self.root).items()}

    def note(self, path):
        self.facts[path.read_bytes()] = snapshot(self.root)[path.read_bytes()][1:]

    def pick(self, choice):
        paths = sorted(mail_files(self.root), key=Path.read_bytes)
        return paths[choice % len(paths)]

    @initialize()
    def fill(self):
        for number in range(5):
            self.deliver(new=number == 0)

    @rule(new=st.booleans())
    def deliver(self, new):
        self.note(deliver(self.root / "INBOX", b"Subject: %d\n\nText\n" % next(self.numbers), new=new))

    @rule(choice=choices, flags=st.sampled_from(["", "S", "FS", "RS"]), resynced=st.booleans())
    def flag(self, choice, flags, resynced):
        path = self.pick(choice)
        unique = f"1.synced{next(self.numbers)}" if resynced else path.name.partition(":")[0]
        self.note(path.rename(path.parent.parent / f"cur/{unique}:2,{flags}"))

    @rule(choice=choices)
    def move_by_hand(self, choice):
        path = self.pick(choice)
        self.kept.add(path.read_bytes())
        self.note(path.rename(self.root / f"Kept/cur/1.user{next(self.numbers)}:2,S"))

    @rule(split=choices, crash=crashes)
    def apply(self, split, crash):
        files = sorted(list_mail(self.root / "INBOX"), key=lambda file: Path(file.path).read_bytes())
        cut = split % (len(files) + 1)
        groups = {"INBOX/One": files[:cut], "INBOX/Two": files[cut:]}
        plan = Plan(
            "INBOX",
            [
                Destination(name, [PlannedMessage(f, content_key(f.path)) for f in groups[name]])
                for name in groups
            ],
        )
        wanted = {Path(f.path).read_bytes(): name for name in groups for f in groups[name] if not f.flagged}
        self.planned = wanted or self.planned
        before = self.folders()
        until_crash(lambda: apply(self.mailbox, plan), crash)
        if crash is None:
            assert self.folders() == before | wanted

    @rule()
    def finish(self):
        before = self.folders()
        outcomes = finish_pending(self.mailbox)
        assert not any(run.pending for run in runs(self.mailbox, limit=None))
        if [outcome.kind for outcome in outcomes] == ["reorganize"]:
            free = (key for key in self.planned if before[key] == "INBOX" and "F" not in self.facts[key][1])
            assert self.folders() == before | {key: self.planned[key] for key in free}

    @precondition(lambda self: any(run.can_undo for run in runs(self.mailbox, limit=None)))
    @rule(crash=crashes)
    def undo(self, crash):
        before = self.folders()
        until_crash(lambda: undo(self.mailbox), crash)
        assert all(folder in (before[key], "INBOX") for key, folder in self.folders().items())

    @invariant()
    def each_message_exists_once_and_unchanged(self):
        assert {content: facts[1:] for content, facts in snapshot(self.root).items()} == self.facts

    @invariant()
    def the_users_own_move_wins(self):
        assert {key for key, folder in self.folders().items() if folder == "Kept"} == self.kept


class TestMovingMail(MovingMail.TestCase):
    settings = settings(
        max_examples=40, stateful_step_count=15, derandomize=True, database=None, deadline=None
    )

    def setUp(self):
        self.enterContext(mock.patch.object(runner, "BATCH_SIZE", 2))
