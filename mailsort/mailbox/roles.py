"""What each folder of an account is for. Proposing, filing and the front ends all go by this."""

from pathlib import Path

import msgspec

from mailsort.mailbox.opening import Mailbox
from mailsort.maildir.names import BIN, INBOX
from mailsort.maildir.tree import Tree


class Roles(msgspec.Struct, frozen=True):
    """The folders of one account. Each is the inbox, ordinary, a bin or special."""

    inbox: str
    paths: dict[str, Path]
    ordinary: list[str] = []
    """Those that can be destinations."""
    bins: list[str] = []
    special: list[str] = []
    """Those that get no mail and teach nothing."""

    @property
    def attracting(self) -> list[str]:
        """The folders that a proposal may put mail in of its own accord."""
        return self.ordinary

    def find(self, typed: str) -> str | None:
        """The inbox or ordinary folder that a rule names: in any case, and with or without its parents."""
        wanted = typed.strip().strip("/").casefold()
        if wanted == INBOX.casefold():
            return self.inbox
        names = [(name, name.casefold()) for name in (self.inbox, *self.ordinary)]
        found = [name for name, folded in names if wanted in (folded, folded.replace("/", "."))]
        found = found or [name for name, folded in names if folded.endswith(f"/{wanted}")]
        return found[0] if len(found) == 1 else None


def account_roles(mailbox: Mailbox) -> list[Roles]:
    """The roles in each account that has an inbox."""
    return accounts_of(mailbox.tree)


def roles_of(mailbox: Mailbox, folder: str) -> Roles:
    """The roles in the account that `folder` belongs to."""
    return roles_around(mailbox.tree, folder, mailbox.tree.paths())


def is_bin(tree: Tree, folder: str) -> bool:
    """Whether it is a `miscellaneous`, which a layout without subfolders spells `Parent-miscellaneous`."""
    name = folder.rpartition("/")[2].casefold()
    return name == BIN or (name.endswith(f"-{BIN}") and tree.account(folder).layout.style == "flat")


def bin_of(tree: Tree, source: str) -> str:
    """The bin of a folder. A bin is its own bin."""
    return source if is_bin(tree, source) else tree.destination(tree.child(source, BIN))


def accounts_of(tree: Tree) -> list[Roles]:
    paths = tree.paths()
    return [roles_around(tree, inbox, paths) for inbox in tree.inboxes()]


def roles_around(tree: Tree, folder: str, paths: dict[str, Path]) -> Roles:
    account = tree.account(folder)
    roles = Roles(tree.name_of(account.layout.inbox), {})
    for name in sorted(name for name in paths if name.isprintable() and tree.account(name) is account):
        roles.paths[name] = paths[name]
        if tree.is_special(name):
            roles.special.append(name)
        elif name != roles.inbox:
            (roles.bins if is_bin(tree, name) else roles.ordinary).append(name)
    return roles
