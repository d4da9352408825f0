"""The connections of one command: opened only with consent, when first needed, and shared by its runs."""

from __future__ import annotations

from sqlite3 import Connection
from typing import TYPE_CHECKING

from mailsort.mailbox.opening import Mailbox
from mailsort.progress import Progress
from mailsort.server.accounts import ServerAccount
from mailsort.server.failures import InterruptedSessionError, ServerError
from mailsort.store import servers
from mailsort.store.marks import set_special_use

if TYPE_CHECKING:
    from mailsort.server.session import Session


class Sessions:
    def __init__(self, mailbox: Mailbox, progress: Progress) -> None:
        self._mailbox, self._progress = mailbox, progress
        self._open: dict[str, Session] = {}
        self._broken: set[str] = set()
        self.failures: dict[str, ServerError] = {}
        """The servers that are not tried again, by identity."""
        self.used = False

    def of(self, account: ServerAccount, state: Connection) -> Session:
        """Raises ServerError. It commits `state`."""
        identity = account.identity
        if identity in self.failures:
            raise self.failures[identity]
        if identity not in self._open:
            if servers.namespace_of(state, identity) is None:
                raise ServerError(f"mailsort may not connect to {account.title}.", "Run `mailsort connect`.")
            self._progress("Signing in", 0, 0)
            self.used = True
            try:
                # A server that hung up may have done so because a command was too long for it.
                self._open[identity] = open_session(self._mailbox, account, state, identity in self._broken)
            except InterruptedSessionError:
                raise
            except ServerError as error:
                self.failures[identity] = error
                raise
        return self._open[identity]

    def drop(self, account: ServerAccount) -> None:
        """Closes a connection that broke, or that an exception left in the middle of a command."""
        self._broken.add(account.identity)
        if session := self._open.pop(account.identity, None):
            session.close(politely=False)

    def give_up(self, account: ServerAccount, error: ServerError) -> None:
        self.drop(account)
        self.failures[account.identity] = error

    def refresh(self, account: ServerAccount) -> None:
        """After a sync, which may have made folders, or taken longer than the server would wait."""
        if session := self._open.get(account.identity):
            try:
                session.list_folders()
            except ServerError:
                self.drop(account)

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()


def open_session(
    mailbox: Mailbox, account: ServerAccount, state: Connection, short_commands: bool = False
) -> Session:
    """Signs in, and records the consent together with what the server says of its folders."""
    from mailsort.server.session import Session

    session, tree = Session(account.access, short_commands=short_commands), mailbox.tree
    servers.allow(state, account.identity, session.namespace)
    uses = {
        folder: session.folders.get(
            account.syncer.server_name(path, session.namespace, session.folders) or "", ""
        )
        for folder, path in tree.paths().items()
        if tree.account(folder) is tree.account(account.inbox) and account.syncer.is_set_to_sync(path)
    }
    set_special_use(state, uses)
    state.commit()
    return session
