"""Tells folders with a theme from junk drawers and to-do folders, whose mail is like all the rest."""

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import (
    Floats,
    Labels,
    Mask,
    Sparse,
    cluster_sizes,
    membership,
    normalise_rows,
    number_values,
    ratio,
    squared_lengths,
)
from mailsort.classifier.examples import NOWHERE, Examples, spread_over
from mailsort.classifier.neighbours import heaviest, nearest
from mailsort.classifier.traits import KINDS
from mailsort.classifier.tuning import TUNING

MAX_QUERIES = 100
"""For each folder whose neighbours are looked at."""


def themed_classes(examples: Examples, threads: Labels, classes: int) -> Mask:
    """For each class, whether it may attract mail. NOWHERE may not.

    A folder has a theme if its messages are alike, or have one source, or are each other's nearest
    neighbours. Two messages of one thread prove none of this.
    """
    labels, vectors = examples.labels, normalise_rows(examples.vectors)
    parts = number_values(zip(labels.tolist(), threads.tolist(), strict=True))
    part_labels = labels[np.unique(parts, return_index=True)[1]]
    within, between = _mean_cosines(vectors, labels, parts, part_labels, classes)
    themed = cluster_sizes(part_labels, classes) < TUNING.least_threads
    themed |= within >= np.minimum(TUNING.theme_contrast * between, TUNING.theme_cosine)
    members = {at: np.flatnonzero(labels == at) for at in np.flatnonzero(~themed) if at != NOWHERE}
    if members:
        queries = np.concatenate([spread_over(rows, MAX_QUERIES) for rows in members.values()])
        themed |= _agreement(vectors, labels, threads, queries, classes) >= TUNING.theme_agreement
    for label, rows in members.items():
        themed[label] |= _one_source(examples.traits[rows])
    themed[NOWHERE] = False
    return themed


def _mean_cosines(
    vectors: Sparse, labels: Labels, parts: Labels, part_labels: Labels, classes: int
) -> tuple[Floats, Floats]:
    """For each class: between its threads, and between its mail and all other. `parts` are its threads."""
    sums, sizes = csr_array(membership(labels, classes) @ vectors), cluster_sizes(labels, classes)
    own = squared_lengths(sums)
    in_threads = cluster_sizes(part_labels, classes, squared_lengths(csr_array(membership(parts) @ vectors)))
    pairs = sizes**2 - cluster_sizes(part_labels, classes, cluster_sizes(parts) ** 2)
    return ratio(own - in_threads, pairs), ratio(sums @ sums.sum(axis=0) - own, sizes * (len(labels) - sizes))


def _agreement(vectors: Sparse, labels: Labels, threads: Labels, queries: Labels, classes: int) -> Floats:
    """For each class, Cohen's kappa of its `queries` having their neighbours in that class too."""
    terms = normalise_rows(heaviest(vectors))
    rows, similarity = nearest(terms[queries], csr_array(terms.T))
    counted = (similarity > 0) & (threads[rows] != threads[queries, None])
    counted &= counted.cumsum(axis=1) <= TUNING.neighbours // 2
    agreeing = counted & (labels[rows] == labels[queries, None])
    hits, totals = (cluster_sizes(labels[queries], classes, each.sum(axis=1)) for each in (agreeing, counted))
    chance = cluster_sizes(labels, classes) / len(labels)
    return ratio(ratio(hits, totals) - chance, 1 - chance)


def _one_source(traits: Labels) -> bool:
    sources = (traits[:, KINDS.index(kind)] for kind in ("list", "sender"))
    most = max(np.unique(each[each != 0], return_counts=True)[1].max(initial=0) for each in sources)
    return bool(most >= TUNING.theme_source * len(traits))
