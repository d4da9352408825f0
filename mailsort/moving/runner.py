"""Carries out the pending batches of a run. Every move that mailsort makes passes through here."""

import errno
import os
import time
from collections.abc import Collection, Sequence
from contextlib import suppress
from sqlite3 import Connection
from sqlite3 import Error as DatabaseError
from typing import TYPE_CHECKING

from mailsort.errors import MailsortError
from mailsort.mailbox.skipped import Skipped
from mailsort.maildir.files import fresh_name
from mailsort.maildir.move import COPY, GONE, ON_SERVER, Moves
from mailsort.maildir.syncers.syncer import Obstacle, merged
from mailsort.moving.movers import LocalMover, Mover, RunContext, UnusableFolderError
from mailsort.moving.outcome import Outcome
from mailsort.moving.plan import FILING, UNDO
from mailsort.moving.servers import Servers
from mailsort.moving.sync_setup import SyncSetup
from mailsort.server.failures import InterruptedSessionError, RefusedCommandError, ServerError
from mailsort.store import journal, reversals, transfers
from mailsort.store.journal import Batch, Run

if TYPE_CHECKING:
    from mailsort.moving.server_mover import ServerMover

BATCH_SIZE = 5000
RETRY_SECONDS = (0.5, 3.0)
"""The pauses before connecting again, while no batch gets through."""
_LONGEST_PAUSE_SECONDS = 30
_CAUSES = {
    errno.EXDEV: "they are on different filesystems, and mailsort never copies mail",
    errno.ENOSPC: "the disk is full",
    errno.EROFS: "the filesystem is read-only",
    errno.EACCES: "permission denied (a folder is read-only, or someone else's)",
}


def record(state: Connection, run: Run, batch: Batch, keys: Sequence[str], files: Sequence[str]) -> None:
    """Writes moves to the journal, choosing the name that each file gets if it is renamed."""
    for start in range(0, len(files), BATCH_SIZE):
        old_files, token = files[start : start + BATCH_SIZE], os.urandom(6).hex()
        new_files = [
            file[:4] + fresh_name(file[4:], f"R{token}Q{index}") for index, file in enumerate(old_files)
        ]
        journal.add_batch(state, run.id, batch, (keys[start : start + BATCH_SIZE], old_files, new_files))


class Runner:
    """One attempt at one run. Hold the Maildir's lock while using it."""

    def __init__(self, context: RunContext, servers: Servers, outcome: Outcome, *, resumed: bool) -> None:
        """A `resumed` run may be partly done."""
        self._context, self._servers, self._outcome, self._resumed = context, servers, outcome, resumed
        self._tree, self._state, self._run = context.tree, context.state, context.run
        self._setups: dict[str, SyncSetup] = {}
        self._server_movers: dict[str, ServerMover] = {}
        self._filled: set[str] = set()
        self._done = self._total = 0
        self.moved_any = False
        self.failure: MailsortError | None = None

    def proceed(self) -> None:
        """Makes every move that is safe now. A folder that fails does not hold up the others."""
        batches, waiting = journal.pending_batches(self._state, self._run.id), []
        self._total = sum(batch.count for batch in batches)
        if not any(self._setup(batch).on_server for batch in batches):
            journal.stop_flushing(self._state)
        for source, target in dict.fromkeys((batch.source, batch.target) for batch in batches):
            try:
                waiting.append(self._persevere(source, target))
            except UnusableFolderError as error:
                self._give_up(source, target, error)
            except RefusedCommandError as error:
                waiting.append(self._refused(source, target, error))
            except ServerError as error:
                waiting.append(error.obstacle)
            except OSError as error:
                self._fail(source, target, error)
        if self._run.kind == FILING:
            # It is decided afresh next time, by when the user may have dealt with the message.
            for batch in journal.pending_batches(self._state, self._run.id):
                if not transfers.unconfirmed(self._state, batch.id):
                    journal.settle(self._state, batch, ((), (), ()), {}, finished=False)
        self._outcome.waiting = merged(filter(None, waiting))

    def abandon(self, folder: str | None = None) -> None:
        """Gives up the pending moves (to `folder`), keeping the record of any that a crash hid."""
        for batch in journal.pending_batches(self._state, self._run.id):
            if folder in (None, batch.target):
                self._reconcile(batch, keep_rest=False)

    def release(self, messages: Collection[tuple[str, str]]) -> int:
        """Gives up the pending moves of some messages, each a source and a key. Returns how many it had."""
        released = 0
        for batch in journal.pending_batches(self._state, self._run.id):
            keys = [
                key
                for key in journal.read_columns(self._state, batch.id)[0]
                if (batch.source, key) in messages
            ]
            if keys:
                self._reconcile(batch, keep_rest=True, without=set(keys))
                released += len(keys)
        return released

    def _persevere(self, source: str, target: str) -> Obstacle | None:
        """Connects again after a break, for as long as that gets somewhere."""
        pauses, sessions = list(RETRY_SECONDS), self._servers.sessions
        while True:
            before = self._done
            try:
                return self._follow(source, target)
            except InterruptedSessionError as error:
                pauses = list(RETRY_SECONDS) if self._done > before else pauses
                account = self._setups[source].account
                assert account is not None
                if (
                    not pauses
                    or error.pause > _LONGEST_PAUSE_SECONDS
                    or account.identity in sessions.failures
                ):
                    sessions.give_up(account, error)
                    raise
                sessions.drop(account)
                self._server_movers.clear()
                deadline = time.monotonic() + max(pauses.pop(0), error.pause)
                while time.monotonic() < deadline:
                    self._context.progress("Waiting for the server", 0, 0)
                    time.sleep(0.05)

    def _follow(self, source: str, target: str) -> Obstacle | None:
        for batch in self._pending(source, target):
            if not self._tree.exists(source):
                self._reconcile(batch, keep_rest=False, reason=GONE)
            elif transfers.unconfirmed(self._state, batch.id):
                self._reconcile(batch, keep_rest=True)
        if not (batches := self._pending(source, target)):
            return None
        setup = self._setup(batches[0])
        if setup.on_server:
            if obstacle := setup.server_obstacle(self._state, target):
                return obstacle
            mover: Mover = self._server_mover(setup)
            if (route := self._server_mover(setup).redirected(target)) != (source, target):
                journal.redirect(self._state, batches, *route)
                return self._persevere(*route)
        else:
            mover = LocalMover(self._context, setup, self._filled, resumed=self._resumed)
        if obstacle := mover.prepare(target):
            return obstacle
        if self._run.kind == UNDO:
            batches = self._without_copies(batches)
        for batch in batches:
            if syncer := mover.busy_syncer(target):
                return Obstacle(f"Waiting for {syncer.name} to finish")
            try:
                self._context.progress("Moving", self._done, self._total)
                self._move(mover, batch)
            except ServerError:
                raise
            except BaseException:
                self._stop(batch)
                raise
        return None

    def _without_copies(self, batches: list[Batch]) -> list[Batch]:
        """An undo leaves a message that the user has copied back meanwhile."""
        back = self._context.came_back(batches[0])
        for batch in batches if back else ():
            columns = journal.read_columns(self._state, batch.id)
            if copies := [index for index, key in enumerate(columns[0]) if key in back]:
                reversals.close(self._state, batch.undoes or 0, len(copies))
                self._reconcile(batch, keep_rest=True, without=back)
                self._skip(batch, columns, dict.fromkeys(copies, COPY))
        return self._pending(batches[0].source, batches[0].target)

    def _give_up(self, source: str, target: str, error: UnusableFolderError) -> None:
        for batch in self._pending(source, target):
            columns = journal.read_columns(self._state, batch.id)
            journal.settle(self._state, batch, columns, {}, finished=error.for_good)
            self._skip(batch, columns, dict.fromkeys(range(batch.count), f"cannot be moved, as {error}"))
        self._state.commit()

    def _move(self, mover: Mover, batch: Batch) -> None:
        columns = journal.read_columns(self._state, batch.id)
        result = mover.move(batch, Moves(*columns))
        journal.settle(self._state, batch, columns, result.moved, finished=True)
        self._state.commit()
        self._skip(batch, columns, result.skipped)
        self._done += batch.count
        self.moved_any |= bool(result.moved)

    def _stop(self, batch: Batch) -> None:
        # If this fails too, the next run finds out the same from the disk or the server.
        with suppress(OSError, DatabaseError, MailsortError):
            self._state.rollback()
            self._context.finders.clear()
            journal.set_stopped(self._state, self._run.id, self._run.kind != FILING)
            pending = batch in journal.pending_batches(self._state, self._run.id)
            if pending and not self._setup(batch).on_server:
                self._reconcile(batch, keep_rest=True)
            self._state.commit()

    def _reconcile(
        self, batch: Batch, *, keep_rest: bool, reason: str = "", without: Collection[str] = ()
    ) -> None:
        """Settles what turns out to have moved. With a `reason`, the rest is skipped for good."""
        columns, setup = journal.read_columns(self._state, batch.id), self._setup(batch)
        mover: Mover = LocalMover(self._context, setup, self._filled, resumed=True)
        if transfers.unconfirmed(self._state, batch.id):
            mover = self._server_mover(setup)
        moved = mover.arrived(batch, Moves(*columns))
        rest = [index for index, key in enumerate(columns[0]) if index not in moved and key not in without]
        journal.settle(self._state, batch, columns, moved, finished=bool(reason))
        if keep_rest and rest:
            journal.add_batch(self._state, self._run.id, batch, journal.select(columns, rest))
        self._state.commit()
        self._skip(batch, columns, dict.fromkeys(rest if reason else (), reason))
        self._done += len(moved)
        self.moved_any |= bool(moved)

    def _refused(self, source: str, target: str, error: RefusedCommandError) -> Obstacle | None:
        try:
            # A refused command may have moved some of its messages.
            for batch in self._pending(source, target):
                reason = (
                    f"cannot be moved to {target}: {error.message[:-1]}" if self._run.kind == FILING else ""
                )
                if reason or transfers.unconfirmed(self._state, batch.id):
                    self._reconcile(batch, keep_rest=not reason, reason=reason)
        except ServerError as second:
            return second.obstacle
        if not self._pending(source, target):
            return None
        advice = error.advice or "Put that right and run `mailsort apply`, or run `mailsort undo`."
        return Obstacle(f"{error.message} Mail waits for", advice, (), True, (target,))

    def _fail(self, source: str, target: str, error: OSError) -> None:
        cause = _CAUSES.get(error.errno or 0) or error.strerror or str(error)
        if self._run.kind == FILING:
            for batch in self._pending(source, target):
                self._reconcile(batch, keep_rest=False, reason=f"cannot be moved to {target}: {cause}")
            return
        journal.set_stopped(self._state, self._run.id, True)
        self.failure = self.failure or MailsortError(
            f"Cannot move mail from {self._tree.path(source)} to {self._tree.path(target)}: {cause}.",
            "No mail was lost. Put that right and run `mailsort apply` to finish, or run `mailsort undo`.",
        )

    def _skip(self, batch: Batch, columns: journal.Columns, reasons: dict[int, str]) -> None:
        if reasons:
            folder, (keys, files, _) = self._tree.path(batch.source), columns
            for index, reason in reasons.items():
                path = str(folder) if files[index].startswith(ON_SERVER) else f"{folder}/{files[index]}"
                self._outcome.skipped.append(Skipped(keys[index], path, reason))

    def _pending(self, source: str, target: str) -> list[Batch]:
        return journal.pending_batches(self._state, self._run.id, (source, target))

    def _setup(self, batch: Batch) -> SyncSetup:
        if batch.source not in self._setups:
            files = journal.read_columns(self._state, batch.id)[1]
            self._setups[batch.source] = SyncSetup(self._context.mailbox, batch.source, files)
        return self._setups[batch.source]

    def _server_mover(self, setup: SyncSetup) -> "ServerMover":
        from mailsort.moving.server_mover import ServerMover  # IMAP and TLS are slow to import.

        if setup.account is None:
            raise ServerError(
                f"A move from {setup.source} was cut short, on a server that mailsort no longer knows.",
                "Restore the syncer's configuration, and run `mailsort apply`.",
            )
        if setup.source not in self._server_movers:
            self._server_movers[setup.source] = ServerMover(
                self._context, setup, setup.account, self._servers
            )
        return self._server_movers[setup.source]
