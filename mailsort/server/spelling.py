"""What the server calls a folder. This never connects."""

from collections.abc import Iterable
from sqlite3 import Connection

import msgspec

from mailsort.mailbox.opening import Mailbox
from mailsort.maildir.layouts import MAILDIR_PLUS_PLUS
from mailsort.maildir.names import INBOX, from_imap
from mailsort.maildir.syncers.access import Namespace
from mailsort.server.accounts import server_account, syncers_of
from mailsort.store import servers


class ServerName(msgspec.Struct, frozen=True):
    name: str
    """In Unicode, with the server's prefix and delimiter."""
    certain: bool
    """False if those two are a guess, which `mailsort connect` would settle."""


def server_names(mailbox: Mailbox, folders: Iterable[str]) -> dict[str, ServerName]:
    with mailbox.state() as state:
        return {folder: _server_name(mailbox, state, folder) for folder in folders}


def _server_name(mailbox: Mailbox, state: Connection, folder: str) -> ServerName:
    tree = mailbox.tree
    path, layout = tree.path(folder), tree.account(folder).layout
    levels = list(map(from_imap, layout.levels(path)))
    if levels == [INBOX]:
        return ServerName(INBOX, True)
    for syncer in syncers_of(tree, folder)[:1]:
        account = server_account(mailbox, folder, syncer)
        known = account and servers.namespace_of(state, account.identity)
        name = account and syncer.server_name(path, known or Namespace(), ())
        if name:
            return ServerName(name, bool(known))
        if syncer.has_server:
            return ServerName((known or Namespace()).delimiter.join(levels), False)
    # Dovecot's delimiter is that of its layout, unless a namespace sets another.
    prefix = f"{INBOX}." if layout.style == "maildir++-flat" else ""
    delimiter = "." if layout.style in MAILDIR_PLUS_PLUS else "/"
    return ServerName(prefix + delimiter.join(levels), tree.account(folder).served)
