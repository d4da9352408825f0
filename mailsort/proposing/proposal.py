"""A proposal: a plain value that says where each message of a survey should go."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mailsort.arrays import UNASSIGNED, Labels, Mask
from mailsort.mailbox.roles import bin_of
from mailsort.maildir.tree import Tree
from mailsort.moving.plan import Destination, Plan, PlannedMessage
from mailsort.naming.descriptions import Description
from mailsort.proposing.survey import Survey

BINNED = UNASSIGNED
STAYS = -2


@dataclass(frozen=True)
class Folder:
    name: str
    """One level for a new folder, and the whole name for one that exists."""
    exists: bool = False
    edited: bool = False
    """The user has shaped or named it, so asking for fewer or more folders leaves it alone."""

    def whole_name(self, tree: Tree, source: str) -> str:
        return self.name if self.exists else tree.child(source, self.name)


@dataclass(frozen=True, eq=False)
class Proposal:
    survey: Survey
    folders: tuple[Folder, ...]
    homes: Labels
    """For each message, the position of its likeliest folder, or BINNED, or STAYS if that was rejected."""
    threshold: float
    """Mail with less confidence goes to the bin."""
    keep_misc: bool = False
    placed: Mask | None = None
    """The user chose its home, which then holds whatever the threshold."""

    @property
    def by_hand(self) -> Mask:
        return np.zeros(len(self.homes), bool) if self.placed is None else self.placed

    @cached_property
    def labels(self) -> Labels:
        """Where each message goes: the position of a folder, BINNED or STAYS."""
        doubtful = (self.survey.confidence < self.threshold) & (self.homes != STAYS)
        labels = np.where(doubtful, BINNED, self.homes)
        labels[self.survey.fresh & (labels == BINNED)] = STAYS
        labels[self.by_hand] = self.homes[self.by_hand]
        labels[self.survey.held] = STAYS
        return labels

    def rows(self, label: int) -> Labels:
        return np.flatnonzero(self.labels == label)

    def describe(self, label: int) -> Description:
        return self.survey.describer.describe(self.rows(label), self.survey.clustering.typicality)

    def plan(self, tree: Tree, only: Collection[int] | None = None) -> Plan:
        """The moves, for every folder and the bin or for those labels in `only`."""
        survey = self.survey
        names = dict(enumerate(folder.whole_name(tree, survey.source) for folder in self.folders))
        if not self.keep_misc:
            names[BINNED] = bin_of(tree, survey.source)
        destinations = []
        for label, name in names.items():
            if only is None or label in only:
                there = str(tree.path(name))
                pairs = ((survey.files[row], survey.messages[row]) for row in self.rows(label).tolist())
                moves = [
                    PlannedMessage(f, m.key, m.subject, m.sender) for f, m in pairs if f.directory != there
                ]
                destinations.append(Destination(name, moves))
        return Plan(survey.source, [destination for destination in destinations if destination.messages])
