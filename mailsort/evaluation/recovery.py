"""How well `reorganize` finds known folders again."""

import msgspec
import numpy as np

from mailsort.arrays import UNASSIGNED, Labels, cluster_count, cluster_sizes, contingency, relabel
from mailsort.clustering.ballot import Ballot, threshold_for
from mailsort.clustering.measures import Measures, loss_curve, measure
from mailsort.clustering.published.error_model import Comparison, compare
from mailsort.clustering.result import Clustering
from mailsort.evaluation.pool import Pool
from mailsort.features.corpus import Corpus
from mailsort.progress import Progress, silently
from mailsort.proposing.groups import keep_worthwhile
from mailsort.proposing.methods import cluster_mail
from mailsort.proposing.senders import sender_folders
from mailsort.proposing.settings import Settings


class Unanimity(msgspec.Struct, frozen=True):
    """What the paper's model expects of a unanimous vote among the members, and what such a vote gives."""

    members: int
    messages: int
    outcomes: Comparison


class Recovery(msgspec.Struct, frozen=True):
    folders: int
    measures: Measures
    curve: list[Measures]
    """The same clusters, as ever more of the least certain mail goes to the bin."""
    together: dict[str, float]
    """For each known folder, the share of its mail in the new folder that got most of it."""
    unanimity: Unanimity | None
    """None if no ensemble voted."""


def recover(pool: Pool, corpus: Corpus, settings: Settings, progress: Progress = silently) -> Recovery:
    """Clusters the pool's corpus as if it lay in one folder, read and unflagged, and scores the result."""
    truth, everything = pool.truth, np.ones(len(pool.messages), bool)
    senders = _by_sender(corpus, settings)

    def whole(topics: Clustering) -> Ballot:
        labels = relabel(topics.labels, cluster_count(senders) + np.arange(len(topics.parents)))
        confidence = np.where(labels == UNASSIGNED, 0, topics.confidence)
        return Ballot(np.maximum(senders, labels), np.where(senders == UNASSIGNED, confidence, 1))

    clusters = cluster_mail(corpus, senders == UNASSIGNED, settings, progress)
    groups = keep_worthwhile(clusters, everything, everything, settings)
    labels, confidence = whole(groups)
    threshold = groups.threshold if settings.loss is None else threshold_for(settings.loss, confidence)
    labels = np.where(confidence < threshold, UNASSIGNED, labels)
    together = contingency(truth, labels).max(axis=1, initial=0) / cluster_sizes(truth)
    return Recovery(
        folders=int(np.count_nonzero(cluster_sizes(labels))),
        measures=measure(truth, labels),
        curve=[point for point in dict.fromkeys(loss_curve(truth, whole(clusters))) if point.loss < 1],
        together=dict(zip(pool.folders, together.tolist(), strict=True)),
        unanimity=_unanimity(clusters, truth),
    )


def _by_sender(corpus: Corpus, settings: Settings) -> Labels:
    """The folder of each message that is machine-made, and so is not clustered."""
    labels = np.full(len(corpus.messages), UNASSIGNED)
    if settings.by_kind:
        for label, folder in enumerate(sender_folders(corpus, np.arange(len(labels)))):
            labels[folder.rows] = label
    return labels


def _unanimity(clusters: Clustering, truth: Labels) -> Unanimity | None:
    voted_on = (clusters.units != UNASSIGNED) & (truth != UNASSIGNED)
    voters = [votes[voted_on] for votes in clusters.votes.values() if (votes[voted_on] != UNASSIGNED).any()]
    if len(voters) < 2 or np.count_nonzero(voted_on) < 2:
        return None
    return Unanimity(len(voters), len(voters[0]), compare(np.stack(voters), truth[voted_on]))
