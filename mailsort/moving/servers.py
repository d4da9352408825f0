"""The work around a move on the server: the sync before it, and the one that brings it down."""

from contextlib import ExitStack
from pathlib import Path
from sqlite3 import Connection
from typing import Self

from mailsort.mailbox.opening import Mailbox
from mailsort.moving.sync_setup import SyncSetup
from mailsort.moving.transit import Transit
from mailsort.progress import Progress
from mailsort.server.accounts import ServerAccount
from mailsort.server.failures import ServerError
from mailsort.server.sessions import Sessions
from mailsort.server.syncing import sync
from mailsort.store import servers, transfers
from mailsort.store.transfers import Transfer


class Servers:
    """What one command knows of the servers that it uses. Do not hold the Maildir's lock while it syncs."""

    def __init__(self, mailbox: Mailbox, progress: Progress) -> None:
        self._mailbox, self._progress = mailbox, progress
        self.sessions = Sessions(mailbox, progress)
        self.closing = ExitStack()
        self.closing.callback(self.sessions.close)
        self.to_sync: dict[str, ServerAccount] = {}
        """The accounts whose moves wait for the first sync, by identity."""
        self.synced: set[str] = set()
        self.warnings: list[str] = []
        self.brought_down = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.closing.close()

    def sync_first(self) -> None:
        """Lets each side hear of the other's changes, and shows whether the syncer takes in new folders."""
        for identity, account in self.to_sync.items():
            self._warn(sync(self._mailbox, account.syncer, self._progress))
            self.synced.add(identity)
            self.sessions.refresh(account)
        self.to_sync.clear()

    def bring_down(self, *, run_syncer: bool = True) -> bool:
        """Deals with whatever is in transit, and says whether the Maildir then shows all of it."""
        arrived = True
        for transits in self._transits().values():
            try:
                arrived &= self._bring_down(transits, run_syncer)
            except ServerError as error:
                self.sessions.drop(transits[0].account)
                self._warn(f"{error.message} What you have changed here since the move has not reached it.")
                arrived = False
        return arrived

    def mail_in(self, state: Connection, folder: str) -> int | None:
        """How many undeleted messages the server has in `folder`. None if it cannot be asked."""
        setup = SyncSetup(self._mailbox.refreshed(), folder)
        if not (setup.on_server and setup.account):
            return 0
        try:
            session = self.sessions.of(setup.account, state)
            name = setup.account.syncer.server_name(setup.path, session.namespace, session.folders)
            if name is None or name not in session.folders:
                return None if name is None else 0
            session.select(name)
            return len(session.search(session.uids_from(1), "UNDELETED"))
        except ServerError:
            self.sessions.drop(setup.account)
            return None

    def _bring_down(self, transits: list[Transit], run_syncer: bool) -> bool:
        def watch(stage: str, done: int, total: int) -> None:
            self._progress(stage, done, total)
            for transit in transits:
                transit.glance()

        syncer = transits[0].account.syncer
        self._pass_on(transits)
        if run_syncer and any(transit.transfers for transit in transits):
            # A change that is made during the sync takes another to come back down.
            folders = self._folders(transits)
            for _ in range(2):
                self._warn(failure := sync(self._mailbox, syncer, watch, folders))
                self.brought_down = True
                if not self._pass_on(transits, just_synced=not failure):
                    break
        arrived = not any(transit.transfers for transit in transits)
        if run_syncer and not arrived:
            self._warn(
                f"The mail has moved on the server. The Maildir shows that once {syncer.name} has run."
            )
        return arrived

    def _pass_on(self, transits: list[Transit], *, just_synced: bool = False) -> bool:
        """Says whether the user had changed anything."""
        changed = False
        with self._mailbox.state() as state:
            for transit in transits:
                transit.look()
                changed |= transit.changed
                transit.pass_on(self.sessions, state)
                transit.forget_arrived(state, just_synced=just_synced)
        return changed

    def _transits(self) -> dict[str, list[Transit]]:
        """By the identity of the account."""
        by_source: dict[str, list[Transfer]] = {}
        found: dict[str, list[Transit]] = {}
        with self._mailbox.state() as state:
            for transfer in transfers.in_transit(state):
                by_source.setdefault(transfer.source, []).append(transfer)
            mailbox = self._mailbox.refreshed() if by_source else self._mailbox
            for source, moved in by_source.items():
                account = SyncSetup(mailbox, source).account
                if account is None:
                    for transfer in moved:
                        transfers.remove(state, transfer.batch)
                elif servers.namespace_of(state, account.identity):
                    found.setdefault(account.identity, []).append(Transit(mailbox, account, source, moved))
        return found

    def _folders(self, transits: list[Transit]) -> list[Path]:
        """Sources first, so that the old files are soon gone."""
        moved = [transfer for transit in transits for transfer in transit.transfers]
        names = dict.fromkeys([*(each.source for each in moved), *(each.target for each in moved)])
        return list(map(self._mailbox.tree.path, names))

    def _warn(self, warning: str | None) -> None:
        if warning and warning not in self.warnings:
            self.warnings.append(warning)
