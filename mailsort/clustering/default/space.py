"""Three views of the same documents: their terms, their latent topics and their nearest neighbours."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import (
    Floats,
    Labels,
    Sparse,
    column_counts,
    dense,
    membership,
    normalise_rows,
    ratio,
    row_blocks,
)
from mailsort.clustering.default.tuning import ClusteringTuning
from mailsort.clustering.largest import largest_cells, largest_products
from mailsort.clustering.svd import main_axes

SAMPLE = 10_000
"""More documents than this add little to a space, and are only viewed through it."""
# With these limits, the search for neighbours takes time in proportion to the documents.
TERMS_PER_DOCUMENT = 60
DOCUMENTS_PER_TERM = 200
TERMS_TO_VIEW = 16
NEAREST = 15
PEOPLE_EMPHASIS = 2


@dataclass(frozen=True)
class Views:
    """Each has a row for each document."""

    terms: Sparse
    topics: Floats
    """Unit rows."""
    neighbours: Sparse
    """Each row sums to 1 over the documents of the space, or to 0."""
    closeness: Floats
    """The similarity to the `NEAREST` neighbours, summed."""
    people: int
    """The first column of `terms` that stands for a person or an address."""

    @cached_property
    def emphasised(self) -> Sparse:
        """The terms, with more weight on people: who writes tells more than a word does."""
        terms = self.terms
        values = np.where(terms.indices < self.people, terms.data, PEOPLE_EMPHASIS * terms.data)
        return csr_array((values, terms.indices, terms.indptr), terms.shape)


@dataclass(frozen=True)
class Space(Views):
    columns: Labels
    """The columns of the original vectors that `terms` has kept."""
    axes: Floats
    """Terms x topics."""
    postings: Sparse
    """Terms x documents: the index that neighbours are looked up in."""
    links: Sparse
    """Documents x documents, symmetric: the weight of each pair of neighbours."""

    @cached_property
    def background(self) -> Floats:
        """Each term's share of all the weight."""
        totals: Floats = self.terms.sum(axis=0)[None] + np.float32(1e-6)
        return normalise_rows(totals, 1).ravel()

    @cached_property
    def scatter(self) -> Floats:
        return self.topics.T @ self.topics

    def smoothed(self, steps: int) -> Floats:
        """The topics after so many averagings over neighbours, centred and of unit length."""
        topics = self.topics
        for _ in range(steps):
            topics = self.neighbours @ topics + np.float32(0.01) * topics
        return normalise_rows(dense(topics - topics.mean(axis=0)))

    def links_between(self, labels: Labels) -> Floats:
        """Clusters x clusters: the summed links."""
        members = membership(labels)
        return dense(members @ self.links @ members.T)

    def leaks(self, labels: Labels) -> Floats:
        """The share of each cluster's links that lead out of it, over the share that chance would give."""
        links = self.links_between(labels)
        totals = links.sum(axis=1)
        chance = 1 - ratio(totals, totals.sum())
        return np.where(chance > 1e-6, ratio(1 - ratio(links.diagonal(), totals), chance), 1)

    def view(self, vectors: Sparse) -> Views:
        """Further documents, as they relate to those of the space."""
        terms = vectors[:, self.columns]
        nearest = largest_products(largest_cells(terms, TERMS_TO_VIEW), self.postings, NEAREST)
        topics = normalise_rows(terms @ self.axes)
        return Views(terms, topics, normalise_rows(nearest, 1), nearest.sum(axis=1), self.people)


def build_space(vectors: Sparse, days: Floats, people: int, tuning: ClusteringTuning) -> Space:
    """The space of the first `SAMPLE` rows. Columns from `people` on stand for addresses."""
    vectors = vectors[:SAMPLE]
    columns = np.flatnonzero(column_counts(vectors) > 1)
    terms = largest_cells(vectors[:, columns], tuning.terms)
    heavy = largest_cells(terms, TERMS_PER_DOCUMENT)
    postings = largest_cells(csr_array(heavy.T), DOCUMENTS_PER_TERM)
    nearest = largest_products(heavy, postings, tuning.neighbours + 1).tocoo()
    nearest.data[nearest.row == nearest.col] = 0
    closeness = largest_cells(csr_array(nearest), NEAREST).sum(axis=1)

    season = np.exp(-abs(days[nearest.row] - days[nearest.col]) / tuning.season_days)
    nearest.data = (nearest.data**tuning.link_power * (1 + tuning.same_season * season)).astype(np.float32)
    links = csr_array(nearest + nearest.T)
    damping = (links.sum(axis=1) + np.float32(1e-6)) ** -tuning.hub_damping
    links.data *= np.repeat(damping, np.diff(links.indptr)) * damping[links.indices]

    axes = main_axes(terms, min(tuning.topics, 2 + terms.shape[0] // 4))
    topics, neighbours = normalise_rows(terms @ axes), normalise_rows(links, 1)
    people = int(np.searchsorted(columns, people))
    return Space(terms, topics, neighbours, closeness, people, columns, axes, postings, links)


def beyond_sample(count: int) -> Iterator[slice]:
    """Blocks of the rows, of `count` in all, that a space leaves out."""
    if count > SAMPLE:
        yield from (slice(SAMPLE + rows.start, SAMPLE + rows.stop) for rows in row_blocks(count - SAMPLE))
