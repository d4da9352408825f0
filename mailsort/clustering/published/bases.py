"""The base methods of Siersdorfer and Sizov (sections 2 and 5.3), and an agglomerative one.

Each turns documents x term counts into a ballot of at most `k` clusters, and abstains on documents that
hold none of the terms it uses. `ballot.restrict` makes any of them restrictive.
"""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias, get_args

import numpy as np

from mailsort.arrays import (
    UNASSIGNED,
    Floats,
    Labels,
    Sparse,
    cluster_sizes,
    dense,
    membership,
    normalise_rows,
    presence,
    relabel,
)
from mailsort.clustering.ballot import Ballot
from mailsort.clustering.hierarchy import Linkage, build_tree
from mailsort.clustering.information import document_frequencies, mutual_information
from mailsort.clustering.kmeans import centroids, filled_rows, kmeans, refine
from mailsort.clustering.svd import main_axes

Base: TypeAlias = Callable[[Sparse, int, int], Ballot]

FREQUENT_TERMS = 2000
INFORMATIVE_TERMS = 500
SELECTION_ROUNDS = 5
SVD_RANK = 2
EM_ROUNDS = 30
EM_SETTLED = 1e-4
EM_SMOOTHING = 0.1
LEAVES_PER_CLUSTER = 4
MAX_LEAVES = 200


def base1(counts: Sparse, k: int, seed: int) -> Ballot:
    """k-means on all terms, after preclustering 20 k documents."""
    return kmeans(normalise_rows(counts, 1), k, seed)


def base2(counts: Sparse, k: int, seed: int) -> Ballot:
    """k-means on the 2,000 most frequent terms, then five times on the 500 of those with the highest MI."""
    frequent = normalise_rows(counts, 1)[:, _highest(presence(counts).sum(axis=0), FREQUENT_TERMS)]
    ballot = kmeans(frequent, k, seed)
    for _ in range(SELECTION_ROUNDS):
        sizes = cluster_sizes(ballot.labels)
        information = sizes @ mutual_information(document_frequencies(frequent, ballot.labels), sizes)
        ballot = refine(frequent[:, _highest(information, INFORMATIVE_TERMS)], ballot.labels)
    return ballot


def base3(counts: Sparse, k: int, seed: int) -> Ballot:
    """k-means on the documents' projection onto the first two singular vectors."""
    frequencies = normalise_rows(counts, 1)
    return kmeans(frequencies @ main_axes(frequencies, SVD_RANK), k, seed)


def expectation_maximisation(counts: Sparse, k: int, seed: int) -> Ballot:
    """A mixture of multinomials, started from base1. The confidence is the log odds of the label.

    Every document is scaled to the median length: long ones would otherwise own their clusters.
    """
    start = base1(counts, k, seed)
    filled = filled_rows(counts)
    if not filled.any():
        return start
    documents = normalise_rows(counts, 1) * np.float32(np.median(counts.sum(axis=1)[filled]))
    posterior = membership(start.labels).T.toarray()
    for _ in range(EM_ROUNDS):
        terms, sizes = documents.T @ posterior + EM_SMOOTHING, posterior.sum(axis=0) + 1
        likelihood = documents @ np.log(terms / terms.sum(axis=0)) + np.log(sizes / sizes.sum())
        likelihood -= likelihood.max(axis=1, keepdims=True)
        previous, posterior = posterior, normalise_rows(np.exp(likelihood), 1) * filled[:, None]
        if np.abs(posterior - previous).sum(axis=1).mean() < EM_SETTLED:
            break
    labels = likelihood.argmax(axis=1)
    likelihood[np.arange(len(labels)), labels] = -np.inf
    odds = -np.logaddexp.reduce(likelihood, axis=1)
    return Ballot(np.where(filled, labels, UNASSIGNED), np.nan_to_num(odds))


def agglomerative(vectors: Floats | Sparse, k: int, seed: int, linkage: Linkage = "average") -> Ballot:
    """Merge fine k-means clusters until `k` are left, which avoids comparing every pair of documents."""
    unit = normalise_rows(vectors)
    fine = kmeans(unit, max(k, min(LEAVES_PER_CLUSTER * k, MAX_LEAVES)), seed)
    sizes = cluster_sizes(fine.labels)
    if not sizes.any():
        return fine
    used = sizes > 0
    leaves = relabel(fine.labels, used.cumsum() - 1)
    labels = relabel(leaves, build_tree(centroids(unit, leaves), sizes[used], linkage).cut(k))
    similarity = dense(unit @ centroids(unit, labels).T)
    return Ballot(labels, similarity[np.arange(len(labels)), labels])


BASES: dict[str, Base] = {"base1": base1, "base2": base2, "base3": base3, "em": expectation_maximisation}
BASES |= {linkage: partial(agglomerative, linkage=linkage) for linkage in get_args(Linkage)}


def _highest(scores: Floats, count: int) -> Labels:
    return np.sort(np.argsort(-scores, kind="stable")[:count])
