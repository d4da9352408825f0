"""Files the mail that has arrived since the last look. With nothing new, it loads no model."""

from typing import TYPE_CHECKING

import msgspec

from mailsort.classifier.decision import Standing
from mailsort.filing.account import FilingAccount, filing_lock
from mailsort.filing.deciding import Ruling, decide
from mailsort.filing.tracking import update_ledger
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import account_roles
from mailsort.maildir.files import MailFile
from mailsort.maildir.move import GONE
from mailsort.moving.apply import apply, finish_pending
from mailsort.moving.outcome import Obstacle, Outcome
from mailsort.moving.plan import FILING, Destination, Plan, PlannedMessage
from mailsort.progress import Progress, silently
from mailsort.reading.message import Message
from mailsort.store import decisions
from mailsort.store.ledger import Ledger, Placed, Position

if TYPE_CHECKING:
    from mailsort.filing.training import Training

_BATCH = 2500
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
        place = f"to {self.folder}" if self.folder else f"stays in {self.inbox}"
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
        """The watcher's is `resident`: it takes mail in batches, and leaves training to others."""
        self._dry_run, self._resident = dry_run, resident
        self._trainings: dict[str, Training] = {}
        self._shown: dict[str, set[Placed]] = {}
        self.training_needed = self.training_useful = self.more_due = False

    def sort(self, mailbox: Mailbox, progress: Progress = silently, *, retry: bool = True) -> Report:
        """`retry` includes the mail that could not be moved before."""
        report, plans = Report(), []
        self.training_needed = self.training_useful = self.more_due = False
        if not self._dry_run:
            for outcome in finish_pending(mailbox, unattended=True):
                report.finished += [outcome] if outcome.kind != FILING and not outcome.waiting else []
                report.waiting += outcome.waiting
                report.warnings += outcome.warnings
        with filing_lock(mailbox, progress) as state:
            for roles in account_roles(mailbox):
                account = FilingAccount(mailbox, state, roles)
                if account.is_on():
                    plans.append(self._plan(account, progress, retry))
                    report.on |= bool(mailbox.config.rules or account.destinations())
        # Outside the lock, as the hook that follows a move may run mailsort itself.
        for found in plans:
            self._carry_out(mailbox, found, report)
        return report

    def _plan(self, account: FilingAccount, progress: Progress, retry: bool) -> list[tuple[MailFile, Sorted]]:
        if self._resident and account.ledger.position() is None:
            self.training_needed = True  # The first listing reads every message: the trainer does that.
            return []
        position = update_ledger(account, progress)
        due, classifier = _due(account, retry), None
        if account.destinations() and (due or self._resident):
            training = self._training(account, position, progress)
            if training.needed and self._resident:
                self.training_needed = True
                return []
            classifier = training.classifier
        read = account.read_placed(self._batch(account.inbox, due), progress)
        mail = sorted(((file, message) for _, file, message in read), key=lambda pair: pair[1].date)
        rulings = decide(account, classifier, mail) if mail else []
        if not self._dry_run:
            _record(account, mail, rulings)
        return [
            (file, Sorted(m.key, m.subject, m.sender, account.inbox, d.folder, d.reason, d.confidence))
            for (file, m), (d, _) in zip(mail, rulings, strict=True)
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

    def _carry_out(self, mailbox: Mailbox, found: list[tuple[MailFile, Sorted]], report: Report) -> None:
        by_folder: dict[str, list[PlannedMessage]] = {}
        for file, each in found:
            if each.folder:
                by_folder.setdefault(each.folder, []).append(PlannedMessage(file, each.key))
        if self._dry_run or not by_folder:
            report.messages += [each for _, each in found]
            return
        inbox = found[0][1].inbox
        outcome = apply(mailbox, Plan(inbox, [Destination(*item) for item in by_folder.items()], FILING))
        report.runs += [outcome.run] if outcome.run else []
        report.waiting += outcome.waiting
        report.warnings += outcome.warnings
        skipped = {each.key: each.reason for each in outcome.skipped}
        for _, each in found:
            if skipped.get(each.key) == GONE:
                del skipped[each.key]  # The next look shows who took it, and where.
            elif each.folder and each.key in skipped:
                reason = f"It belongs in {each.folder}, but was skipped: {skipped[each.key]}."
                report.messages.append(msgspec.structs.replace(each, folder=None, reason=reason))
            elif not each.folder or each.folder in outcome.moved:
                report.messages.append(each)
        if skipped:
            with filing_lock(mailbox) as state:
                ledger = Ledger(state, inbox)
                entries = ledger.entries(skipped).values()
                ledger.set_standing(
                    [each.key for each in entries if each.standing == Standing.DUE], Standing.HELD
                )


def _due(account: FilingAccount, retry: bool) -> list[Placed]:
    """New mail and, for a `retry`, that whose move failed: it is held, but its decision names a folder."""
    held = account.ledger.placed([Standing.HELD]) if retry else []
    decided = ((each, decisions.decision_on(account.state, each.entry.key)) for each in held)
    return account.ledger.placed([Standing.DUE]) + [each for each, made in decided if made and made.folder]


def _record(account: FilingAccount, mail: list[tuple[MailFile, Message]], rulings: list[Ruling]) -> None:
    """Mail that is to move stays due until the journal shows that it has, so a crash loses no decision."""
    by_key = {message.key: ruling for (_, message), ruling in zip(mail, rulings, strict=True)}
    decisions.record(account.state, {key: ruling.decision for key, ruling in by_key.items()})
    staying = {key: ruling.held for key, ruling in by_key.items() if not ruling.decision.folder}
    account.ledger.set_standing((key for key, held in staying.items() if held), Standing.HELD)
    account.ledger.set_standing((key for key, held in staying.items() if not held), Standing.LEFT)
    account.state.commit()
