"""Carries out the pending batches of a run. Every move that mailsort makes passes through here."""

import errno
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from sqlite3 import Connection
from sqlite3 import Error as DatabaseError

from mailsort.errors import MailsortError
from mailsort.mailbox.skipped import Skipped
from mailsort.maildir.accounts import has_dovecot_marks
from mailsort.maildir.files import fresh_name
from mailsort.maildir.finder import Finder
from mailsort.maildir.folders import make_folder
from mailsort.maildir.layouts import Layout
from mailsort.maildir.move import GONE, Mover, Moves
from mailsort.maildir.syncers.syncer import Obstacle, Syncer, merged
from mailsort.maildir.tree import Tree
from mailsort.moving.lookup import finder_for
from mailsort.moving.outcome import Outcome
from mailsort.moving.plan import FILING, UNDO
from mailsort.progress import Progress
from mailsort.store import journal
from mailsort.store.journal import Batch, Run

BATCH_SIZE = 5000
# mbsync locks one folder after another, so a single look can fall between two.
_QUIET_SECONDS = 0.1
_CAUSES = {
    errno.EXDEV: "they are on different filesystems, and mailsort never copies mail",
    errno.ENOSPC: "the disk is full",
    errno.EROFS: "the filesystem is read-only",
    errno.EACCES: "permission denied (a folder is read-only, or someone else's)",
}


def record(state: Connection, run: Run, batch: Batch, keys: Sequence[str], files: Sequence[str]) -> None:
    """Writes moves to the journal, choosing the new name of each file."""
    for start in range(0, len(files), BATCH_SIZE):
        old_files, token = files[start : start + BATCH_SIZE], os.urandom(6).hex()
        new_files = [
            file[:4] + fresh_name(file[4:], f"R{token}Q{index}") for index, file in enumerate(old_files)
        ]
        journal.add_batch(state, run.id, batch, (keys[start : start + BATCH_SIZE], old_files, new_files))


class Runner:
    """One attempt at one run. Hold the Maildir's lock while using it."""

    def __init__(self, tree: Tree, state: Connection, run: Run, outcome: Outcome) -> None:
        self._tree, self._state, self._run, self._outcome = tree, state, run, outcome
        self._finders: dict[str, Finder] = {}
        self._syncer_of = cache(tree.syncer)
        self._filled: set[str] = set()
        self._waiting: list[Obstacle] = []
        self._was_quiet = run.kind == FILING
        self._next_look: dict[Layout, float] = {}
        self._done = self._total = 0
        self.moved_any = False
        self.failure: MailsortError | None = None

    def proceed(self, progress: Progress, *, resumed: bool) -> None:
        """Makes every move that is safe now. A folder that fails does not hold up the others."""
        journal.stop_flushing(self._state)
        routes: dict[tuple[str, str], list[Batch]] = {}
        for batch in journal.pending_batches(self._state, self._run.id):
            routes.setdefault((batch.source, batch.target), []).append(batch)
            self._total += batch.count
        for (source, target), batches in routes.items():
            try:
                self._follow(source, target, batches, progress, resumed)
            except OSError as error:
                self._fail(source, target, error)
        if self._run.kind == FILING:
            # It is decided afresh next time, by when the user may have dealt with the message.
            for batch in journal.pending_batches(self._state, self._run.id):
                journal.settle(self._state, batch, ((), (), ()), {}, finished=False)
        self._outcome.waiting = merged(self._waiting)

    def abandon(self, folder: str | None = None) -> None:
        """Gives up the pending moves (to `folder`), keeping the record of any that a crash hid."""
        for batch in journal.pending_batches(self._state, self._run.id):
            if folder in (None, batch.target):
                self._reconcile(batch, keep_rest=False)

    def _follow(
        self, source: str, target: str, batches: list[Batch], progress: Progress, resumed: bool
    ) -> None:
        tree = self._tree
        if not tree.exists(source):
            for batch in batches:
                self._reconcile(batch, keep_rest=False, reason=GONE)
            return
        files = journal.read_columns(self._state, batches[0].id)[1]
        syncer = self._syncer_of(source) or tree.syncer_by_names(source, files)
        if obstacle := self._prepare(source, target, syncer):
            self._waiting.append(obstacle)
            return
        for batch in batches:
            if syncer and self._is_syncing(syncer, source, target):
                self._waiting.append(Obstacle(f"Waiting for {syncer.name} to finish"))
                return
            try:
                progress("Moving", self._done, self._total)
                self._move(batch, syncer, resumed)
            except BaseException:
                # If this fails too, the next run finds out the same from the disk.
                with suppress(OSError, DatabaseError, MailsortError):
                    self._state.rollback()
                    self._finders.clear()
                    journal.set_stopped(self._state, self._run.id, self._run.kind != FILING)
                    if batch in journal.pending_batches(self._state, self._run.id):
                        self._reconcile(batch, keep_rest=True)
                    self._state.commit()
                raise

    def _prepare(self, source: str, target: str, syncer: Syncer | None) -> Obstacle | None:
        tree, path = self._tree, self._tree.path(target)
        if syncer and (bar := syncer.bar_to_making(path, target)):
            return bar
        if not tree.exists(target):
            if self._run.kind == FILING:
                raise FileNotFoundError(errno.ENOENT, "the folder no longer exists")
            tree.require_layout(target)
            journal.note_created(self._state, self._run.id, target)
            self._state.commit()
        make_folder(tree.account(target), path)
        # Tools that drop empty directories, such as git, leave folders without `new`.
        make_folder(tree.account(source), tree.path(source))
        # An undo has one target for all its folders, and listing that once is enough.
        listing = target not in self._filled
        return syncer.obstacle(tree.path(source), path, target, listing=listing) if syncer else None

    def _is_syncing(self, syncer: Syncer, source: str, target: str) -> bool:
        # Checking every folder's lock file is too slow to repeat for each of hundreds of small batches.
        if time.monotonic() < self._next_look.get(syncer.layout, 0):
            return False
        folders = [self._tree.path(source), self._tree.path(target)]
        if not self._was_quiet and not syncer.is_running(folders):
            time.sleep(_QUIET_SECONDS)
            self._was_quiet = True
        if not self._was_quiet or syncer.is_running(folders):
            return True
        self._next_look[syncer.layout] = time.monotonic() + _QUIET_SECONDS
        return False

    def _move(self, batch: Batch, syncer: Syncer | None, resumed: bool) -> None:
        columns = journal.read_columns(self._state, batch.id)
        result = self._mover(batch, syncer).move(Moves(*columns), batch.since, resumed=resumed)
        journal.settle(self._state, batch, columns, result.moved, finished=True)
        self._state.commit()
        self._skip(batch, columns, result.skipped)
        self._done += batch.count
        self._filled.add(batch.target)
        self.moved_any |= bool(result.moved)

    def _reconcile(self, batch: Batch, *, keep_rest: bool, reason: str = "") -> None:
        """Settles what the disk shows to have moved. With a `reason`, the rest is skipped for good."""
        columns = journal.read_columns(self._state, batch.id)
        moved = self._mover(batch, None).arrived(Moves(*columns), batch.since)
        rest = [index for index in range(batch.count) if index not in moved]
        journal.settle(self._state, batch, columns, moved, finished=bool(reason))
        if keep_rest and rest:
            journal.add_batch(self._state, self._run.id, batch, journal.select(columns, rest))
        self._state.commit()
        self._skip(batch, columns, dict.fromkeys(rest if reason else (), reason))
        self.moved_any |= bool(moved)

    def _fail(self, source: str, target: str, error: OSError) -> None:
        cause = _CAUSES.get(error.errno or 0) or error.strerror or str(error)
        if self._run.kind == FILING:
            for batch in journal.pending_batches(self._state, self._run.id):
                if (batch.source, batch.target) == (source, target):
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
            self._outcome.skipped += [
                Skipped(keys[i], f"{folder}/{files[i]}", why) for i, why in reasons.items()
            ]

    def _mover(self, batch: Batch, syncer: Syncer | None) -> Mover:
        source, target = self._finder(batch.source), self._finder(batch.target)
        return Mover(
            source,
            target,
            # Flagged mail is not sorted away, but an undo returns it.
            keep_flagged=self._run.kind != UNDO,
            served=self._tree.account(batch.source).served or has_dovecot_marks(source.folder),
            refusal=partial(syncer.refusal, target.folder) if syncer else None,
        )

    def _finder(self, folder: str) -> Finder:
        if folder not in self._finders:
            self._finders[folder] = finder_for(self._tree.path(folder), partial(self._claimed, folder))
        return self._finders[folder]

    def _claimed(self, folder: str) -> Iterator[str]:
        """The files in `folder` that this run, or the one it undoes, knows by name."""
        for run in (self._run.id, self._run.undoes):
            for batch in journal.batches_of(self._state, run) if run else ():
                if folder in (batch.source, batch.target):
                    yield from journal.read_columns(self._state, batch.id)[1 if folder == batch.source else 2]
