"""Edits to whole folders, each given by its label."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from mailsort.arrays import Labels
from mailsort.proposing.editing.places import EditError, levels_of, require_room, with_path
from mailsort.proposing.folders import TOP
from mailsort.proposing.proposal import NOWHERE, STAYS, Proposal


def rename(proposal: Proposal, label: int, typed: str) -> Proposal:
    """A name with a slash is a path, and also moves the folder."""
    *above, name = levels_of(typed)
    folders, parent = proposal.folders, proposal.folders[label].parent
    from_top = "/" if typed.lstrip().startswith("/") else ""
    if above:
        if folders.child_named(folders.base, above[0]) == label:
            # `Work` becomes `Work/Old`, so the first level is a new folder and not this one.
            folders = folders.changing(label, name=f"/{name}")
        folders, parent = with_path(folders, from_top + "/".join(above))
    elif from_top:
        parent = TOP
    return _place(replace(proposal, folders=folders), label, parent, name)


def nest(proposal: Proposal, label: int, parent: int) -> Proposal:
    """Moves a folder, with its subfolders, under another or under the base."""
    return _place(proposal, label, parent, proposal.folders[label].name)


def merge(proposal: Proposal, labels: Collection[int], into: int) -> Proposal:
    """The mail of folders and of their subfolders goes to another label."""
    if into in labels:
        raise EditError("A folder cannot be merged with itself.")
    gone = {below for label in labels for below in proposal.folders.subtree(label)}
    if into in gone:
        gone -= set(proposal.folders.subtree(into))
    return _redirected(mark_edited(proposal, into), gone, into)


def leave_alone(proposal: Proposal, label: int) -> Proposal:
    """Its mail stays where it is. What was too doubtful for it remains in the bin."""
    return replace(proposal, folders=proposal.folders.changing(label, left_alone=True, edited=True))


def restore(proposal: Proposal, label: int) -> Proposal:
    """Takes back "leave alone" or "bad grouping", whatever has been edited since."""
    folders = proposal.folders
    if folders[label].dissolved:
        returning = np.isin(proposal.former, folders.subtree(label)) & ~proposal.by_hand
        proposal = rehome(proposal, np.flatnonzero(returning), proposal.former[returning])
        # What was too doubtful for the folder is so again, however sure its part was.
        doubt = np.minimum(proposal.confidence, np.nextafter(proposal.threshold, 0))
        confidence = np.where(returning & ~proposal.survey.sure, doubt, proposal.confidence)
        proposal = replace(
            proposal, confidence=confidence, former=np.where(returning, NOWHERE, proposal.former)
        )
    for each in (*folders.ancestry(label), *folders.subtree(label)):
        if folders[each].left_alone or (folders[each].dissolved and each in folders.subtree(label)):
            folders = folders.changing(each, left_alone=False, dissolved=False)
    if folders is proposal.folders:
        raise EditError("This folder is neither left alone nor dissolved.")
    return pruned(replace(proposal, folders=folders))


def rehome(proposal: Proposal, rows: Labels, labels: Labels | int) -> Proposal:
    """Gives mail other labels, over any that answers gave it, and notes where it was."""
    grouped, taught, former = proposal.grouped.copy(), proposal.taught.copy(), proposal.former.copy()
    homes = proposal.homes[rows]
    # Mail from a dissolved folder keeps its way back, however often it is regrouped.
    dissolved = [label for label, folder in enumerate(proposal.folders) if folder.dissolved]
    noted = (homes >= 0) & (homes != labels) & ~np.isin(former[rows], dissolved)
    former[rows[noted]] = homes[noted]
    grouped[rows], taught[rows] = labels, NOWHERE
    return replace(proposal, grouped=grouped, taught=taught, former=former)


def pruned(proposal: Proposal) -> Proposal:
    """Without the new folders that have no mail left, so that their names are free."""
    folders, labels = proposal.folders, np.concatenate([proposal.grouped, proposal.taught])
    needed = set(np.flatnonzero(np.bincount(labels[labels >= 0])).tolist())
    needed.update(label for label, folder in enumerate(folders) if folder.dissolved)
    needed.update(above for label in (*needed, folders.base) for above in folders.ancestry(label))
    empty = [
        at for at, folder in enumerate(folders) if folder.name and not folder.exists and at not in needed
    ]
    return replace(proposal, folders=folders.without(empty)) if empty else proposal


def mark_edited(proposal: Proposal, label: int) -> Proposal:
    return (
        replace(proposal, folders=proposal.folders.changing(label, edited=True)) if label >= 0 else proposal
    )


def _place(proposal: Proposal, label: int, parent: int, name: str) -> Proposal:
    folders = proposal.folders
    if folders[label].exists:
        raise EditError("This folder exists already. Rename or move it from the home screen.")
    if parent in (below := folders.subtree(label)):
        raise EditError("A folder cannot be put inside itself.")
    height = max(len(folders.ancestry(each)) for each in below) - len(folders.ancestry(label)) + 1
    require_room(folders, parent, name, height)
    if (namesake := folders.child_named(parent, name)) not in (None, label):
        assert namesake is not None
        if folders[namesake].exists or len(proposal.rows(namesake, deep=True)):
            raise EditError(f"There is a folder called {folders[namesake].name} already.")
        # The user cannot see it, as all its mail is doubtful or has followed an answer.
        hidden = folders.subtree(namesake)
        proposal = _redirected(proposal, hidden, label)
        folders = proposal.folders.without(hidden)
    return pruned(replace(proposal, folders=folders.changing(label, name=name, parent=parent, edited=True)))


def _redirected(proposal: Proposal, labels: Collection[int], into: int) -> Proposal:
    def redirect(array: Labels) -> Labels:
        return np.where(np.isin(array, list(labels)), into, array).astype(np.int16)

    former = redirect(proposal.former) if into > STAYS else proposal.former
    moved = replace(
        proposal, grouped=redirect(proposal.grouped), taught=redirect(proposal.taught), former=former
    )
    return pruned(moved)
