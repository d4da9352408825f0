"""What the runner asks of the two ways to move mail, and the first of them: renaming files."""

import errno
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import partial
from sqlite3 import Connection

from mailsort.mailbox.opening import Mailbox
from mailsort.maildir.files import scan_mail, unique_part
from mailsort.maildir.finder import Finder
from mailsort.maildir.folders import make_folder
from mailsort.maildir.move import Moves, Renamer, Result
from mailsort.maildir.syncers.syncer import Obstacle, Syncer
from mailsort.moving.lookup import CLOCK_SLACK_SECONDS, finder_for, recent_keys
from mailsort.moving.plan import FILING, RENAME, UNDO
from mailsort.moving.sync_setup import SyncSetup
from mailsort.moving.transit import left_behind
from mailsort.progress import Progress
from mailsort.store import journal
from mailsort.store.journal import Batch, Run

# mbsync locks one folder after another, so a single check can fall between two.
_QUIET_SECONDS = 0.1


class UnusableFolderError(Exception):
    """Waiting would not help, so the moves to or from a folder are given up."""

    def __init__(self, reason: str, *, for_good: bool = False) -> None:
        """Unless it is `for_good`, an undo can be tried again."""
        super().__init__(reason)
        self.for_good = for_good


class RunContext:
    """What the movers share during one attempt at one run."""

    def __init__(self, mailbox: Mailbox, state: Connection, run: Run, progress: Progress) -> None:
        self.mailbox, self.tree, self.state, self.run, self.progress = (
            mailbox,
            mailbox.tree,
            state,
            run,
            progress,
        )
        self.finders: dict[str, Finder] = {}
        self._came_back: dict[str, set[str]] = {}
        self._was_quiet = run.kind == FILING
        self._next_check: dict[Syncer, float] = {}

    def holds_flagged(self, batch: Batch) -> bool:
        """Flagged mail is not sorted away, but an undo or a rename takes it along."""
        return not (batch.despite_flag or self.run.kind in (UNDO, RENAME))

    def finder(self, folder: str) -> Finder:
        if folder not in self.finders:
            self.finders[folder] = finder_for(self.tree.path(folder), partial(self._claimed, folder))
        return self.finders[folder]

    def came_back(self, batch: Batch) -> set[str]:
        """The keys of the mail that has reached an undo's target by other means, since the undone run."""
        if batch.target not in self._came_back and not any(scan_mail(self.tree.path(batch.target))):
            self._came_back[batch.target] = set()
        if batch.target not in self._came_back:
            batches = [
                each for each in journal.batches_of(self.state, self.run.id) if each.target == batch.target
            ]
            path, since = (
                self.tree.path(batch.target),
                min(each.since for each in batches) + CLOCK_SLACK_SECONDS,
            )
            ours = {
                unique_part(file[4:])
                for each in batches
                for file in journal.read_columns(self.state, each.id)[2]
            }
            stale = {key for key, folder in left_behind(self.tree, self.state) if folder == batch.target}
            self._came_back[batch.target] = recent_keys(path, since, ours) - stale
        return self._came_back[batch.target]

    def is_syncing(self, syncer: Syncer, source: str, target: str) -> bool:
        # Checking every folder's lock file is too slow to repeat for each of hundreds of small batches.
        if time.monotonic() < self._next_check.get(syncer, 0):
            return False
        folders = [self.tree.path(source), self.tree.path(target)]
        if not self._was_quiet and not syncer.is_running(folders):
            time.sleep(_QUIET_SECONDS)
            self._was_quiet = True
        if not self._was_quiet or syncer.is_running(folders):
            return True
        self._next_check[syncer] = time.monotonic() + _QUIET_SECONDS
        return False

    def _claimed(self, folder: str) -> Iterator[str]:
        """The files in `folder` that this run, or the one it undoes, knows by name."""
        for run in (self.run.id, self.run.undoes):
            for batch in journal.batches_of(self.state, run) if run else ():
                if folder in (batch.source, batch.target):
                    yield from journal.read_columns(self.state, batch.id)[1 if folder == batch.source else 2]


class Mover(ABC):
    """Moves mail out of one folder. It may write to the state, which the runner commits with the batch."""

    def __init__(self, context: RunContext, setup: SyncSetup) -> None:
        self.context, self.setup = context, setup

    @abstractmethod
    def prepare(self, target: str) -> Obstacle | None:
        """Makes `target` if that is safe, and says what has to happen before mail can follow."""

    @abstractmethod
    def make(self, folder: str) -> None:
        """Makes a new, empty folder."""

    def make_with_parents(self, target: str) -> None:
        """KMail and OfflineIMAP need the parents to be folders too."""
        tree, run, state = self.context.tree, self.context.run, self.context.state
        if tree.exists(target):
            return
        if run.kind == FILING:
            raise FileNotFoundError(errno.ENOENT, "the folder no longer exists")
        tree.require_layout(target)
        parents = [each for each in tree.missing_parents(target) if not self.setup.bar_to_making(each)]
        for folder in (*parents, target):
            journal.note_created(state, run.id, folder)
            state.commit()
            self.make(folder)

    @abstractmethod
    def busy_syncer(self, target: str) -> Syncer | None:
        """The syncer that is at work now, if any."""

    @abstractmethod
    def move(self, batch: Batch, moves: Moves) -> Result:
        """After an exception, `arrived` tells how far this got."""

    @abstractmethod
    def arrived(self, batch: Batch, moves: Moves) -> dict[int, str]:
        """Which moves of an interrupted batch were made, by position, and what each message now is."""


class LocalMover(Mover):
    def __init__(self, context: RunContext, setup: SyncSetup, filled: set[str], *, resumed: bool) -> None:
        """`filled` collects the targets that have been given mail. A `resumed` run may be partly done."""
        super().__init__(context, setup)
        self._filled, self._resumed = filled, resumed

    def prepare(self, target: str) -> Obstacle | None:
        if bar := self.setup.bar_to_making(target):
            return bar
        self.make_with_parents(target)
        # Tools that drop empty directories, such as git, leave folders without `new`.
        for folder in (target, self.setup.source):
            self.make(folder)
        # An undo has one target for all its folders, and listing that once is enough.
        return self.setup.local_obstacle(target, listing=target not in self._filled)

    def make(self, folder: str) -> None:
        make_folder(self.context.tree.account(folder), self.context.tree.path(folder))

    def busy_syncer(self, target: str) -> Syncer | None:
        busy = (
            each for each in self.setup.syncers if self.context.is_syncing(each, self.setup.source, target)
        )
        return next(busy, None)

    def move(self, batch: Batch, moves: Moves) -> Result:
        self._filled.add(batch.target)
        return self._renamer(batch).move(moves, batch.since, resumed=self._resumed)

    def arrived(self, batch: Batch, moves: Moves) -> dict[int, str]:
        return self._renamer(batch).arrived(moves, batch.since)

    def _renamer(self, batch: Batch) -> Renamer:
        setup, target = self.setup, self.context.finder(batch.target)
        return Renamer(
            self.context.finder(batch.source),
            target,
            keep_flagged=self.context.holds_flagged(batch),
            served=setup.served,
            refusal=partial(setup.refusal, target.folder) if setup.syncers else None,
            fixed_letters="".join(letter for syncer in setup.syncers for letter in syncer.keywords),
        )
