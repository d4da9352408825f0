"""Which syncers work on a folder, and whether a server moves its mail."""

from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from mailsort.config import Config
from mailsort.mailbox.opening import Mailbox
from mailsort.maildir.syncers.access import Access, Secret
from mailsort.maildir.syncers.syncer import Syncer
from mailsort.maildir.tree import Tree


class ServerAccount(msgspec.Struct, frozen=True):
    """An IMAP account, with the syncer that mirrors it."""

    inbox: str
    syncer: Syncer
    access: Access

    @property
    def title(self) -> str:
        host, user = self.access.host or self.access.names[0], self.access.user
        return f"{user} at {host}" if user else host

    @property
    def identity(self) -> str:
        """What consent is given for. If any of it changes, the user is asked again."""
        access = self.access
        place = f"tunnel {access.names[0]}" if access.tunnel else "{}:{}".format(*access.address)
        return f"{access.user or access.names[0]} {place} {access.security}"


def syncers_of(tree: Tree, folder: str, file_names: Sequence[str] = ()) -> list[Syncer]:
    """Every syncer that would notice a message leaving `folder`: servers first, the last used in front."""
    path, configured = tree.path(folder), () if tree.unsynced else tree.account(folder).syncers
    if not configured:
        return list(filter(None, [tree.syncer(folder, file_names)]))
    found = [syncer for syncer in configured if syncer.is_set_to_sync(path)]
    # One that has no record of the folder can delete nothing in it.
    found = [syncer for syncer in found if syncer.state_files(path)] or found
    found = found or [syncer for syncer in configured if syncer.covers(path)][:1]
    if len(found) > 1:
        found.sort(key=lambda syncer: (not syncer.has_server, -syncer.last_sync(path)))
        found[1:] = [syncer for syncer in found[1:] if syncer.spreads_deletions(path)]
    return found


def moves_on_server(config: Config, syncers: Sequence[Syncer]) -> bool:
    """Whether mail that has these `syncers_of` is for a server to move."""
    return config.moves != "local" and bool(syncers) and syncers[0].has_server


def server_account(mailbox: Mailbox, folder: str, syncer: Syncer) -> ServerAccount | None:
    """None if the syncer's configuration was not found."""
    if syncer.access is None:
        return None
    inbox = mailbox.tree.name_of(mailbox.tree.account(folder).layout.inbox)
    return ServerAccount(inbox, syncer, _with_own_settings(syncer.access, mailbox.config))


def server_accounts(mailbox: Mailbox) -> list[ServerAccount]:
    """The accounts whose servers would move mail of this Maildir."""
    found: dict[str, ServerAccount] = {}
    for folder in mailbox.tree.folders():
        for syncer in syncers_of(mailbox.tree, folder)[:1]:
            if account := server_account(mailbox, folder, syncer):
                found.setdefault(account.identity, account)
    return list(found.values())


def _with_own_settings(access: Access, config: Config) -> Access:
    for own in config.servers:
        if own.account is None or own.account in access.names:
            given = {"host": own.host, "port": own.port, "user": own.user}
            changes: dict[str, object] = {field: value for field, value in given.items() if value}
            if own.user:
                changes["user_command"] = None
            if own.password_command:
                changes |= {
                    "secret": Secret("password_command", command=own.password_command),
                    "mechanism": "",
                }
            elif own.token_command:
                token = Secret("token_command", command=own.token_command)
                changes |= {"secret": token, "mechanism": access.mechanism or "XOAUTH2"}
            access = replace(access, **changes, expressions=access.expressions - changes.keys())
    return access
