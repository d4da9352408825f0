"""Edits to whole folders. A folder is given by its label, which is its position in the proposal."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from mailsort.arrays import Labels, Mask
from mailsort.errors import MailsortError
from mailsort.maildir.names import name_problem
from mailsort.naming.names import distinct_names
from mailsort.proposing.editing.branches import Branches
from mailsort.proposing.proposal import BINNED, STAYS, Folder, Proposal

_MOSTLY = 0.7


class EditError(MailsortError):
    """The edit cannot be made. Its message says why, in one sentence."""


def rename(proposal: Proposal, label: int, name: str, taken: Collection[str]) -> Proposal:
    """`taken` are the names of the folders that exist beside the new ones."""
    if proposal.folders[label].exists:
        raise EditError("This folder exists already, and mailsort renames nothing on the disk.")
    if problem := naming_problem(proposal, name, taken, label):
        raise EditError(problem)
    return with_folder(proposal, label, Folder(name, edited=True))


def merge(proposal: Proposal, label: int, into: int) -> Proposal:
    if label == into:
        raise EditError("A folder cannot be merged with itself.")
    homes = np.where(proposal.homes == label, into, proposal.homes)
    return with_homes(mark_edited(proposal, into), homes)


def split(proposal: Proposal, label: int, taken: Collection[str]) -> Proposal:
    """The smaller part becomes the next folder. The larger keeps its name if that is the user's."""
    node = Branches(proposal).forks().get(label)
    if node is None:
        raise EditError("This folder has no clear parts. Move some of its mail to a new folder instead.")
    return mark_edited(mark_edited(split_at(proposal, label, node, taken), label), label + 1)


def reject(proposal: Proposal, label: int) -> Proposal:
    """Its mail stays where it is. What was too doubtful for it remains in the bin."""
    instead = np.where(proposal.labels == label, STAYS, BINNED)
    return with_homes(proposal, np.where(proposal.homes == label, instead, proposal.homes))


def toggle_bin(proposal: Proposal) -> Proposal:
    """Between moving the bin's mail to a folder of its own and leaving it where it is."""
    return replace(proposal, keep_misc=not proposal.keep_misc)


def add_folder(proposal: Proposal, folder: Folder, taken: Collection[str]) -> Proposal:
    """An empty folder with the last label. It lasts only if the next edit gives it mail."""
    if not folder.exists and (problem := naming_problem(proposal, folder.name, taken)):
        raise EditError(problem)
    return replace(proposal, folders=(*proposal.folders, folder))


def naming_problem(
    proposal: Proposal, name: str, taken: Collection[str], label: int | None = None
) -> str | None:
    """Why a new folder, or the one with `label`, cannot be called `name`."""
    if name.lower() in map(str.lower, _names_in_use(proposal, taken, [label])):
        return f"There is a folder called {name} already."
    return name_problem(name)


def split_at(proposal: Proposal, label: int, node: int, taken: Collection[str]) -> Proposal:
    survey, folder = proposal.survey, proposal.folders[label]
    inside = (proposal.homes == label) & ~proposal.by_hand
    sides = [
        inside & np.isin(survey.clustering.leaves, survey.clustering.tree.leaves(each))
        for each in survey.clustering.tree.children(node)
    ]
    leaving: Mask = min(sides, key=lambda side: np.count_nonzero(side & (proposal.labels == label)))
    homes = proposal.homes + (leaving | (proposal.homes > label))
    folders = (*proposal.folders[: label + 1], Folder(""), *proposal.folders[label + 1 :])
    parted = replace(proposal, folders=folders, homes=homes)
    keeps_name = (
        folder.edited or folder.exists or name_still_fits(len(parted.rows(label)), len(proposal.rows(label)))
    )
    return named_afresh(parted, [label + 1] if keeps_name else [label, label + 1], taken)


def name_still_fits(part: int, whole: int) -> bool:
    """A folder that gains or loses a small share of its mail is the same folder to the user."""
    return part >= _MOSTLY * whole


def named_afresh(proposal: Proposal, labels: Sequence[int], taken: Collection[str]) -> Proposal:
    offers = [proposal.survey.describer.names(proposal.rows(label)) for label in labels]
    names = distinct_names(offers, _names_in_use(proposal, taken, labels))
    for label, name in zip(labels, names, strict=True):
        proposal = with_folder(proposal, label, Folder(name))
    return proposal


def with_homes(proposal: Proposal, homes: Labels) -> Proposal:
    """Drops the folders that are left without mail, so the labels after them change."""
    count = len(proposal.folders)
    used = np.bincount(homes[(homes >= 0) & ~proposal.survey.held], minlength=count) > 0
    # The last two entries are those that the negative labels pick.
    labels = np.append(np.where(used, used.cumsum() - 1, BINNED), [STAYS, BINNED]).astype(np.int16)
    folders = tuple(folder for folder, kept in zip(proposal.folders, used, strict=True) if kept)
    return replace(proposal, folders=folders, homes=labels[homes])


def with_folder(proposal: Proposal, label: int, folder: Folder) -> Proposal:
    return replace(proposal, folders=(*proposal.folders[:label], folder, *proposal.folders[label + 1 :]))


def mark_edited(proposal: Proposal, label: int) -> Proposal:
    return with_folder(proposal, label, replace(proposal.folders[label], edited=True))


def _names_in_use(proposal: Proposal, taken: Collection[str], but: Collection[int | None]) -> list[str]:
    others = (folder for label, folder in enumerate(proposal.folders) if label not in but)
    return [*taken, *(folder.name for folder in others if not folder.exists)]
