"""Brings the ledger up to date: what is new, what mailsort moved and what the user did."""

import os
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from msgspec.structs import replace

from mailsort.classifier.decision import Standing
from mailsort.filing.account import FilingAccount
from mailsort.filing.changes import Changes, find_changes
from mailsort.maildir.files import MailFile
from mailsort.maildir.names import is_refuse_folder
from mailsort.moving.plan import FILING
from mailsort.progress import Progress, silently
from mailsort.store import choices, decisions
from mailsort.store.ledger import Entry, Position
from mailsort.store.placements import Placement, moves_made

UNDECIDED = (Standing.DUE, Standing.HELD)


def update_ledger(account: FilingAccount, progress: Progress = silently) -> Position:
    """Costs a `stat` for each directory if nothing has changed. Hold `filing_lock` while calling it."""
    earlier = account.ledger.position()
    position = earlier or Position()
    # The journal is read first: a move that it shows is then sure to show on the disk too.
    moves = list(moves_made(account.state, since=position.followed))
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
        _Comparison(account, touched, position.revision).record(moves, old, left, first=earlier is None)
    if moves:
        position = replace(position, followed=moves[-1].time)
    if position != earlier:
        account.ledger.advance(position)
    account.state.commit()
    return position


look = update_ledger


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
    decisions.add_correspondents(account.state, changes.correspondents)
    return left


class _Comparison:
    """Compares where some messages are with where the ledger has them."""

    def __init__(self, account: FilingAccount, keys: set[str], revision: int) -> None:
        self._account, self._revision = account, revision
        self._places, self._before = account.listings.folders_of(keys), account.ledger.entries(keys)
        self._entries = dict(self._before)
        roles = account.roles
        self._special, self._ordinary = set(roles.special), set(roles.ordinary)
        self._refuse = set(filter(is_refuse_folder, roles.special))
        # Of several copies, the one in an ordinary folder says where a message belongs.
        order = [*roles.ordinary, *roles.bins, roles.inbox, *self._refuse, *(self._special - self._refuse)]
        self._rank = {folder: rank for rank, folder in enumerate(order)}.__getitem__

    def record(self, moves: Iterable[Placement], old: set[str], left: set[str], *, first: bool) -> None:
        self._follow(moves)
        self._follow_renames()
        for key, folders in self._places.items():
            home = min(folders, key=self._rank)
            if entry := self._entries.get(key):
                self._entries[key] = self._updated(entry, folders, home)
            elif home == self._account.inbox:
                # What has just left another folder, or lies in the junk as well, was fetched by the user.
                new = key not in old and key not in left and self._refuse.isdisjoint(folders)
                self._note(key, home, Standing.DUE if new else Standing.FOUND)
            elif first or home in self._refuse or home not in self._special:
                # Sent and Gmail's All Mail get a copy of new mail, perhaps before the inbox does.
                self._note(key, home, Standing.FOUND)
        self._account.ledger.write(e for key, e in self._entries.items() if e != self._before.get(key))

    def _note(self, key: str, folder: str, standing: Standing, former: str | None = None) -> None:
        self._entries[key] = Entry(key, folder, standing, former, self._revision)

    def _follow(self, moves: Iterable[Placement]) -> None:
        account = self._account
        renames, tree = choices.Renames(account.state), account.mailbox.tree
        ours = tree.account(account.inbox)
        names: dict[tuple[str, float], str | None] = {}
        for move in moves:
            if (batch := (move.folder, move.time)) not in names:
                names[batch] = renames.follow(*batch) if tree.account(move.folder) is ours else None
            if folder := names[batch]:
                entry = self._entries.get(move.key)
                if move.undone and entry and entry.standing in (Standing.FILED, Standing.MOVED):
                    self._note(move.key, folder, Standing.MOVED, renames.follow(move.source, move.time))
                else:
                    self._note(move.key, folder, Standing.FILED if move.kind == FILING else Standing.FOUND)

    def _follow_renames(self) -> None:
        """A folder is renamed if it is gone, and its mail makes up most of another."""
        account = self._account
        flows = Counter(
            (entry.folder, folder)
            for key, entry in self._entries.items()
            if entry.folder not in account.roles.paths
            for folder in self._places.get(key, set()) & self._ordinary
        )
        renamed: dict[str, str] = {}
        for (old, new), count in flows.most_common():
            if old not in renamed and 2 * count > account.listings.size(new):
                renamed[old] = new
                choices.note_rename(account.state, old, new)
                account.ledger.rename(old, new)
        for key, entry in self._entries.items() if renamed else ():
            former = entry.former and renamed.get(entry.former, entry.former)
            self._entries[key] = replace(entry, folder=renamed.get(entry.folder, entry.folder), former=former)

    def _updated(self, entry: Entry, folders: set[str], home: str) -> Entry:
        inbox = self._account.inbox
        if entry.standing in UNDECIDED and home == inbox:
            return replace(entry, standing=Standing.DUE)
        # A move over IMAP is a copy, then a deletion. So a copy is no move yet, unless made from the inbox.
        if entry.folder in folders and (entry.folder != inbox or home == inbox or entry.former):
            return entry
        teaches = home in self._ordinary or self._special.isdisjoint((entry.folder, home))
        standing = Standing.MOVED if teaches else Standing.FOUND
        return Entry(entry.key, home, standing, entry.folder, self._revision)
