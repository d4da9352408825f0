"""One run from start to end: the attempts at it, the syncs around them, and the hook."""

from collections import Counter
from collections.abc import Callable
from sqlite3 import Connection

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import Mailbox
from mailsort.moving.backoff import Backoff
from mailsort.moving.clearing import clear_away
from mailsort.moving.commands import run_command
from mailsort.moving.movers import RunContext
from mailsort.moving.outcome import Outcome
from mailsort.moving.plan import FILING
from mailsort.moving.runner import Runner
from mailsort.moving.servers import Servers
from mailsort.progress import Progress
from mailsort.server.failures import ServerError
from mailsort.store import choices, journal
from mailsort.store.journal import Run
from mailsort.store.locking import locked
from mailsort.text import counted

backoff = Backoff()


def run_hook(mailbox: Mailbox) -> str | None:
    """Returns a warning if `after_move` failed."""
    return run_command("after_move", mailbox.config.after_move) if mailbox.config.after_move else None


class Execution:
    """It holds the Maildir's lock only for the attempts, as a sync or a hook may itself run mailsort."""

    def __init__(self, mailbox: Mailbox, outcome: Outcome, progress: Progress, *, attended: bool) -> None:
        self._mailbox, self._outcome, self._progress, self._attended = mailbox, outcome, progress, attended
        self.servers = Servers(mailbox, progress)
        self._moved_any = False
        self._failure: MailsortError | None = None

    def carry_out(self, write_run: Callable[[Connection], Run] | None = None) -> Outcome:
        """Carries out the run that `write_run` journals, or else the one that the outcome names."""
        outcome, servers = self._outcome, self.servers
        if not self._attended and (obstacles := backoff.obstacles(self._work)):
            outcome.waiting = obstacles
            return outcome
        with servers:
            servers.sync_first()
            self._attempt(write_run)
            if servers.to_sync:
                servers.sync_first()
                self._attempt()
            elif self._sync_would_help():
                self._progress("Syncing", 0, 0)
                self._warn(run_command("sync_command", self._mailbox.config.sync_command))
                self._attempt()
            if servers.sessions.used:
                servers.bring_down()
                with locked(self._mailbox.root, self._progress), self._mailbox.state() as state:
                    self._tidy(self._mailbox.refreshed(), state)
        self._note_for_next_time()
        for warning in (*servers.warnings, run_hook(self._mailbox) if self._moved_any else None):
            self._warn(warning)
        if self._failure:
            raise self._failure
        return outcome

    def _attempt(self, write_run: Callable[[Connection], Run] | None = None) -> None:
        resumed, outcome = write_run is None, self._outcome
        mailbox = self._mailbox.refreshed() if resumed else self._mailbox
        with locked(mailbox.root, self._progress), mailbox.state() as state:
            run = write_run(state) if write_run else self._resumed_run(state)
            runner = Runner(
                RunContext(mailbox, state, run, self._progress), self.servers, outcome, resumed=resumed
            )
            try:
                if resumed and run.kind == FILING:
                    runner.abandon()
                runner.proceed()
            except ServerError as error:
                outcome.waiting = [error.obstacle]
            moved: Counter[str] = Counter()
            for batch in journal.batches_of(state, run.id):
                if batch.settled:
                    moved[batch.target] += batch.count
            outcome.run, outcome.moved = run.id, dict(moved)
            # After a move on the server, no folder is empty until the sync.
            if not self.servers.sessions.used:
                self._tidy(mailbox, state)
        self._moved_any |= runner.moved_any
        self._failure = self._failure or runner.failure

    def _resumed_run(self, state: Connection) -> Run:
        run = journal.find_run(state, self._outcome.run or 0)
        if run is None:
            raise MailsortError("Another mailsort has cancelled this plan.", "See `mailsort history`.")
        if run.stopped:
            journal.set_stopped(state, run.id, False)
            state.commit()
        return run

    def _sync_would_help(self) -> bool:
        """Local moves wait for a sync, and the user has said how to run one."""
        if not (self._attended and self._mailbox.config.sync_command) or self.servers.sessions.used:
            return False
        return any(obstacle.folders and not obstacle.needs_user for obstacle in self._outcome.waiting)

    def _tidy(self, mailbox: Mailbox, state: Connection) -> None:
        run = journal.find_run(state, self._outcome.run or 0)
        if run and not journal.pending_batches(state, run.id):
            clear_away(mailbox.tree, state, run, self._outcome)
            self._check_emptied(state, run)
        if run is None or journal.forget_if_empty(state, run.id):
            self._outcome.run = None

    def _check_emptied(self, state: Connection, run: Run) -> None:
        """The server may have mail that the syncer does not download, or that came after the plan."""
        renames, left = choices.renames_of(state, run.id, undone=False), self._outcome.left_folders
        given_up = {each.old for each in renames} - {each.new for each in renames}
        for folder in sorted({*left, *given_up}) if self.servers.sessions.used else ():
            count = self.servers.mail_in(state, folder)
            if count != 0 and folder in left:
                left.remove(folder)
            if count:
                self._warn(
                    f"On the server, {folder} still has {counted(count, 'message')}. Do not delete it."
                )

    def _note_for_next_time(self) -> None:
        sessions, waiting = self.servers.sessions, self._outcome.waiting
        # One folder's trouble must not hold up the filing of mail for the others.
        if sessions.failures or (sessions.used and waiting and self._outcome.kind != FILING):
            pause = max((failure.pause for failure in sessions.failures.values()), default=0)
            backoff.note_failure(self._work, waiting, pause)
        elif not waiting:
            backoff.note_success(self._work)

    @property
    def _work(self) -> object:
        return self._mailbox.root, FILING if self._outcome.kind == FILING else self._outcome.run

    def _warn(self, warning: str | None) -> None:
        if warning and warning not in self._outcome.warnings:
            self._outcome.warnings.append(warning)
