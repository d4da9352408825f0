"""What each folder of an account is to filing."""

from pathlib import Path

import msgspec

from mailsort.maildir.names import BIN, INBOX
from mailsort.maildir.tree import Tree


class Roles(msgspec.Struct, frozen=True):
    inbox: str
    ordinary: list[str]
    """The folders that can be destinations."""
    bins: list[str]
    special: list[str]
    paths: dict[str, Path]

    def find(self, typed: str) -> str | None:
        """The inbox or ordinary folder that a rule names: in any case, and with or without its parents."""
        wanted = typed.strip().strip("/").casefold()
        if wanted == INBOX.casefold():
            return self.inbox
        names = [(name, name.casefold()) for name in (self.inbox, *self.ordinary)]
        found = [name for name, folded in names if wanted in (folded, folded.replace("/", "."))]
        found = found or [name for name, folded in names if folded.endswith(f"/{wanted}")]
        return found[0] if len(found) == 1 else None


def accounts_of(tree: Tree) -> list[Roles]:
    """The accounts that have an inbox."""
    paths = tree.paths()
    return [roles_around(tree, inbox, paths) for inbox in tree.inboxes()]


def roles_around(tree: Tree, folder: str, paths: dict[str, Path]) -> Roles:
    """The account that `folder` is in, given the `paths` of the tree."""
    account = tree.account(folder)
    roles = Roles(tree.name_of(account.layout.inbox), [], [], [], {})
    names = sorted(name for name in paths if name.isprintable() and tree.account(name) is account)
    bins = {tree.child(name, BIN).casefold() for name in names}
    for name in names:
        roles.paths[name] = paths[name]
        if tree.is_special(name):
            roles.special.append(name)
        elif name != roles.inbox:
            (roles.bins if name.casefold() in bins else roles.ordinary).append(name)
    return roles
