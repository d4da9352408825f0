"""Who moves the mail of a folder, and what stands in the way, as far as that shows without connecting."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path
from sqlite3 import Connection

from msgspec.structs import replace

from mailsort.mailbox.opening import Mailbox
from mailsort.maildir.accounts import has_dovecot_marks
from mailsort.maildir.dovecot import index_only_flags
from mailsort.maildir.syncers.syncer import NO_CONFIG_ADVICE, Obstacle, Syncer
from mailsort.server.accounts import moves_on_server, server_account, syncers_of
from mailsort.server.consent import consent_obstacle
from mailsort.server.failures import LOCAL_ADVICE
from mailsort.server.syncing import sync_command


class SyncSetup:
    """The syncers of one source folder."""

    def __init__(self, mailbox: Mailbox, source: str, file_names: Sequence[str] = ()) -> None:
        tree = mailbox.tree
        self._mailbox, self.source, self.path = mailbox, source, tree.path(source)
        self.syncers = syncers_of(tree, source, file_names)
        self.on_server = moves_on_server(mailbox.config, self.syncers)
        self.account = server_account(mailbox, source, self.syncers[0]) if self.syncers else None
        self.served = tree.account(source).served or has_dovecot_marks(self.path)

    def obstacle(self, state: Connection, target: str) -> Obstacle | None:
        """What a move to `target` would have to wait for, other than the sync that mailsort runs itself."""
        if self.on_server:
            return self.server_obstacle(state, target)
        return self.bar_to_making(target) or self.local_obstacle(target)

    def misconfiguration(self, target: str) -> Obstacle | None:
        """What in the syncers' configuration keeps mail from being moved to `target`."""
        path = self._mailbox.tree.path(target)
        if self.on_server and self.account:
            found = [self.syncers[0].download_obstacle(self.path, path)]
            found += (syncer.misconfiguration(self.path, path) for syncer in self._mirrors())
        else:
            found = [syncer.misconfiguration(self.path, path) for syncer in self.syncers]
        return next(filter(None, found), None)

    def bar_to_making(self, target: str) -> Obstacle | None:
        """Why `target` must not even be made empty."""
        if self.served and not self.on_server and (fault := index_only_flags(self.path)):
            advice = (
                "Sync the account to another Maildir with mbsync and run mailsort on that, so that Dovecot "
            )
            return Obstacle(
                f"{fault}, which renaming would lose", advice + "moves the mail.", (), True, (self.source,)
            )
        path = self._mailbox.tree.path(target)
        bars = (syncer.bar_to_making(path, target, subscribed=self.on_server) for syncer in self.syncers)
        return next(filter(None, bars), None)

    def local_obstacle(self, target: str, *, listing: bool = True) -> Obstacle | None:
        """Why a renamed file might not reach every other side. Without `listing`, `target` is not listed."""
        path = self._mailbox.tree.path(target)
        found = [each for s in self.syncers if (each := s.obstacle(self.path, path, target, listing=listing))]
        return max(found, key=lambda obstacle: obstacle.needs_user, default=None)

    def server_obstacle(self, state: Connection, target: str) -> Obstacle | None:
        syncer = self.syncers[0]
        if self.account is None:
            advice = (
                f"{NO_CONFIG_ADVICE.format(name=syncer.name)}\nThen run `mailsort connect`. {LOCAL_ADVICE}"
            )
            return Obstacle(
                f"{syncer.name} syncs this mail with a server that mailsort does not know", advice, (), True
            )
        if any(other.has_server for other in self._mirrors()):
            reason = "Two servers are synced with one folder, and only one of them could move its mail"
            return Obstacle(reason, LOCAL_ADVICE, (), True, (self.source,))
        if found := consent_obstacle(state, self.account):
            return found
        program = sync_command(self._mailbox.config, syncer)[0]
        if not shutil.which(program):
            advice = "Give its whole path in `sync_command`, in mailsort's config file."
            return Obstacle(
                f"mailsort has to run {os.path.basename(program)}, and cannot find it", advice, (), True
            )
        if found := self.misconfiguration(target):
            return replace(found, folders=(target,))
        return self.bar_to_making(target)

    def refusal(self, target: Path, path: str) -> str | None:
        """Why a syncer would mishandle the message at `path`. May raise OSError."""
        if self.on_server:
            return self.syncers[0].download_refusal(path)
        return next(filter(None, (syncer.refusal(target, path) for syncer in self.syncers)), None)

    def _mirrors(self) -> list[Syncer]:
        """The other syncers, except for one that the user had for the same account before."""

        def place(syncer: Syncer) -> tuple[str, str] | None:
            return (syncer.access.host, syncer.access.user) if syncer.access else None

        return [other for other in self.syncers[1:] if place(other) != place(self.syncers[0])]
