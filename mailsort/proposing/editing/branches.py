"""Where a proposal's folders lie in the survey's tree, however they have been edited."""

import numpy as np

from mailsort.arrays import UNASSIGNED, contingency
from mailsort.proposing.groups import MIN_FOLDER
from mailsort.proposing.proposal import Proposal


class Branches:
    def __init__(self, proposal: Proposal) -> None:
        self._tree = tree = proposal.survey.clustering.tree
        labels = np.where(proposal.by_hand, UNASSIGNED, np.maximum(proposal.labels, UNASSIGNED))
        found = contingency(proposal.survey.clustering.leaves, labels)
        self._sizes = np.zeros((tree.leaf_count + len(tree.merges), len(proposal.folders)))
        """Nodes x folders: how much of a folder's mail lies under a node."""
        self._sizes[: found.shape[0], : found.shape[1]] = found
        for node, (first, second) in enumerate(tree.merges, tree.leaf_count):
            self._sizes[node] = self._sizes[first] + self._sizes[second]

    def forks(self) -> dict[int, int]:
        """For each folder that has one, the highest node that parts it into two that are worth a folder."""
        merges = np.array(self._tree.merges, int).reshape(-1, 2)
        steps, labels = np.nonzero(self._sizes[merges].min(axis=1) >= MIN_FOLDER)
        return dict(zip(labels.tolist(), (steps + self._tree.leaf_count).tolist(), strict=True))

    def closest(self, labels: list[int]) -> tuple[int, int] | None:
        """The two of these folders that meet lowest in the tree, the larger first."""
        totals = self._sizes[: self._tree.leaf_count].sum(axis=0)
        for mostly_below in self._sizes[:, labels] > totals[labels] / 2:
            if np.count_nonzero(mostly_below) > 1:
                met = sorted(np.array(labels)[mostly_below].tolist(), key=lambda label: -totals[label])
                return met[0], met[-1]
        return None
