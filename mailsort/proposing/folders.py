"""The tree of a proposal. A folder's label is its position, which no edit changes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from mailsort.maildir.names import BIN
from mailsort.maildir.tree import Tree
from mailsort.proposing.scope import Scope, is_inside

TOP = -3
"""The parent of the folders at the top of the account."""


@dataclass(frozen=True)
class Folder:
    name: str
    """One level."""
    parent: int
    existing: str = ""
    """The whole name, if the account has this level already."""
    closed: bool = False
    """It gets no mail. It is in the tree as a parent, or so that its name is not used again."""
    sealed: bool = False
    """Nor do new subfolders of it."""
    edited: bool = False
    """The user has shaped or named it, so asking for fewer or more folders leaves it alone."""
    left_alone: bool = False
    """Its mail, and that of its subfolders, stays where it is."""
    dissolved: bool = False
    """The user called it a bad grouping, and its mail has gone to other folders."""

    @property
    def exists(self) -> bool:
        return bool(self.existing)


@dataclass(frozen=True)
class FolderTree:
    """The account's own folders and the new ones. A new one that has lost its mail keeps its label."""

    folders: tuple[Folder, ...]
    base: int
    """The parent of the new top-level folders."""

    @classmethod
    def of_account(cls, tree: Tree, scope: Scope) -> "FolderTree":
        """The folders that exist, and any levels of the base that do not."""
        roles, account = scope.roles, tree.account(scope.source).name
        labels, folders = {account: TOP}, list[Folder]()
        existing = {name[:at] for name in roles.paths for at, sign in enumerate(f"{name}/") if sign == "/"}
        no_mail, own_purpose = {roles.inbox, *roles.bins, *scope.sources}, roles.purpose_of(scope.source)

        def label_of(name: str) -> int:
            if name not in labels:
                above, _, level = name.rpartition("/")
                purpose = roles.purpose_of(name)
                sealed = purpose is not None and not (
                    purpose == own_purpose and is_inside(name, scope.source)
                )
                closed = sealed or name in no_mail
                folders.append(
                    Folder(level, label_of(above), name if name in existing else "", closed, sealed)
                )
                labels[name] = len(folders) - 1
            return labels[name]

        for name in roles.paths:
            label_of(name)
        base = label_of(scope.base or account)
        return cls(tuple(folders), base)

    def __getitem__(self, label: int) -> Folder:
        return self.folders[label]

    def __len__(self) -> int:
        return len(self.folders)

    def __iter__(self) -> Iterator[Folder]:
        return iter(self.folders)

    def children(self, label: int) -> list[int]:
        return self._children.get(label, [])

    def subtree(self, label: int) -> list[int]:
        """The folder and all below it."""
        return [label, *(below for child in self.children(label) for below in self.subtree(child))]

    def ancestry(self, label: int) -> list[int]:
        """The folders from the top of the account down to this one."""
        return [] if label == TOP else [*self.ancestry(self[label].parent), label]

    def path(self, label: int) -> str:
        """What the user types for it: its levels below the base, or else from the top after a slash."""
        levels = self.ancestry(label)
        if self.base in levels[:-1]:
            levels = levels[levels.index(self.base) + 1 :]
        elif self.base != TOP:
            return "".join(f"/{self[level].name}" for level in levels)
        return "/".join(self[level].name for level in levels)

    def whole_name(self, label: int, tree: Tree, source: str) -> str:
        """Its name in the Maildir, in the account of `source`."""
        folder = self[label]
        if folder.exists:
            return folder.existing
        if folder.parent == TOP:
            return tree.top_level(source, folder.name)
        return tree.child(self.whole_name(folder.parent, tree, source), folder.name)

    def heading(self, parent: int) -> str:
        """The name that the folders in `parent` stand under, and so should not repeat."""
        return "" if parent in (TOP, self.base) else self[parent].name

    def child_named(self, parent: int, name: str) -> int | None:
        """In any letter case."""
        wanted = name.casefold()
        return next((label for label in self.children(parent) if self[label].name.casefold() == wanted), None)

    def names_in(self, parent: int) -> list[str]:
        """What a new folder there cannot be called."""
        return [BIN, *(self[label].name for label in self.children(parent))]

    def adding(self, folder: Folder) -> tuple["FolderTree", int]:
        return replace(self, folders=(*self.folders, folder)), len(self)

    def changing(self, label: int, **changes: Any) -> "FolderTree":
        changed = replace(self[label], **changes)
        return replace(self, folders=(*self.folders[:label], changed, *self.folders[label + 1 :]))

    def without(self, labels: Iterable[int]) -> "FolderTree":
        """These new folders give up their names and their place in the tree."""
        gone = set(labels)
        folders = (_REMOVED if label in gone else folder for label, folder in enumerate(self.folders))
        return replace(self, folders=tuple(folders))

    @cached_property
    def _children(self) -> dict[int, list[int]]:
        children: dict[int, list[int]] = {}
        for label, folder in enumerate(self.folders):
            if folder.name:
                children.setdefault(folder.parent, []).append(label)
        return children


_REMOVED = Folder("", TOP, closed=True)
