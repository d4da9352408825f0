"""Files the mail that has arrived since the last look. With nothing new, it loads no model."""

from typing import TYPE_CHECKING

import msgspec

from mailsort.filing.decision import Decision, Standing
from mailsort.maildir.files import MailFile
from mailsort.organize.apply import apply, finish_pending
from mailsort.organize.filing.account import Account, filing_turn
from mailsort.organize.filing.deciding import Ruling, decide
from mailsort.organize.filing.roles import accounts_of
from mailsort.organize.filing.tracking import look
from mailsort.organize.mailbox import Mailbox
from mailsort.organize.outcome import Obstacle, Outcome
from mailsort.organize.plan import FILING, Destination, Plan, PlannedMessage
from mailsort.progress import Progress, silently
from mailsort.reading.message import Message
from mailsort.store import decisions
from mailsort.store.ledger import Ledger

if TYPE_CHECKING:
    from mailsort.organize.filing.training import Training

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

    def __init__(self, *, dry_run: bool = False, trains: bool = True) -> None:
        """Unless it `trains`, that is left to the caller, and new mail waits while there is no model."""
        self._dry_run, self._trains = dry_run, trains
        self._trainings: dict[str, Training] = {}
        self._rehearsed: dict[str, set[MailFile]] = {}
        self.training_needed = self.training_useful = False

    def sort(self, mailbox: Mailbox, progress: Progress = silently, *, retry: bool = True) -> Report:
        """`retry` includes the mail that could not be moved before."""
        report, plans = Report(), []
        self.training_needed = self.training_useful = False
        if not self._dry_run:
            for outcome in finish_pending(mailbox, unattended=True):
                report.finished += [outcome] if outcome.kind != FILING and not outcome.waiting else []
                report.waiting += outcome.waiting
                report.warnings += outcome.warnings
        with filing_turn(mailbox, progress) as state:
            for roles in accounts_of(mailbox.tree):
                account = Account(mailbox, state, roles)
                if account.is_on():
                    plans.append(self._plan(account, progress, retry))
                    report.on |= bool(mailbox.config.rules or account.destinations())
        # Outside the turn, as the hook that follows a move may run mailsort itself.
        for found in plans:
            self._carry_out(mailbox, found, report)
        return report

    def _plan(self, account: Account, progress: Progress, retry: bool) -> list[tuple[MailFile, Sorted]]:
        if not self._trains and account.ledger.position() is None:
            self.training_needed = True  # The first look reads every message, which the trainer will do.
            return []
        position = look(account, progress)
        due = account.ledger.placed([Standing.DUE])
        if retry:
            held = account.ledger.placed([Standing.HELD])
            due += [
                each for each in held if _has_folder(decisions.decision_on(account.state, each.entry.key))
            ]
        if self._trains and not due:
            return []
        from mailsort.organize.filing.training import Training

        training = self._trainings.setdefault(account.inbox, Training())
        if self._trains:
            training.ensure(account, position, progress)
        else:
            training.refresh(account, position)
            self.training_useful |= training.stale
            if training.needed:
                self.training_needed = True
                return []
        mail = [(file, message) for _, file, message in account.read_placed(due, progress)]
        if self._dry_run:
            told, self._rehearsed[account.inbox] = (
                self._rehearsed.get(account.inbox, ()),
                {f for f, _ in mail},
            )
            mail = [(file, message) for file, message in mail if file not in told]
        mail.sort(key=lambda pair: pair[1].date)
        rulings = decide(account, training.classifier, mail)
        if not self._dry_run:
            _record(account, mail, rulings)
        return [
            (file, Sorted(m.key, m.subject, m.sender, account.inbox, d.folder, d.reason, d.confidence))
            for (file, m), (d, _) in zip(mail, rulings, strict=True)
        ]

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
            if each.folder and each.key in skipped:
                reason = f"It belongs in {each.folder}, but was skipped: {skipped[each.key]}."
                report.messages.append(msgspec.structs.replace(each, folder=None, reason=reason))
            elif not each.folder or each.folder in outcome.moved:
                report.messages.append(each)
        if skipped:
            with filing_turn(mailbox) as state:
                ledger = Ledger(state, inbox)
                due = [
                    key for key, entry in ledger.entries(skipped).items() if entry.standing == Standing.DUE
                ]
                ledger.restand(due, Standing.HELD)


def _has_folder(decision: Decision | None) -> bool:
    return bool(decision and decision.folder)


def _record(account: Account, mail: list[tuple[MailFile, Message]], rulings: list[Ruling]) -> None:
    """Mail that is to move stays due until the journal shows that it has, so a crash loses no decision."""
    by_key = {message.key: ruling for (_, message), ruling in zip(mail, rulings, strict=True)}
    decisions.record(account.state, {key: ruling.decision for key, ruling in by_key.items()})
    staying = {key: ruling.held for key, ruling in by_key.items() if not ruling.decision.folder}
    account.ledger.restand((key for key, held in staying.items() if held), Standing.HELD)
    account.ledger.restand((key for key, held in staying.items() if not held), Standing.LEFT)
    account.state.commit()
