"""How well `reorganize` finds known folders again."""

import msgspec
import numpy as np

from mailsort.arrays import UNASSIGNED, Labels, cluster_sizes, contingency
from mailsort.clustering.ballot import Ballot, threshold_for
from mailsort.clustering.measures import Measures, loss_curve, measure
from mailsort.clustering.published.error_model import Comparison, compare
from mailsort.clustering.result import Clustering
from mailsort.evaluation.pool import Pool
from mailsort.features.corpus import Corpus
from mailsort.progress import Progress, silently
from mailsort.proposing.groups import keep_worthwhile
from mailsort.proposing.methods import cluster_mail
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
    clusters = cluster_mail(corpus, everything, settings, progress)
    groups = keep_worthwhile(clusters, everything, everything, settings)
    confidence = np.where(groups.labels == UNASSIGNED, 0, groups.confidence)
    threshold = groups.threshold if settings.loss is None else threshold_for(settings.loss, confidence)
    labels = np.where(confidence < threshold, UNASSIGNED, groups.labels)
    together = contingency(truth, labels).max(axis=1, initial=0) / cluster_sizes(truth)
    return Recovery(
        folders=int(np.count_nonzero(cluster_sizes(labels))),
        measures=measure(truth, labels),
        curve=_curve(clusters, truth),
        together=dict(zip(pool.folders, together.tolist(), strict=True)),
        unanimity=_unanimity(clusters, truth),
    )


def _curve(clusters: Clustering, truth: Labels) -> list[Measures]:
    ballot = Ballot(clusters.labels, clusters.confidence)
    return [point for point in dict.fromkeys(loss_curve(truth, ballot)) if point.loss < 1]


def _unanimity(clusters: Clustering, truth: Labels) -> Unanimity | None:
    labels = np.stack(list(clusters.votes.values()))
    # A mailing list is a folder without a vote: it shows as a member that votes alone.
    voted_on = ((labels != UNASSIGNED).sum(axis=0) > 1) & (truth != UNASSIGNED)
    if np.count_nonzero(voted_on) < 2:
        return None
    labels = labels[:, voted_on]
    labels = labels[(labels != UNASSIGNED).any(axis=1)]
    return Unanimity(len(labels), labels.shape[1], compare(labels, truth[voted_on]))
