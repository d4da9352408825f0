"""Files the mail that has arrived since the last look. With nothing new, it loads no model."""

from sqlite3 import Connection
from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from mailsort.classifier.decision import Standing
from mailsort.filing.account import FilingAccount, filing_lock
from mailsort.filing.records import due_mail, prune, record_rulings
from mailsort.filing.tracking import update_ledger
from mailsort.mailbox.loading import forget_deleted_mail
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import account_roles
from mailsort.maildir.files import SIDES, MailFile
from mailsort.maildir.move import GONE
from mailsort.moving.apply import apply, finish_pending
from mailsort.moving.commands import run_command
from mailsort.moving.outcome import Obstacle, Outcome
from mailsort.moving.plan import FILING, Destination, Plan, PlannedMessage
from mailsort.progress import Progress, silently
from mailsort.store import journal
from mailsort.store.ledger import Ledger, Placed, Position

if TYPE_CHECKING:
    from mailsort.filing.training import Training

_BATCH = 2500
_DECISIONS_BETWEEN_PRUNINGS = 1000
FILING_IS_OFF = "No folder is a destination yet. Run `mailsort learn`, or accept a `mailsort reorganize`."


class Sorted(msgspec.Struct, frozen=True, gc=False):
    key: str
    subject: str
    sender: str
    inbox: str
    folder: str | None
    """None if it stays in the inbox."""
    reason: str
    confidence: float

    @property
    def line(self) -> str:
        """For a log. That of mail which stays ends with the reason."""
        place = f"to {self.folder}" if self.folder else f"stays in {self.inbox}. {self.reason}"
        return f'{self.sender[:60] or "(no sender)"} "{self.subject[:80]}": {place}'


class Report(msgspec.Struct):
    on: bool = False
    """Whether there is any destination or rule."""
    messages: list[Sorted] = []
    runs: list[int] = []
    finished: list[Outcome] = []
    """Plans that had been waiting for a sync."""
    waiting: list[Obstacle] = []
    warnings: list[str] = []


class Sorter:
    """`sort` uses it once, and the watcher for as long as it runs."""

    def __init__(self, *, dry_run: bool = False, resident: bool = False) -> None:
        """The watcher's is `resident`: it takes mail in batches, and neither trains nor runs the hook."""
        self._dry_run, self._resident = dry_run, resident
        self._trainings: dict[str, Training] = {}
        self._shown: dict[str, set[Placed]] = {}
        self._unreadable: dict[str, set[str]] = {}
        self._unpruned = 0
        self.training_needed = self.training_useful = self.more_due = self.moved = False

    def sort(self, mailbox: Mailbox, progress: Progress = silently, *, retry: bool = True) -> Report:
        """`retry` includes the mail that could not be moved before."""
        report, plans, hook = Report(), [], mailbox.config.after_move
        mailbox = replace(mailbox, config=replace(mailbox.config, after_move=()))
        self.training_needed = self.training_useful = self.more_due = self.moved = False
        if not self._dry_run:
            self._finish_pending(mailbox, report, progress)
        with filing_lock(mailbox, progress) as state:
            for roles in account_roles(mailbox):
                account = FilingAccount(mailbox, state, roles)
                if account.is_on():
                    plans.append(self._plan(account, progress, retry))
                    report.warnings += self._newly_unreadable(account)
                    report.on |= bool(mailbox.config.rules or account.destinations())
            pruned = self._should_prune(sum(map(len, plans)), retry) and prune(state)
        # Outside the lock, as a sync may run mailsort from a hook of its own.
        for found in plans:
            self._carry_out(mailbox, found, report, progress)
        if pruned:
            forget_deleted_mail(mailbox)
        if hook and self.moved and not self._resident:
            report.warnings += filter(None, [run_command("after_move", hook)])
        return report

    def _finish_pending(self, mailbox: Mailbox, report: Report, progress: Progress) -> None:
        with mailbox.state() as state:
            before = {run.id: _moved_by(state, run.id) for run in journal.pending_runs(state)}
        for outcome in finish_pending(mailbox, progress, unattended=True) if before else ():
            if outcome.kind != FILING and not outcome.waiting:
                report.finished.append(outcome)
            report.waiting += outcome.waiting
            report.warnings += outcome.warnings
            self.moved |= outcome.total > before.get(outcome.run or 0, 0)

    def _newly_unreadable(self, account: FilingAccount) -> list[str]:
        """A file that may be half written is read at every turn for a while, but named once."""
        sides = {f"{account.roles.paths[account.inbox]}/{side}" for side in SIDES}
        found = {path for path in account.unreadable if path.rpartition("/")[0] in sides}
        new, self._unreadable[account.inbox] = found - self._unreadable.get(account.inbox, set()), found
        return [f"{path} stays in {account.inbox}: {account.unreadable[path]}." for path in sorted(new)]

    def _should_prune(self, decided: int, retry: bool) -> bool:
        """It takes a pass over some tables, so the watcher does it seldom, and `sort` only with new mail."""
        self._unpruned += decided
        due = retry or self._unpruned >= _DECISIONS_BETWEEN_PRUNINGS if self._resident else decided > 0
        if due:
            self._unpruned = 0
        return due

    def _plan(self, account: FilingAccount, progress: Progress, retry: bool) -> list[tuple[MailFile, Sorted]]:
        if self._resident and account.ledger.position() is None:
            self.training_needed = True  # The first listing reads every message: the trainer does that.
            return []
        position = update_ledger(account, progress)
        due, classifier = due_mail(account, retry), None
        if account.destinations() and (due or self._resident):
            training = self._training(account, position, progress)
            if training.needed and self._resident:
                self.training_needed = True
                return []
            classifier = training.classifier
        read = account.read_placed(self._batch(account.inbox, due), progress)
        mail = sorted(((file, message) for _, file, message in read), key=lambda pair: pair[1].date)
        if not mail:
            return []
        from mailsort.filing.deciding import decide  # Slow to load, and most runs find nothing new.

        rulings = decide(account, classifier, mail)
        known = set() if self._dry_run else record_rulings(account, mail, rulings)
        return [
            (file, Sorted(m.key, m.subject, m.sender, account.inbox, d.folder, d.reason, d.confidence))
            for (file, m), (d, *_) in zip(mail, rulings, strict=True)
            if m.key not in known
        ]

    def _training(self, account: FilingAccount, position: Position, progress: Progress) -> "Training":
        from mailsort.filing.training import Training

        training = self._trainings.setdefault(account.inbox, Training())
        training.refresh(account, position)
        if training.stale and not self._resident:
            training.retrain(account, position, progress)
        self.training_useful |= training.stale
        return training

    def _batch(self, inbox: str, due: list[Placed]) -> list[Placed]:
        """A dry run leaves mail due, so it has to remember what it has shown."""
        shown = self._shown.get(inbox, set()).intersection(due)
        due = [each for each in due if each not in shown]
        if self._resident and len(due) > _BATCH:
            due, self.more_due = due[-_BATCH:], True
        if self._dry_run:
            self._shown[inbox] = shown.union(due)
        return due

    def _carry_out(
        self, mailbox: Mailbox, found: list[tuple[MailFile, Sorted]], report: Report, progress: Progress
    ) -> None:
        by_folder: dict[str, list[PlannedMessage]] = {}
        for file, each in found:
            if each.folder:
                by_folder.setdefault(each.folder, []).append(PlannedMessage(file, each.key))
        if self._dry_run or not by_folder:
            report.messages += [each for _, each in found]
            return
        inbox = found[0][1].inbox
        outcome = apply(
            mailbox, Plan(inbox, [Destination(*item) for item in by_folder.items()], FILING), progress
        )
        self.moved |= bool(outcome.total)
        report.runs += [outcome.run] if outcome.run else []
        report.waiting += outcome.waiting
        report.warnings += outcome.warnings
        skipped = {each.key: each.reason for each in outcome.skipped}
        for _, each in found:
            if skipped.get(each.key) == GONE:
                del skipped[each.key]  # The next listing shows who took it, and where.
            elif each.folder and each.key in skipped:
                reason = f"It belongs in {each.folder}, but was skipped: {skipped[each.key]}."
                report.messages.append(replace(each, folder=None, reason=reason))
            elif not each.folder or each.folder in outcome.moved:
                report.messages.append(each)
        if skipped:
            with filing_lock(mailbox) as state:
                ledger = Ledger(state, inbox)
                entries = ledger.entries(skipped).values()
                ledger.set_standing(
                    [each.key for each in entries if each.standing == Standing.DUE], Standing.HELD
                )


def _moved_by(state: Connection, run: int) -> int:
    return sum(batch.count for batch in journal.batches_of(state, run) if batch.settled)
