"""How well a clustering recovers known topics."""

from collections.abc import Iterable
from typing import NamedTuple

from mailsort.arrays import UNASSIGNED, Labels, best_match, cluster_sizes, contingency, ratio
from mailsort.clustering.ballot import Ballot, restrict
from mailsort.clustering.information import normalised_mutual_information

TENTHS = tuple(tenth / 10 for tenth in range(10))


class Measures(NamedTuple):
    loss: float
    """The share of documents not filed."""
    error: float
    """The share of filed documents that are wrong under the best one-to-one match of clusters to topics."""
    misfiled: float
    """The share of filed documents whose topic is not their cluster's commonest."""
    f: float
    """BCubed F, with precision over the filed documents and recall over all."""
    nmi: float
    """Normalised mutual information over the filed documents."""


def measure(truth: Labels, labels: Labels) -> Measures:
    """Score `labels`. Documents whose `truth` is UNASSIGNED have no known topic and are not counted."""
    table = contingency(truth, labels)
    filed, known = float(table.sum()), int((truth != UNASSIGNED).sum())
    if not filed:
        return Measures(loss=1.0, error=1.0, misfiled=1.0, f=0.0, nmi=0.0)
    return Measures(
        loss=1 - filed / known,
        error=1 - float(table[best_match(table)].sum()) / filed,
        misfiled=1 - float(table.max(axis=0).sum()) / filed,
        f=bcubed_f(truth, labels),
        nmi=normalised_mutual_information(truth, labels),
    )


def bcubed_f(truth: Labels, labels: Labels) -> float:
    """Precision is over the documents that have both labels, and recall over all with a `truth`."""
    table, sizes = contingency(truth, labels), cluster_sizes(truth)
    precision = ratio(table**2, table.sum(axis=0)).sum() / table.sum()
    recall = ratio(table**2, sizes[:, None]).sum() / sizes.sum()
    return float(2 * precision * recall / (precision + recall))


def loss_curve(truth: Labels, ballot: Ballot, losses: Iterable[float] = TENTHS) -> list[Measures]:
    """The measures as ever more of the least certain documents are dropped."""
    return [measure(truth, restrict(ballot, loss).labels) for loss in losses]
