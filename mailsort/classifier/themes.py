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
_UNFILED = 1
"""Where an array has two rows, the others are all mail in the first, and the unfiled in the second."""


def themed_classes(examples: Examples, threads: Labels, classes: int) -> Mask:
    """For each class, whether it may attract mail. NOWHERE may not.

    A folder has a theme if its mail has one source or is much alike, or else if it stands out both from all
    other mail and from the unfiled. It stands out by its mean cosine, or by its messages being each other's
    nearest neighbours. Two messages of one thread count for neither.
    """
    labels, vectors = examples.labels, normalise_rows(examples.vectors)
    parts = number_values(zip(labels.tolist(), threads.tolist(), strict=True))
    part_labels = labels[np.unique(parts, return_index=True)[1]]
    counts = cluster_sizes(part_labels, classes)
    large, margin = counts >= TUNING.least_threads, 1 + TUNING.theme_margin / counts.clip(1)
    within, between = _mean_cosines(vectors, labels, parts, part_labels, classes)
    blends = within < np.array(TUNING.theme_contrast)[:, None] * margin * between
    blends[_UNFILED] &= large[NOWHERE]
    suspects = np.flatnonzero(blends.any(axis=0) & large & (within < TUNING.theme_cosine))
    members = {label: np.flatnonzero(labels == label) for label in suspects if label != NOWHERE}
    themed: Mask = np.arange(classes) != NOWHERE
    if members:
        queries = np.concatenate([spread_over(rows, MAX_QUERIES) for rows in members.values()])
        blends &= (
            _agreement(vectors, labels, threads, queries, classes)
            < np.array(TUNING.theme_kappa)[:, None] * margin
        )
    for label, rows in members.items():
        themed[label] = not blends[:, label].any() or _one_source(examples.traits[rows])
    return themed


def _mean_cosines(
    vectors: Sparse, labels: Labels, parts: Labels, part_labels: Labels, classes: int
) -> tuple[Floats, Floats]:
    """For each class: that between its threads, which are `parts`. And 2 x classes: that to the others."""
    sums, sizes = csr_array(membership(labels, classes) @ vectors), cluster_sizes(labels, classes)
    own = squared_lengths(sums)
    in_threads = cluster_sizes(part_labels, classes, squared_lengths(csr_array(membership(parts) @ vectors)))
    pairs = sizes**2 - cluster_sizes(part_labels, classes, cluster_sizes(parts) ** 2)
    to_all = ratio(sums @ sums.sum(axis=0) - own, sizes * (len(labels) - sizes))
    to_unfiled = ratio(sums @ sums[[NOWHERE]].sum(axis=0), sizes * sizes[NOWHERE])
    return ratio(own - in_threads, pairs), np.stack([to_all, to_unfiled])


def _agreement(vectors: Sparse, labels: Labels, threads: Labels, queries: Labels, classes: int) -> Floats:
    """2 x classes: Cohen's kappa of `queries` having neighbours in their class, not among the others."""
    terms = normalise_rows(heaviest(vectors))
    rows, similarity = nearest(terms[queries], csr_array(terms.T))
    counted = (similarity > 0) & (threads[rows] != threads[queries, None])
    counted &= counted.cumsum(axis=1) <= TUNING.neighbours // 2
    own, unfiled, every = (
        cluster_sizes(labels[queries], classes, (counted & which).sum(axis=1))
        for which in (labels[rows] == labels[queries, None], labels[rows] == NOWHERE, True)
    )
    sizes = cluster_sizes(labels, classes)
    chance = np.stack([sizes / len(labels), ratio(sizes, sizes + sizes[NOWHERE])])
    return ratio(ratio(own, np.stack([every, own + unfiled])) - chance, 1 - chance)


def _one_source(traits: Labels) -> bool:
    sources = (traits[:, KINDS.index(kind)] for kind in ("list", "sender"))
    most = max(np.unique(each[each != 0], return_counts=True)[1].max(initial=0) for each in sources)
    return bool(most >= TUNING.theme_source * len(traits))
