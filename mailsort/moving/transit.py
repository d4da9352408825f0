"""The time between a move on the server and the sync that brings it down.

The old file is still in the Maildir then. What the user does to it would be lost, as the syncer can no
longer tell the server, so it is passed on to the moved message.
"""

from __future__ import annotations

import math
import os
import time
from collections.abc import Mapping
from functools import cache
from sqlite3 import Connection
from typing import TYPE_CHECKING

from mailsort.mailbox.opening import Mailbox
from mailsort.maildir.files import SIDES, change_times, flags_of
from mailsort.maildir.syncers.syncer import IMAP_FLAGS, Syncer
from mailsort.maildir.tree import Tree
from mailsort.moving.lookup import finder_for
from mailsort.server.accounts import ServerAccount
from mailsort.server.sessions import Sessions
from mailsort.store import transfers
from mailsort.store.transfers import Sent, Transfer

if TYPE_CHECKING:
    from mailsort.server.session import Session

_MOST_DELETIONS = 20


def left_behind(tree: Tree, state: Connection) -> set[tuple[str, str]]:
    """The key and folder of each file whose message the server has moved away."""
    by_source: dict[str, list[Sent]] = {}
    for transfer in transfers.in_transit(state):
        by_source.setdefault(transfer.source, []).extend(transfer.messages)
    found = set()
    for source, messages in by_source.items():
        finder = finder_for(tree.path(source), tuple)
        found |= {(each.key, source) for each in messages if finder.by_unique(os.fsdecode(each.unique))}
    return found


def send_flags(session: Session, syncer: Syncer, changes: Mapping[int, tuple[str, str]]) -> None:
    """Makes on the server the changes from one set of Maildir flags to another, by UID."""
    meanings = {**IMAP_FLAGS, **syncer.keywords}
    groups: dict[tuple[str, str], list[int]] = {}
    for uid, change in changes.items():
        if change[0] != change[1]:
            groups.setdefault(change, []).append(uid)
    for (before, now), uids in groups.items():
        added = [meanings[letter] for letter in now if letter not in before and letter in meanings]
        removed = [meanings[letter] for letter in before if letter not in now and letter in meanings]
        session.change_flags(uids, added, removed)


class Transit:
    """The confirmed transfers out of one folder."""

    def __init__(self, mailbox: Mailbox, account: ServerAccount, source: str, moved: list[Transfer]) -> None:
        self.account, self.transfers, self._path = account, moved, mailbox.tree.path(source)
        self._tree = mailbox.tree
        records = [
            path for each in mailbox.tree.account(source).syncers for path in each.state_files(self._path)
        ]
        # With a second record of the folder, it may be that syncer which has removed a file.
        self._may_delete = len(set(records)) == 1 and account.syncer.spreads_deletions(self._path)
        self._changes: dict[tuple[int, int], str] = {}
        """The flags that the user has given a message, by its batch and position."""
        self._awaited = {transfer.batch for transfer in moved}
        self._seen: list[int] | None = None
        self._next_look = 0.0

    @property
    def changed(self) -> bool:
        return bool(self._changes)

    def glance(self) -> None:
        """Looks if the folder has changed, but spends at most a tenth of the time on it."""
        if (started := time.monotonic()) >= self._next_look and change_times(self._path) != self._seen:
            self.look()
            self._next_look = started + 10 * (time.monotonic() - started)

    def look(self) -> None:
        """Notes what the user has done to the old files."""
        if not self.transfers:
            return
        self._seen, finder, syncer = (
            change_times(self._path),
            finder_for(self._path, tuple),
            self.account.syncer,
        )
        files = [
            [finder.by_unique(os.fsdecode(each.unique)) for each in one.messages] for one in self.transfers
        ]
        # A syncer changes its state before a file, so what this state does not explain was the user's doing.
        synced = syncer.synced(self._path, self.transfers[0].server_source)
        paired = {uid for uid, _ in synced.pairs.values()}
        may_delete = self._may_delete and synced.complete and len(self._seen) == len(SIDES)
        # A folder that was made anew, or has lost many files at once, more likely met with an accident.
        missing = sum(found.count(None) for found in files)
        may_delete = may_delete and missing <= _MOST_DELETIONS and syncer.has_synced(self._path)
        self._awaited = set()
        # With both files in sight, deleting one is tidying up a duplicate.
        newest = cache(self._newest_download)
        for transfer, found in zip(self.transfers, files, strict=True):
            for each, file in zip(transfer.messages, found, strict=True):
                unsynced = each.uid in paired and synced.validity == transfer.source_validity
                if unsynced:
                    self._awaited.add(transfer.batch)
                if not each.unique:
                    continue
                place = transfer.batch, each.position
                before = self._changes.get(place, each.flags)
                flags = flags_of(file) if file else before + "T"
                deleted = "T" in flags and "T" not in before and unsynced and may_delete
                if not (deleted and newest(transfer.target, transfer.server_target) < each.new_uid):
                    flags = flags.replace("T", "") + ("T" if "T" in before else "")
                if set(flags) == set(each.flags):
                    self._changes.pop(place, None)
                else:
                    self._changes[place] = "".join(sorted(set(flags)))

    def pass_on(self, sessions: Sessions, state: Connection) -> None:
        """Sends the user's changes. A file that is deleted or moved away marks its message as deleted."""
        for transfer in self.transfers:
            changed = [each for each in transfer.messages if (transfer.batch, each.position) in self._changes]
            if not changed:
                continue
            session, target = sessions.of(self.account, state), transfer.server_target
            changes = {e.new_uid: (e.flags, self._changes[transfer.batch, e.position]) for e in changed}
            if target in session.folders and session.select(target) == transfer.target_validity:
                session.catch_up()
                send_flags(session, self.account.syncer, changes)
            for each in changed:
                each.flags = self._changes.pop((transfer.batch, each.position))
            transfers.write(state, transfer, confirmed=True)
            state.commit()

    def forget_arrived(self, state: Connection, *, just_synced: bool) -> None:
        """Drops the transfers that the last look found done in the source, if the target has caught up too.

        After a whole sync it has, even if another device took the mail out of it first.
        """
        newest = cache(self._newest_download)
        for transfer in list(self.transfers):
            if transfer.batch in self._awaited:
                continue
            last = max(each.new_uid for each in transfer.messages)
            if not just_synced and not last <= newest(transfer.target, transfer.server_target) < math.inf:
                continue
            self.transfers.remove(transfer)
            transfers.remove(state, transfer.batch)
        state.commit()

    def _newest_download(self, folder: str, server_name: str) -> float:
        """The highest UID that the syncer has brought down to `folder`. Infinite if a sync was cut short."""
        synced = self.account.syncer.synced(self._tree.path(folder), server_name)
        return max((uid for uid, _ in synced.pairs.values()), default=0) if synced.complete else math.inf
