"""What each folder of an account is for. Proposing, filing and the front ends all go by this."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import msgspec

from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.views import find_views
from mailsort.maildir.files import scan_live_mail
from mailsort.maildir.names import BIN, INBOX
from mailsort.maildir.purposes import Purpose, may_name_view
from mailsort.maildir.tree import Tree
from mailsort.store.choices import Renames, folder_choices
from mailsort.store.marks import special_uses

__all__ = ["Purpose", "Roles", "account_roles", "bin_of", "is_bin", "named_levels", "roles_of"]

_VIEW_USES = ("all", "flagged", "important")


class Roles(msgspec.Struct, frozen=True):
    """The folders of one account. Each is the inbox, ordinary, a bin or special."""

    tree: Tree
    inbox: str
    paths: dict[str, Path]
    ordinary: list[str]
    """Those that can be destinations."""
    bins: list[str]
    special: dict[str, Purpose]
    """Those that get no mail and teach nothing, and what each is for."""
    attracting: list[str]
    """The ordinary folders that a proposal may put mail in: all that the user has not switched off."""
    closed: dict[str, Purpose]
    """The levels that the server or `never` has made special, with whatever is or will be in them."""
    renamed: dict[str, str]
    """Today's name of each folder that the config file may still know by an earlier one."""

    def find(self, typed: str) -> str | None:
        """The folder that a rule names: in any case, and with or without its parents.

        That may be the inbox or an archive, but no other special folder.
        """
        if _fold(typed) == _fold(INBOX):
            return self.inbox
        archives = (name for name, purpose in self.special.items() if purpose == Purpose.ARCHIVE)
        allowed = {self.inbox, *self.ordinary, *archives}
        found = {self.renamed.get(name, name) for name in _named(typed, {*self.paths, *self.renamed})}
        found &= allowed
        return found.pop() if len(found) == 1 else None

    def purpose_of(self, folder: str) -> Purpose | None:
        """What a folder is special for, or would be if it were made."""
        if folder in self.paths:
            return self.special.get(folder)
        by_name = self.tree.purposes(self.tree.account(self.inbox), (*self.special, folder))
        return _inherited(self.closed, folder) or by_name.get(folder)


def account_roles(mailbox: Mailbox) -> list[Roles]:
    """The roles in each account that has an inbox."""
    return _roles(mailbox, mailbox.tree.inboxes())


def roles_of(mailbox: Mailbox, folder: str) -> Roles:
    """The roles in the account that `folder` belongs to."""
    tree = mailbox.tree
    return _roles(mailbox, [tree.name_of(tree.account(folder).layout.inbox)])[0]


def is_bin(tree: Tree, folder: str) -> bool:
    """Whether it is a `miscellaneous`, which a layout without subfolders spells `Parent-miscellaneous`."""
    name = folder.rpartition("/")[2].casefold()
    return name == BIN or (name.endswith(f"-{BIN}") and tree.account(folder).layout.style == "flat")


def bin_of(tree: Tree, source: str) -> str:
    """The bin of a folder. A bin is its own bin."""
    return source if is_bin(tree, source) else tree.destination(tree.child(source, BIN))


def named_levels(typed: str, folders: Iterable[str]) -> list[str]:
    """What a name in `never` stands for: folders, or parents that are no folders themselves."""
    return _named(typed, {level for folder in folders for level in _lineage(folder)})


def _roles(mailbox: Mailbox, inboxes: Collection[str]) -> list[Roles]:
    tree = mailbox.tree
    paths = dict(sorted(tree.paths().items()))
    with mailbox.state() as state:
        choices, uses, former = folder_choices(state), special_uses(state), Renames(state).former_names()
    # Under a syncer, a renamed folder leaves an empty one behind.
    renamed = {
        old: new
        for old, new in former.items()
        if old not in choices and not (old in paths and any(scan_live_mail(paths[old])))
    }
    closed = {name: Purpose.VIEW if use in _VIEW_USES else Purpose(use) for name, use in uses.items()}
    for typed in mailbox.config.never:
        for level in named_levels(typed, (*paths, *renamed)):
            closed[level] = Purpose.NEVER
        closed |= {
            new: Purpose.NEVER for old, new in renamed.items() if _inherited(closed, old) == Purpose.NEVER
        }

    def of_account(inbox: str) -> Roles:
        account = tree.account(inbox)
        own = {name: path for name, path in paths.items() if tree.account(name) is account}
        special = tree.purposes(account, own)
        for name in own if closed else ():
            purpose = _inherited(closed, name)
            # Sent and Trash keep their purpose: it tells whom the user writes to, and what they delete.
            if purpose and (purpose != Purpose.NEVER or special.get(name) in (None, Purpose.ARCHIVE)):
                special[name] = purpose
        special.pop(inbox, None)
        homes = {name: path for name, path in own.items() if name not in special}
        bins = [name for name in homes if name != inbox and is_bin(tree, name)]
        ordinary = [name for name in homes if name != inbox and name not in bins]
        views = find_views(
            mailbox.cache_path,
            homes,
            [name for name in ordinary if not choices.get(name) or may_name_view(name)],
        )
        special |= dict.fromkeys(sorted(views), Purpose.VIEW)
        ordinary = [name for name in ordinary if name not in views]
        attracting = [name for name in ordinary if choices.get(name, True) and name not in renamed]
        return Roles(tree, inbox, own, ordinary, bins, special, attracting, closed, renamed)

    return list(map(of_account, inboxes))


def _named(typed: str, names: Collection[str]) -> list[str]:
    """Those that are called so as a whole or, failing that, at their end."""
    wanted, folded = _fold(typed), {name: _fold(name) for name in names}
    whole = [name for name in names if wanted in (folded[name], folded[name].replace("/", "."))]
    return whole or [name for name in names if folded[name].endswith(f"/{wanted}")]


def _inherited(purposes: dict[str, Purpose], folder: str) -> Purpose | None:
    return next((purposes[level] for level in _lineage(folder) if level in purposes), None)


def _lineage(folder: str) -> Iterator[str]:
    """The folder, and each level above it."""
    while folder:
        yield folder
        folder = folder.rpartition("/")[0]


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip().strip("/").casefold()
