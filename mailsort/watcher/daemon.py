"""The watcher: sorts when an inbox changes, and on a timer for whatever events do not tell."""

import signal
import sqlite3
import time
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from queue import Empty, SimpleQueue

from mailsort.errors import MailsortError
from mailsort.filing.sorting import FILING_IS_OFF, Report, Sorter
from mailsort.filing.suggestions import note_groups, suggestions
from mailsort.filing.watcher_lock import as_only_watcher
from mailsort.mailbox.opening import Mailbox, open_mailbox
from mailsort.reading.batches import start_reader
from mailsort.text import counted
from mailsort.watcher.events import Events
from mailsort.watcher.hook import Hook
from mailsort.watcher.trainer import Trainer

TIMER_SECONDS = 60
_SOON_SECONDS = 1
_QUIET_SECONDS = 0.03
_GATHER_SECONDS = 0.25
"""Events less than `_QUIET_SECONDS` apart are taken as one batch, for at most this long."""
_RETRY_SECONDS = 600


class _StoppedError(Exception):
    """A signal asked the watcher to stop."""


class Watcher:
    def __init__(self, mailbox: Mailbox, log: Callable[[str], None], *, dry_run: bool = False) -> None:
        self._mailbox, self._log, self._dry_run = mailbox, log, dry_run
        self._sorter = Sorter(dry_run=dry_run, resident=True)
        # Unlike an Event, it is safe to use in a signal handler.
        self._alarms: SimpleQueue[None] = SimpleQueue()
        self._stopping = self._left_mail = self._moving = False
        self._hook = Hook(mailbox, self._wake, log)
        self._next_retry = 0.0
        self._conditions: list[str] = []
        self._suggested: set[str] = set()

    def run(self) -> None:
        """Returns after SIGTERM or SIGINT, once the moves in hand are made."""
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self._stop())
        with (
            as_only_watcher(self._mailbox, dry_run=self._dry_run),
            closing(Events(self._wake)) as events,
            closing(Trainer(self._mailbox.root, self._wake, self._log)) as trainer,
            closing(self._hook),
            suppress(_StoppedError),
        ):
            self._log(f"Watching {self._mailbox.root}{', but moving nothing' if self._dry_run else ''}.")
            start_reader()
            patience, woken = _SOON_SECONDS, True
            while not self._stopping:
                unfinished = self._turn(events, trainer, quiet=not woken)
                # After an event, one more turn follows soon: it finds a directory that was being replaced.
                patience = _SOON_SECONDS if woken else 2 * patience if unfinished else TIMER_SECONDS
                patience = min(patience, TIMER_SECONDS)
                woken = self._sleep(patience)
        self._log("Stopped.")

    def _turn(self, events: Events, trainer: Trainer, *, quiet: bool) -> bool:
        """Sorts once, and says whether to try again soon. Failures are logged, as most are temporary."""
        conditions: list[str] = []
        unfinished = True
        try:
            # A broken config file raises, so nothing moves: the edit may have been a new rule.
            mailbox = self._mailbox = open_mailbox(self._mailbox.root)
            unwatched = events.watch(map(mailbox.tree.path, mailbox.tree.inboxes()))
            conditions += (f"Cannot watch {failure}. Looking on a timer." for failure in unwatched)
            report = self._sort(mailbox)
            conditions += [obstacle.text for obstacle in report.waiting]
            if not report.on:
                conditions.append(FILING_IS_OFF)
            if training := self._sorter.training_needed or self._sorter.training_useful:
                trainer.request(needed=self._sorter.training_needed)
            if self._sorter.more_due and not report.waiting:
                self._wake()
            if quiet and self._left_mail:
                self._suggest(mailbox)
            unfinished = bool(unwatched or report.waiting or training or not mailbox.tree.inboxes())
        except MailsortError as error:
            conditions.append(f"{error.message} {error.advice}")
        except (OSError, sqlite3.Error) as error:
            conditions.append(f"Cannot sort for now: {error}.")
        self._tell(condition for condition in conditions if condition not in self._conditions)
        self._conditions = conditions
        return unfinished

    def _sort(self, mailbox: Mailbox) -> Report:
        if retry := time.monotonic() >= self._next_retry:
            self._next_retry = time.monotonic() + _RETRY_SECONDS
        self._moving = False
        try:
            report = self._sorter.sort(mailbox, self._heed_signals, retry=retry)
            self._moving = False
        finally:
            # A sort that was cut short while moving cannot say whether it moved anything.
            if not self._dry_run:
                self._hook.run_if_owed(mailbox.config.after_move, moved=self._sorter.moved or self._moving)
        self._tell(f"Finished run {o.run}: {counted(o.total, 'message')} moved." for o in report.finished)
        for message in report.messages:
            line = f"{message.line}. {message.reason}" if self._dry_run and message.folder else message.line
            self._log(f"Would do: {line}" if self._dry_run else line)
        self._tell(report.warnings)
        self._left_mail |= not self._dry_run and any(not message.folder for message in report.messages)
        return report

    def _suggest(self, mailbox: Mailbox) -> None:
        self._left_mail = False
        note_groups(mailbox)
        found = suggestions(mailbox)
        self._tell(f"{each.text} {each.advice}" for each in found if each.folder not in self._suggested)
        self._suggested = {each.folder for each in found}

    def _sleep(self, seconds: float) -> bool:
        """Says whether it was woken."""
        deadline = None
        with suppress(Empty):
            self._alarms.get(timeout=seconds)
            deadline = time.monotonic() + _GATHER_SECONDS
            while not self._stopping and time.monotonic() < deadline:
                self._alarms.get(timeout=_QUIET_SECONDS)
        return deadline is not None

    def _wake(self) -> None:
        if self._alarms.empty():
            self._alarms.put(None)

    def _stop(self) -> None:
        self._stopping = True
        self._wake()

    def _heed_signals(self, stage: str, done: int, total: int) -> None:
        """Gives up reading, waiting or syncing, but lets the moves in hand be made."""
        if stage == "Moving":
            self._moving = True
        elif self._stopping:
            raise _StoppedError

    def _tell(self, lines: Iterable[str]) -> None:
        for line in lines:
            self._log(line)
