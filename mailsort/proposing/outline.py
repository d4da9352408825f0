"""A proposal's tree as rows to show, with what each folder would hold."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mailsort.maildir.names import BIN
from mailsort.proposing.folders import TOP, Folder
from mailsort.proposing.proposal import BINNED, STAYS, Proposal


class Node(NamedTuple):
    label: int
    depth: int
    name: str
    path: str
    own: int
    """The mail that goes to the folder itself."""
    total: int
    """With that of its subfolders, as is `unread`."""
    unread: int
    children: int
    """How many subfolders are shown."""
    folder: Folder | None
    """None for the bin and for the mail that stays."""


def outline(proposal: Proposal) -> list[Node]:
    """Parents before their children and the largest first, then the bin and the mail that stays."""
    folders, unread = proposal.folders, proposal.survey.unread
    sizes, unreads = (
        np.bincount(labels - STAYS, minlength=len(folders) - STAYS)[-STAYS:].tolist()
        for labels in (proposal.intended, proposal.intended[unread])
    )

    def nodes(label: int, depth: int) -> list[Node]:
        branches = list(branches_of(folders.children(label), depth + 1))
        total = sizes[label] + sum(branch[0].total for branch in branches)
        if not (total or branches or folders[label].dissolved):
            return []
        new = unreads[label] + sum(branch[0].unread for branch in branches)
        folder, path = folders[label], folders.path(label)
        node = Node(label, depth, folder.name, path, sizes[label], total, new, len(branches), folder)
        return [node, *(each for branch in branches for each in branch)]

    def branches_of(labels: list[int], depth: int) -> Iterator[list[Node]]:
        found = filter(None, (nodes(label, depth) for label in labels if label != folders.base))
        return iter(sorted(found, key=lambda branch: -branch[0].total))

    # The base is where the user looks from, so its children are shown beside the account's top folders.
    tops = list(dict.fromkeys([*folders.children(folders.base), *folders.children(TOP)]))
    shown = [node for branch in branches_of(tops, 0) for node in branch]
    if folders.base != TOP and (own := sizes[base := folders.base]):
        folder = folders[base]
        shown.append(Node(base, 0, folder.name, folders.path(base), own, own, unreads[base], 0, folder))
    for label in (BINNED, STAYS):
        inside, name = proposal.labels == label, name_of(proposal, label)
        count, new = int(np.count_nonzero(inside)), int(np.count_nonzero(inside & unread))
        shown.append(Node(label, 0, name, name, count, count, new, 0, None))
    return shown


def name_of(proposal: Proposal, label: int) -> str:
    """How a sentence speaks of a label."""
    if label == STAYS:
        return f"stays in {proposal.survey.scope.title}"
    return BIN if label == BINNED else proposal.folders.path(label).removeprefix("/")
