"""Three views of the same documents: their terms, their latent topics and their nearest neighbours."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import Floats, Labels, Sparse, column_counts, dense, membership, normalise_rows, ratio
from mailsort.clustering.largest import largest_cells, largest_products
from mailsort.clustering.svd import main_axes

SAMPLE = 10_000
"""More documents than this add little to a space, and are only viewed through it."""
MAX_TERMS = 150
NEIGHBOURS = 15
TERMS_PER_DOCUMENT = 40
DOCUMENTS_PER_TERM = 200
"""With these two limits, the search for neighbours takes time in proportion to the documents."""
TERMS_TO_VIEW = 16
SAME_SEASON = 3
SEASON_DAYS = 60
"""A project has its time, so a neighbour from the same weeks counts for more."""
TOPICS = 100
POWER_ITERATIONS = 2
SMOOTHINGS = 3


@dataclass(frozen=True)
class Views:
    terms: Sparse
    topics: Floats
    """Unit rows."""
    neighbours: Sparse
    """Each row sums to 1 over the documents of the space, or to 0."""
    closeness: Floats
    """The similarity to the nearest neighbours, summed."""


@dataclass(frozen=True)
class Space(Views):
    columns: Labels
    """The columns of the original vectors that `terms` has kept."""
    people: int
    """The first column of `terms` that stands for a person or an address."""
    axes: Floats
    postings: Sparse
    links: Sparse
    """Symmetric: the similarity of each pair of neighbours."""
    smoothed: Floats
    """The topics averaged over neighbours, which draws each group together."""

    @cached_property
    def background(self) -> Floats:
        """Each term's share of all the weight."""
        totals: Floats = self.terms.sum(axis=0)[None] + np.float32(1e-6)
        return normalise_rows(totals, 1).ravel()

    @cached_property
    def scatter(self) -> Floats:
        return self.topics.T @ self.topics

    def leaks(self, labels: Labels) -> Floats:
        """The share of each cluster's links that lead out of it, over the share that chance would give."""
        members = membership(labels)
        links = dense(members @ self.links @ members.T)
        totals = links.sum(axis=1)
        chance = 1 - ratio(totals, totals.sum())
        return np.where(chance > 1e-6, ratio(1 - ratio(links.diagonal(), totals), chance), 1)

    def view(self, vectors: Sparse) -> Views:
        """Further documents, as they relate to those of the space."""
        terms = vectors[:, self.columns]
        nearest = largest_products(largest_cells(terms, TERMS_TO_VIEW), self.postings, NEIGHBOURS)
        return Views(
            terms, normalise_rows(terms @ self.axes), normalise_rows(nearest, 1), nearest.sum(axis=1)
        )


def build_space(vectors: Sparse, days: Floats, people: int, seed: int) -> Space:
    columns = np.flatnonzero(column_counts(vectors) > 1)
    terms = largest_cells(vectors[:, columns], MAX_TERMS)
    heavy = largest_cells(terms, TERMS_PER_DOCUMENT)
    postings = largest_cells(csr_array(heavy.T), DOCUMENTS_PER_TERM)
    nearest = largest_products(heavy, postings, NEIGHBOURS + 1).tocoo()
    nearest.data[nearest.row == nearest.col] = 0
    closeness = nearest.sum(axis=1)
    nearest.data *= 1 + SAME_SEASON * np.exp(-abs(days[nearest.row] - days[nearest.col]) / SEASON_DAYS)
    links = csr_array(nearest + nearest.T)
    neighbours = normalise_rows(links, 1)

    axes = _main_axes(terms, seed)
    smoothed = topics = normalise_rows(terms @ axes)
    for _ in range(SMOOTHINGS):
        smoothed = neighbours @ smoothed + np.float32(0.01) * smoothed
    smoothed = normalise_rows(smoothed - smoothed.mean(axis=0))
    people = int(np.searchsorted(columns, people))
    return Space(terms, topics, neighbours, closeness, columns, people, axes, postings, links, smoothed)


def _main_axes(terms: Sparse, seed: int) -> Floats:
    return main_axes(terms, min(TOPICS, 2 + terms.shape[0] // 4), seed, POWER_ITERATIONS)


def project(vectors: Sparse, seed: int) -> Floats:
    """The topics alone."""
    columns = np.flatnonzero(column_counts(vectors[:SAMPLE]) > 1)
    terms = vectors[:, columns]
    return normalise_rows(dense(terms @ _main_axes(terms[:SAMPLE], seed)))
