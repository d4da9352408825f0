"""Deliveries, changes on either side, syncs, plans, crashes and undos in any order, on a real server."""

import imaplib
import itertools
import os
import shutil

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from mailsort.moving.apply import apply, finish_pending
from mailsort.moving.plan import FILING, REORGANIZE
from mailsort.moving.undo import undo
from mailsort.reports.history import runs
from tests.mail import mail_files
from tests.moving.plans import plan_for
from tests.sync.programs import Mbsync, Server, connected, file_of, set_flags

choices = st.integers(0, 99)
crashes = st.none() | st.tuples(st.integers(1, 4), st.booleans())
EXAMPLES = int(os.environ.get("MAILSORT_TEST_EXAMPLES", 5))


def until_crash(work, crash):
    """Does `work`, or dies just before or after the so-manyth command that changes mail on the server."""
    if crash is None:
        work()
        return
    if child := os.fork():
        assert os.waitpid(child, 0)[1] == 0
        return
    send, calls = imaplib.IMAP4.uid, itertools.count(1)

    def send_or_die(imap, command, *arguments):
        fatal = command.upper() in ("MOVE", "COPY", "STORE", "EXPUNGE") and next(calls) == crash[0]
        answer = None if fatal and crash[1] else send(imap, command, *arguments)
        return os._exit(0) if fatal else answer

    imaplib.IMAP4.uid = send_or_die
    try:
        work()
        os._exit(0)
    finally:
        os._exit(1)


class MovingOnTheServer(RuleBasedStateMachine):
    def __init__(self, dovecot, root):
        super().__init__()
        self.server, self.root, self.numbers = Server(*dovecot), root, itertools.count()
        self.flags, self.kept = {}, set()
        """What each subject must be like in the end, and those that the user has put in Kept."""
        self.cut_short = False
        """A copy may be waiting for its original to go, and the user would see both."""

    @initialize()
    def fill(self):
        for folder in ("Kept", "One"):
            self.server.imap.create(folder)
        for _ in range(5):
            self.deliver()
        self.syncer = Mbsync(self.server, self.root)
        self.mailbox = connected(self.syncer)

    def teardown(self):
        try:
            while any(run.can_undo or run.pending for run in runs(self.mailbox, limit=None)):
                assert not undo(self.mailbox).waiting
            self.check()
            assert all(folder in ("INBOX", "Kept") for folder, _ in self.server.contents().values())
        finally:
            self.server.imap.logout()
            shutil.rmtree(self.root)
            shutil.rmtree(self.mailbox.state_path.parent)

    def pick(self, choice):
        if self.cut_short:
            self.check()
        return sorted(self.flags)[choice % len(self.flags)]

    @rule()
    def deliver(self):
        subject = f"mail {next(self.numbers):03}"
        self.server.append(subject, "Work")
        self.flags[subject] = {"Work"}

    @rule(choice=choices, flag=st.sampled_from([r"\Flagged", r"\Answered", "Later"]))
    def flag_on_the_phone(self, choice, flag):
        self.server.change(subject := self.pick(choice), "STORE", "+FLAGS", f"({flag})")
        self.flags[subject].add(flag)

    @rule(choice=choices)
    def read_here(self, choice):
        subject = self.pick(choice)
        downloaded = any(subject.encode() in path.read_bytes() for path in mail_files(self.root))
        # mbsync itself would lose a change to a file whose message another device has moved.
        if downloaded and subject not in self.kept:
            flags = file_of(self.root, subject).name.partition(":2,")[2]
            set_flags(self.root, subject, "".join(sorted({*flags, "S"})))
            self.flags[subject].add(r"\Seen")

    @rule(choice=choices)
    def move_on_the_phone(self, choice):
        if (subject := self.pick(choice)) not in self.kept:
            self.syncer.sync()
            self.server.change(subject, "COPY", "Kept")
            self.server.imap.uid("STORE", uid := self.uid(subject), "+FLAGS", r"(\Deleted)")
            self.server.imap.uid("EXPUNGE", uid)
            self.kept.add(subject)

    def uid(self, subject):
        return self.server.imap.uid("SEARCH", "SUBJECT", f'"{subject}"')[1][0]

    @rule()
    def sync(self):
        self.syncer.sync()

    @rule(count=st.integers(0, 4), filing=st.booleans(), crash=crashes)
    def apply(self, count, filing, crash):
        folders = {"One": count} if filing else {"One": count, "INBOX/Two": 2}
        if self.cut_short:
            self.check()
        plan = plan_for(self.mailbox, folders, kind=FILING if filing else REORGANIZE)
        until_crash(lambda: apply(self.mailbox, plan), crash)
        self.cut_short = crash is not None

    @rule(crash=crashes)
    def undo(self, crash):
        if any(run.can_undo for run in runs(self.mailbox, limit=None)):
            until_crash(lambda: undo(self.mailbox), crash)
            self.cut_short |= crash is not None

    @rule()
    def check(self):
        assert not any(outcome.waiting for outcome in finish_pending(self.mailbox))
        self.syncer.sync()
        self.cut_short, found = False, self.server.contents()
        assert {subject: flags for subject, (_, flags) in found.items()} == self.flags
        assert {subject for subject, (folder, _) in found.items() if folder == "Kept"} == self.kept
        assert len(mail_files(self.root)) == len(self.flags)


def test_no_order_of_events_loses_or_doubles_anything(any_server, root, before_sync, monkeypatch):
    monkeypatch.setattr("mailsort.moving.runner.BATCH_SIZE", 2)
    monkeypatch.setattr("mailsort.moving.backoff.FIRST_SECONDS", 0)
    limits = {"max_examples": EXAMPLES, "stateful_step_count": 12, "phases": [Phase.generate]}
    chosen = settings(
        **limits, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(lambda: MovingOnTheServer(any_server.dovecot, root), settings=chosen)
