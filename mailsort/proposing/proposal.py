"""A proposal: a plain value that says where each message of a survey should go."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels, Mask
from mailsort.mailbox.roles import bin_of
from mailsort.maildir.tree import Tree
from mailsort.moving.plan import Destination, Plan, PlannedMessage
from mailsort.naming.descriptions import Description
from mailsort.proposing.folders import FolderTree
from mailsort.proposing.survey import Survey

BINNED = UNASSIGNED
STAYS = -2
NOWHERE = -4
"""In the arrays that have a folder for only some of the mail."""


class Assignment(IntEnum):
    """How a message came by its folder. Drafts store the numbers."""

    GUESSED = 0
    PLACED = 1
    FORCED = 2
    """Placed, although it is held."""
    ANSWERED = 3
    """The user answered a question about its thread. The label is in `taught`."""
    DRAWN = 4
    """It followed mail that the user placed."""


@dataclass(frozen=True, eq=False)
class Proposal:
    """Each array has an entry for each message. A label is that of a folder, BINNED or STAYS."""

    survey: Survey
    folders: FolderTree
    grouped: Labels
    """Its label by the clustering and the edits."""
    confidence: Floats
    """In that label, from 0 to 1, and the same throughout a thread."""
    threshold: float
    """Guessed mail with less confidence goes to the bin."""
    keep_misc: bool
    origins: Labels
    taught: Labels
    """The label that the answers give it instead, or NOWHERE."""
    former: Labels
    """The folder that an edit took it out of, or NOWHERE. No answer draws it back there."""

    @classmethod
    def unedited(
        cls, survey: Survey, folders: FolderTree, grouped: Labels, confidence: Floats, threshold: float
    ) -> "Proposal":
        nowhere, guessed = np.full(len(grouped), NOWHERE, np.int16), np.zeros(len(grouped), np.int8)
        keep_misc, grouped = survey.settings.keep_misc, grouped.astype(np.int16)
        return cls(survey, folders, grouped, confidence, threshold, keep_misc, guessed, nowhere, nowhere)

    @cached_property
    def by_hand(self) -> Mask:
        """The user chose its folder, so no other edit or answer moves it."""
        return np.asarray((self.origins != Assignment.GUESSED) & (self.origins != Assignment.DRAWN))

    @cached_property
    def guessed(self) -> Mask:
        """Neither the user nor their examples chose its folder, so the threshold applies."""
        return np.asarray((self.origins == Assignment.GUESSED) & (self.taught == NOWHERE))

    @cached_property
    def homes(self) -> Labels:
        """Its likeliest label, however doubtful."""
        return np.where(self.taught == NOWHERE, self.grouped, self.taught)

    @cached_property
    def intended(self) -> Labels:
        """Its label if no folder were left alone."""
        doubtful = self.guessed & (self.confidence < self.threshold) & (self.homes != STAYS)
        labels = np.where(doubtful, BINNED, self.homes)
        labels[self.survey.fresh & (labels == BINNED) & ~self.by_hand] = STAYS
        labels[self.survey.held & (self.origins != Assignment.FORCED)] = STAYS
        return labels

    @cached_property
    def left_alone(self) -> list[int]:
        """The folders whose mail stays where it is."""
        marked = (label for label, folder in enumerate(self.folders) if folder.left_alone)
        return [below for label in marked for below in self.folders.subtree(label)]

    @cached_property
    def labels(self) -> Labels:
        """Where each message goes."""
        if not self.left_alone:
            return self.intended
        return np.where(np.isin(self.intended, self.left_alone), STAYS, self.intended)

    def rows(self, label: int, *, deep: bool = False) -> Labels:
        """The mail that goes there or, for a folder that is left alone, would. `deep` adds subfolders."""
        if label < 0:
            return np.flatnonzero(self.labels == label)
        if deep and self.folders.children(label):
            return np.flatnonzero(np.isin(self.intended, self.folders.subtree(label)))
        return np.flatnonzero(self.intended == label)

    def describe(self, label: int) -> Description:
        """Of a folder with its subfolders. The names on offer for a parent cover all its children."""
        describer = self.survey.describer
        heading = self.folders.heading(self.folders[label].parent) if label >= 0 else ""
        about = describer.describe(self.rows(label, deep=True), self.survey.typicality, heading)
        children = [
            self.rows(child, deep=True) for child in (self.folders.children(label) if label >= 0 else ())
        ]
        if len(children := [rows for rows in children if len(rows)]) > 1:
            return replace(about, names=describer.parent_names(children))
        return about

    def whole_name(self, label: int, tree: Tree) -> str:
        """What a folder, or the bin, is called in the Maildir."""
        scope = self.survey.scope
        if label == BINNED:
            return bin_of(tree, scope.bin_parent)
        return self.folders.whole_name(label, tree, scope.source)

    def targets(self) -> list[int]:
        """The folders that get mail, and then the bin if it does."""
        used = np.flatnonzero(np.bincount(self.labels - STAYS)) + STAYS
        binning = BINNED in used and not self.keep_misc
        return [*used[used >= 0].tolist(), *([BINNED] if binning else [])]

    def plan(self, tree: Tree, only: Collection[int] | None = None) -> Plan:
        """The moves, for every folder and the bin, or for the labels in `only`."""
        survey, destinations = self.survey, []
        forced = set(np.flatnonzero(self.origins == Assignment.FORCED).tolist())
        for label in self.targets():
            if only is None or label in only:
                name = self.whole_name(label, tree)
                there, moves = str(tree.path(name)), []
                for row in self.rows(label).tolist():
                    file, message = survey.files[row], survey.messages[row]
                    if file.directory != there:
                        moves.append(
                            PlannedMessage(file, message.key, message.subject, message.sender, row in forced)
                        )
                destinations.append(Destination(name, moves))
        return Plan(survey.source, [destination for destination in destinations if destination.messages])
