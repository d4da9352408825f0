"""From what a user types to a folder of the proposal, which is added if need be."""

from dataclasses import replace

from mailsort.errors import MailsortError
from mailsort.maildir.names import BIN, name_problem
from mailsort.proposing.folders import TOP, Folder, FolderTree
from mailsort.proposing.proposal import BINNED, STAYS, Proposal

MAX_DEPTH = 6

Target = int | str
"""A label, or a path as it was typed."""


class EditError(MailsortError):
    """The edit cannot be made. Its message says why, in one sentence."""


def locate(proposal: Proposal, target: Target, *, as_parent: bool = False) -> tuple[Proposal, int]:
    """The label of a place for mail, or for subfolders. A name that only one folder has needs no path."""
    folders = proposal.folders
    if isinstance(target, str):
        name = target.strip().casefold()
        if name == BIN and not as_parent:
            return proposal, BINNED
        namesakes = [label for label, folder in enumerate(folders) if folder.name.casefold() == name]
        if name and len(namesakes) == 1:
            target = namesakes[0]
        else:
            folders, target = with_path(folders, target)
    if as_parent and target < 0:
        raise EditError("Only a folder can have subfolders.")
    if target >= 0 and folders[target].closed and not as_parent:
        if folders[target].existing in proposal.survey.scope.sources:
            return proposal, STAYS
        raise EditError(f"mailsort does not file mail in {folders[target].existing}.")
    return (proposal if folders is proposal.folders else replace(proposal, folders=folders)), target


def with_path(folders: FolderTree, path: str, *, exact: bool = False) -> tuple[FolderTree, int]:
    """Follows a path from the base, or from the top after a slash, and adds the levels that are missing.

    Unless it is `exact`, a path that begins with one of the account's top folders needs no slash.
    """
    levels = levels_of(path)
    parent = TOP if path.lstrip().startswith("/") else folders.base
    known_here, known_above = (folders.child_named(each, levels[0]) is not None for each in (parent, TOP))
    if known_above and not (exact or known_here):
        parent = TOP
    for name in levels:
        child = folders.child_named(parent, name)
        if child is None:
            require_room(folders, parent, name)
            folders, child = folders.adding(Folder(name, parent))
        parent = child
    return folders, parent


def levels_of(path: str) -> list[str]:
    levels = [" ".join(level.split()) for level in path.split("/", MAX_DEPTH + 1) if level.strip()]
    if not levels:
        raise EditError("A folder needs a name.")
    return levels


def require_room(folders: FolderTree, parent: int, name: str, height: int = 1) -> None:
    """Raises unless `parent` can have a new folder of that name, with `height` levels in all."""
    if problem := name_problem(name):
        raise EditError(problem)
    if name.casefold() == BIN:
        raise EditError(f"There is a folder called {BIN} already.")
    if len(folders.ancestry(parent)) + height > MAX_DEPTH:
        raise EditError(f"Folders can be at most {MAX_DEPTH} levels deep.")
    if parent not in (TOP, folders.base) and folders[parent].sealed:
        raise EditError(f"mailsort does not file mail in {folders[parent].existing}.")
