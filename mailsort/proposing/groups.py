"""From clusters to the groups that are worth a folder, message by message."""

from dataclasses import dataclass, field, replace

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels, Mask, cluster_count, cluster_sizes, relabel
from mailsort.clustering.grouping import Grouping, grow_tree
from mailsort.clustering.hierarchy import Dendrogram
from mailsort.clustering.kmeans import centroids
from mailsort.features.corpus import Corpus
from mailsort.progress import Progress
from mailsort.proposing.methods import MIN_MESSAGES, Grouped, group_mail
from mailsort.proposing.settings import Settings

MIN_FOLDER = 5
MIN_NEW_SHARE = 0.2
"""Of a folder's mail, when the rest was binned by an earlier run."""
TIE_BREAK = 1e-4


@dataclass(frozen=True)
class Groups:
    """Each array has an entry for each message of the corpus. `Survey` explains them."""

    labels: Labels
    """Numbered from the largest."""
    confidence: Floats
    typicality: Floats
    leaves: Labels
    places: Floats
    tree: Dendrogram = field(default_factory=lambda: Dendrogram(0, (), ()))
    threshold: float = 0
    votes: dict[str, Labels] = field(default_factory=dict)
    terms: dict[int, int] = field(default_factory=dict)
    clusters: Grouped | None = None
    """All that the method found, whether worth a folder or not."""


def find_groups(
    corpus: Corpus, chosen: Mask, movable: Mask, new: Mask, settings: Settings, progress: Progress
) -> Groups:
    """Clusters the `chosen` messages. Those that are not `movable` still tell what the topics are."""
    rows = np.flatnonzero(chosen)
    insisting = settings.folders is not None
    unassigned, zeros = np.full(len(chosen), UNASSIGNED), np.zeros(len(chosen))
    nothing = Groups(unassigned, zeros, zeros, unassigned, zeros[:, None])
    if len(rows) < MIN_MESSAGES or not (insisting or np.count_nonzero(chosen & new) >= MIN_FOLDER):
        return nothing
    grouped = group_mail(corpus, rows, settings, progress)
    grouping, units = grouped.grouping, grouped.units

    # A member can vote for a cluster that wins no mail.
    k = max(map(cluster_count, (grouping.labels, *grouping.votes.values())))
    if insisting and not settings.uses_parts:
        _spare_every_cluster(grouping)
    sure = (grouping.confidence[units] >= grouping.threshold) | (settings.loss is not None)
    filed = np.where(sure & movable[rows], grouping.labels[units], UNASSIGNED)
    sizes, arrivals = cluster_sizes(filed, k), cluster_sizes(filed[new[rows]], k)
    everything = insisting or settings.loss == 0
    worthwhile = sizes > 0 if everything else arrivals >= np.maximum(MIN_FOLDER, MIN_NEW_SHARE * sizes)
    if not worthwhile.any():
        return replace(nothing, clusters=grouped)
    targets = np.where(worthwhile, np.argsort(np.argsort(-sizes * worthwhile, kind="stable")), UNASSIGNED)
    if settings.loss == 0 and settings.method != "monothetic":
        grouping.labels[grouping.labels == UNASSIGNED] = sizes.argmax()
    grouping = grouping.relabelled(targets)

    labels, places = grouping.labels, grouping.places
    typicality = np.einsum("ij,ij->i", places, centroids(places, labels)[labels]) * (labels != UNASSIGNED)
    leaves, tree = grow_tree(places, labels, settings.seed)
    # Strictness can then be set to any share, where many have the same votes.
    confidence = np.minimum(grouping.confidence + TIE_BREAK * np.maximum(typicality, 0), 1)
    unit_of = np.full(len(chosen), UNASSIGNED)
    unit_of[rows] = units
    return Groups(
        labels=relabel(unit_of, labels),
        confidence=np.append(confidence, 0)[unit_of],
        typicality=np.append(typicality, 0)[unit_of],
        leaves=relabel(unit_of, leaves),
        places=np.pad(places, ((0, 1), (0, 0)))[unit_of],
        tree=tree,
        threshold=grouping.threshold,
        votes={member: relabel(unit_of, votes) for member, votes in grouping.votes.items()},
        terms={int(targets[cluster]): term for cluster, term in grouped.terms.items()},
        clusters=grouped,
    )


def _spare_every_cluster(grouping: Grouping) -> None:
    """The user asked for so many folders, so a cluster that is all doubt keeps its better half."""
    for cluster in range(cluster_count(grouping.labels)):
        rows = np.flatnonzero(grouping.labels == cluster)
        if not (grouping.confidence[rows] >= grouping.threshold).any():
            better = rows[np.argsort(grouping.confidence[rows], kind="stable")[len(rows) // 2 :]]
            grouping.confidence[better] = grouping.threshold + TIE_BREAK
