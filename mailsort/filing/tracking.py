"""Brings the ledger up to date: what is new, what mailsort moved and what the user did."""

import os
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from msgspec.structs import replace

from mailsort.classifier.decision import Standing
from mailsort.filing.account import FilingAccount
from mailsort.filing.changes import Changes, find_changes
from mailsort.maildir.files import MailFile
from mailsort.maildir.purposes import DISCARDED
from mailsort.moving.plan import CHOICE, FILING, RENAME
from mailsort.moving.transit import left_behind
from mailsort.progress import Progress, silently
from mailsort.store import choices
from mailsort.store.ledger import Entry, Position
from mailsort.store.placements import Placement, forget_filings, moves_made, moves_of, predates

UNDECIDED = (Standing.DUE, Standing.HELD)
_DECIDED = (Standing.FILED, Standing.MOVED)
_REMEMBERED = 500
"""So many deleted messages stay on record, so that one which comes back is not taken for new."""
_FORGOTTEN_AT_ONCE = 100
_SYNCER_HEADER_BYTES = 24
"""mbsync's X-TUID line, by which two copies of one delivery may differ."""


def update_ledger(account: FilingAccount, progress: Progress = silently) -> Position:
    """Costs a `stat` for each directory if nothing has changed. Hold `filing_lock` while calling it."""
    earlier = account.ledger.position()
    position = earlier or Position()
    # The journal is read first: a move that it shows is then sure to show on the disk too.
    moves = list(moves_made(account.state, since=position.followed))
    stale = left_behind(account.mailbox.tree, account.state)
    chosen = account.destinations().values() or [position.started or time.time()]
    changes = find_changes(account, progress)
    old: set[str] = set()
    if (started := min(chosen)) > position.started:
        # No destination of the last update remains, so filing has been off.
        old = {key for file, (key, _) in changes.identities.items() if _arrived_before(file, started)}
        account.ledger.set_standing(
            [each.entry.key for each in account.ledger.placed(UNDECIDED)], Standing.FOUND
        )
    position = replace(position, started=max(position.started, *chosen))
    left = _store_listings(account, changes)
    touched = left | {key for key, _ in changes.identities.values()} | {move.key for move in moves}
    if touched:
        position = replace(position, revision=position.revision + 1)
        comparison = _Comparison(account, changes, touched, position.revision)
        comparison.record(moves, old, left, stale, first=earlier is None)
        position = _forget_deleted(account, position)
    if moves:
        position = replace(position, followed=moves[-1].time)
    if position != earlier:
        account.ledger.advance(position)
    account.state.commit()
    return position


def _arrived_before(file: MailFile, moment: float) -> bool:
    """By its ctime, as a syncer may backdate the mtime. In `cur` by either, as reading changes the ctime."""
    if file.side == "cur" and file.mtime_ns / 1e9 < moment:
        return True
    with suppress(FileNotFoundError):
        return os.lstat(file.path).st_ctime < moment
    return True


def _store_listings(account: FilingAccount, changes: Changes) -> set[str]:
    """Stores the new listings, and returns the keys of the files that have gone."""
    left: set[str] = set()
    for directory in changes.dropped:
        left |= account.listings.drop(directory)
    for change in changes.changed:
        rows = ((os.fsencode(f.name), changes.identities.get(f)) for f in change.added)
        left |= account.listings.update(change.directory, change.stamp, change.gone, rows)
    changes.correspondence.save(account.state)
    return left


def _forget_deleted(account: FilingAccount, position: Position) -> Position:
    """Keeps the ledger to the most mail that the account has held, and `_REMEMBERED` messages more.

    Only new mail pushes deleted mail out. A Maildir that is emptied and synced again is thus still known.
    """
    size = account.ledger.size()
    if size <= position.capacity:
        return position
    deleted = account.ledger.deleted()
    capacity = max(position.capacity, size - len(deleted) + _REMEMBERED + _FORGOTTEN_AT_ONCE)
    if (excess := size - (capacity - _FORGOTTEN_AT_ONCE)) > 0:
        account.ledger.forget(deleted[:excess])
        forget_filings(account.state, account.inbox)
    return replace(position, capacity=capacity)


class _Comparison:
    """Compares where some messages are with where the ledger has them."""

    def __init__(self, account: FilingAccount, changes: Changes, keys: set[str], revision: int) -> None:
        self._account, self._changes, self._keys, self._revision = account, changes, keys, revision
        self._copies, self._before = account.listings.copies_of(keys), account.ledger.entries(keys)
        self._entries = dict(self._before)
        roles = account.roles
        self._special, self._ordinary = roles.special, set(roles.ordinary)
        self._discarded = {folder for folder, purpose in roles.special.items() if purpose in DISCARDED}
        # Of several copies, the one in an ordinary folder says where a message belongs.
        others = sorted(roles.special, key=lambda folder: folder not in self._discarded)
        order = [*roles.ordinary, *roles.bins, roles.inbox, *others]
        self._rank = {folder: rank for rank, folder in enumerate(order)}.__getitem__

    def record(
        self,
        moves: list[Placement],
        old: set[str],
        left: set[str],
        stale: set[tuple[str, str]],
        *,
        first: bool,
    ) -> None:
        """`old` mail came while filing was off, and the mail in `left` has just lost a file.

        `stale` has the key and folder of each file whose message a server has moved away.
        """
        self._follow(moves)
        self._leave_out_former_files(stale)
        self._follow_renames()
        just_moved = {move.key for move in moves}
        for key, copies in self._copies.items():
            folders = [copy.folder for copy in copies]
            home = min(folders, key=self._rank)
            if entry := self._entries.get(key):
                self._entries[key] = self._updated(entry, folders, home, key in just_moved)
            elif home == self._account.inbox:
                # What has just left another folder, or lies in the junk as well, was fetched by the user.
                new = key not in old and key not in left and self._discarded.isdisjoint(folders)
                self._note(key, home, Standing.DUE if new else Standing.FOUND)
            elif first or home in self._discarded or home not in self._special:
                # Sent and Gmail's All Mail get a copy of new mail, perhaps before the inbox does.
                self._note(key, home, Standing.FOUND)
        ledger = self._account.ledger
        ledger.write(entry for key, entry in self._entries.items() if entry != self._before.get(key))
        ledger.note_departures(self._keys - self._copies.keys(), self._revision)

    def _note(self, key: str, folder: str, standing: Standing, former: str | None = None) -> None:
        self._entries[key] = Entry(key, folder, standing, former, self._revision)

    def _follow(self, moves: Iterable[Placement]) -> None:
        account = self._account
        renames, tree = choices.Renames(account.state, foreign=True), account.mailbox.tree
        ours = tree.account(account.inbox)
        routes: dict[tuple[str, str, float], list[str]] = {}
        for move in moves:
            if (batch := (move.source, move.folder, move.time)) not in routes:
                names = batch[:2] if tree.account(move.folder) is ours else ()
                routes[batch] = [renames.follow(name, move.time) for name in names]
            if routes[batch]:
                self._follow_move(move, *routes[batch])

    def _follow_move(self, move: Placement, source: str, folder: str) -> None:
        entry = self._entries.get(move.key)
        if move.kind == RENAME and entry and folder != self._account.inbox:
            # With another folder on record, the user had just moved it, which the comparison will show.
            if entry.folder == source:
                revision = entry.revision if entry.standing == Standing.MOVED else self._revision
                self._entries[move.key] = replace(entry, folder=folder, revision=revision)
        elif move.kind == CHOICE or (move.undone and entry and entry.standing in _DECIDED):
            self._note(move.key, folder, Standing.MOVED, source)
        else:
            self._note(move.key, folder, Standing.FILED if move.kind == FILING else Standing.FOUND)

    def _leave_out_former_files(self, stale: set[tuple[str, str]]) -> None:
        """A file that mailsort has moved, and that is there under its old name, shows no move by the user."""
        astray = {
            key
            for key, copies in self._copies.items()
            if (entry := self._entries.get(key)) and all(copy.folder != entry.folder for copy in copies)
        }
        for key, moves in moves_of(self._account.state, astray).items():
            copies = [copy for copy in self._copies.pop(key) if (key, copy.folder) not in stale]
            if copies := [c for c in copies if not predates(c.folder, os.fsdecode(c.name), moves)]:
                self._copies[key] = copies

    def _follow_renames(self) -> None:
        """A folder is renamed if it is gone, and its mail makes up most of another."""
        account = self._account
        flows = Counter(
            (entry.folder, folder)
            for key, entry in self._entries.items()
            if entry.folder not in account.roles.paths
            for folder in {copy.folder for copy in self._copies.get(key, ())}
            if folder in self._ordinary or folder in account.roles.bins
        )
        renamed: dict[str, str] = {}
        for (old, new), count in flows.most_common():
            if old not in renamed and 2 * count > account.listings.size(new):
                renamed[old] = new
                choices.note_renames(account.state, [choices.FolderRename(old, new)])
                account.ledger.rename(old, new)
        for key, entry in self._entries.items() if renamed else ():
            former = entry.former and renamed.get(entry.former, entry.former)
            self._entries[key] = replace(entry, folder=renamed.get(entry.folder, entry.folder), former=former)

    def _updated(self, entry: Entry, folders: list[str], home: str, just_moved: bool) -> Entry:
        inbox = self._account.inbox
        if entry.standing in UNDECIDED and home == inbox:
            return replace(entry, standing=Standing.DUE)
        # A move over IMAP is a copy, then a deletion. So a copy is no move yet, unless made from the inbox.
        if entry.folder in folders and (entry.folder != inbox or home == inbox or entry.former):
            if len(folders) == 1 and not entry.duplicated:
                return entry
            return replace(entry, duplicated=self._is_duplicated(entry, just_moved))
        one_deleted = entry.duplicated or not self._discarded.isdisjoint(folders)
        if home in self._replaced or (one_deleted and (entry.key, home) not in self._arrivals):
            return Entry(entry.key, home, Standing.FOUND, None, self._revision)
        teaches = home in self._ordinary or not (entry.folder in self._special or home in self._special)
        standing = Standing.MOVED if teaches else Standing.FOUND
        return Entry(entry.key, home, standing, entry.folder, self._revision)

    def _is_duplicated(self, entry: Entry, just_moved: bool) -> bool:
        """Whether its copy in another folder is a second delivery, and not the first half of a move."""
        account = self._account
        copies = [copy for copy in self._copies[entry.key] if copy.folder not in self._special]
        others = [copy for copy in copies if copy.folder != entry.folder]
        stayed_behind = just_moved and any((entry.key, copy.folder) not in self._arrivals for copy in others)
        if not others or entry.duplicated or stayed_behind:
            return bool(others)
        files = [account.file(copy.folder, copy.side, os.fsdecode(copy.name)) for copy in copies]
        sizes = [file.size for file in files if file] or [0]
        # A syncer puts all unread mail in `new`. Without one, only a delivery does.
        delivered = any(copy.side == "new" for copy in others) and not account.mailbox.tree.syncer(
            account.inbox
        )
        return delivered or max(sizes) - min(sizes) > _SYNCER_HEADER_BYTES

    @cached_property
    def _replaced(self) -> set[str]:
        return {change.directory.folder for change in self._changes.changed if change.replaced}

    @cached_property
    def _arrivals(self) -> set[tuple[str, str]]:
        """The key and folder of each file that is new in this update."""
        identities = self._changes.identities
        return {
            (identities[file][0], change.directory.folder)
            for change in self._changes.changed
            for file in change.added
            if file in identities
        }
