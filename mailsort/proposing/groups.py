"""From clusters to those that are worth a folder."""

from dataclasses import replace

import numpy as np

from mailsort.arrays import UNASSIGNED, Mask, cluster_count, cluster_sizes
from mailsort.clustering.default.ensemble import MOST_PARENTS
from mailsort.clustering.result import Clustering
from mailsort.features.corpus import Corpus
from mailsort.progress import Progress
from mailsort.proposing.methods import cluster_mail
from mailsort.proposing.settings import Settings

MIN_FOLDER = 5
MIN_NEW_SHARE = 0.2
"""Of a folder's mail, when the rest was binned by an earlier run."""
TIE_BREAK = 1e-4


def find_groups(
    corpus: Corpus,
    chosen: Mask,
    movable: Mask,
    new: Mask,
    settings: Settings,
    progress: Progress,
    most_parents: int = MOST_PARENTS,
) -> Clustering:
    """Clusters the `chosen` messages. Those that are not `movable` still tell what the topics are.

    The result has a row for each message of the corpus, and its clusters are numbered from the largest.
    """
    enough_new = settings.folders is not None or np.count_nonzero(chosen & new) >= MIN_FOLDER
    if not enough_new:
        return Clustering.empty(len(chosen))
    return keep_worthwhile(
        cluster_mail(corpus, chosen, settings, progress, max(most_parents, 1)), movable, new, settings
    )


def keep_worthwhile(found: Clustering, movable: Mask, new: Mask, settings: Settings) -> Clustering:
    """Drops the clusters that would get too little new mail."""
    insisting = settings.folders is not None
    if insisting and not settings.uses_parts:
        found = _spare_every_cluster(found)
    k = len(found.parents)
    sure = (found.confidence >= found.threshold) | (settings.loss is not None)
    filed = np.where(sure & movable, found.labels, UNASSIGNED)
    sizes, arrivals = cluster_sizes(filed, k), cluster_sizes(filed[new], k)
    everything = insisting or settings.loss == 0
    worthwhile = sizes > 0 if everything else arrivals >= np.maximum(MIN_FOLDER, MIN_NEW_SHARE * sizes)
    if not worthwhile.any():
        return Clustering.empty(len(new))
    if settings.loss == 0 and settings.method != "monothetic":
        abstained = (found.labels == UNASSIGNED) & (found.units != UNASSIGNED)
        found = replace(found, labels=np.where(abstained, sizes.argmax(), found.labels))
    ranks = np.argsort(np.argsort(-sizes * worthwhile, kind="stable"))
    found = found.relabelled(np.where(worthwhile, ranks, UNASSIGNED))
    # Strictness can then be set to any share, where many have the same votes.
    confidence = np.minimum(found.confidence, 1 - TIE_BREAK) + TIE_BREAK * np.clip(found.typicality, 0, 1)
    return replace(found, confidence=confidence)


def _spare_every_cluster(found: Clustering) -> Clustering:
    """The user asked for so many folders, so a cluster that is all doubt keeps its better half."""
    confidence = found.confidence.copy()
    for cluster in range(cluster_count(found.labels)):
        inside = found.labels == cluster
        if inside.any() and confidence[inside].max() < found.threshold:
            confidence[inside & (confidence >= np.median(confidence[inside]))] = found.threshold + TIE_BREAK
    return replace(found, confidence=confidence)
