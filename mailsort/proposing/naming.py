"""Adding folders to a tree under the best names that are free."""

from collections.abc import Sequence

from mailsort.arrays import Labels
from mailsort.naming.descriptions import Describer
from mailsort.naming.names import distinct_names
from mailsort.proposing.folders import Folder, FolderTree


def add_named(folders: FolderTree, describer: Describer, rows: Labels, parent: int) -> tuple[FolderTree, int]:
    """A new folder for these messages, and its label."""
    return add_offered(folders, offers_for(folders, describer, rows, parent), parent)


def add_offered(
    folders: FolderTree, offers: Sequence[str], parent: int, *, apart: bool = True
) -> tuple[FolderTree, int]:
    """Without `apart`, the name may be that of a folder under another parent, as a shop's is."""
    name = (
        free_name(folders, parent, offers) if apart else distinct_names([offers], folders.names_in(parent))[0]
    )
    return folders.adding(Folder(name, parent))


def offers_for(folders: FolderTree, describer: Describer, rows: Labels, parent: int) -> list[str]:
    return describer.names(rows, parent=folders.heading(parent))


def free_name(folders: FolderTree, parent: int, offers: Sequence[str]) -> str:
    """A namesake elsewhere in the tree would be legal but confusing, so it is the last choice."""
    elsewhere = {folder.name.casefold() for folder in folders}
    ranked = sorted(offers, key=lambda name: name.casefold() in elsewhere)
    return distinct_names([ranked], folders.names_in(parent))[0]
