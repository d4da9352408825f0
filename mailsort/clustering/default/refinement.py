"""Improves a clustering by training classifiers on it, and letting each document's neighbours weigh in."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import Floats, Labels, dense, membership, normalise_rows, ratio
from mailsort.clustering.ballot import Ballot
from mailsort.clustering.default.space import Space, Views
from mailsort.clustering.default.tuning import Evidence

BACKGROUND = 0.3
"""Each cluster's terms are mixed with this much of everyone's."""
PSEUDOCOUNT = 0.01
PEOPLE = 2
"""Who writes tells more than a word does."""
SHRINKAGE = 0.1
NEGLIGIBLE = 0.05


def refine(space: Space, labels: Labels, evidence: Evidence, rounds: int) -> Ballot:
    """Some rounds of expectation maximisation. The new labels have no gaps where clusters died out."""
    model = ClusterModel.of(space, labels)
    for _ in range(rounds):
        model = ClusterModel(space, model.beliefs_of(space, evidence))
    return Ballot(np.unique(model.beliefs.argmax(axis=1), return_inverse=True)[1], model.beliefs.max(axis=1))


@dataclass
class ClusterModel:
    """Naive Bayes and a linear discriminant, trained on the documents of a space."""

    space: Space
    beliefs: Floats
    """Documents x clusters, each row summing to 1."""

    @classmethod
    def of(cls, space: Space, labels: Labels) -> "ClusterModel":
        return cls(space, np.ascontiguousarray(membership(labels).toarray().T))

    def beliefs_of(self, documents: Views, evidence: Evidence) -> Floats:
        """Documents x clusters: how likely each is, by the classifiers and by the neighbours."""
        sizes = self.beliefs.sum(axis=0)
        scores = np.where(sizes > 0.5, evidence.sizes * np.log(sizes + 1), np.float32(-1e9))[None]
        scores = scores + evidence.topics * self._topic_evidence(documents.topics)
        if evidence.terms:
            scores += evidence.terms * self.term_evidence(documents)
        own = normalise_rows(np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -30)), 1)
        theirs = documents.neighbours @ (own if documents is self.space else self.beliefs)
        return normalise_rows(dense(own + evidence.neighbours * (theirs - own)) ** 2, 1)

    def term_evidence(self, documents: Views) -> Floats:
        """The log odds of each document's terms in each cluster, against the collection as a whole."""
        evidence: Floats = documents.terms @ self._odds
        if documents is self.space:
            # Left in, a document would vouch for itself, and never leave the cluster that it began in.
            best = self.beliefs.argmax(axis=1)
            evidence[np.arange(len(best)), best] += self._own_part(best)
        return evidence

    def _own_part(self, best: Labels) -> Floats:
        """What the evidence for its `best` cluster loses when a document is left out of the counts."""
        terms = self.space.terms
        lengths = np.diff(terms.indptr)
        cells = np.repeat(best * terms.shape[1], lengths)
        cells += terms.indices
        left = np.repeat(-self.beliefs.max(axis=1), lengths)
        left *= terms.data
        left /= self._counts.take(cells)
        np.log1p(left, out=left)
        left *= terms.data
        return dense(csr_array((left, terms.indices, terms.indptr), terms.shape) @ self._emphasis)

    @cached_property
    def _emphasis(self) -> Floats:
        return np.where(np.arange(self.space.terms.shape[1]) < self.space.people, 1, PEOPLE).astype(
            np.float32
        )

    @cached_property
    def _counts(self) -> Floats:
        counts = dense(csr_array((self.beliefs * (self.beliefs > NEGLIGIBLE)).T) @ self.space.terms)
        counts += (counts.sum(axis=1, keepdims=True) + 1) * (BACKGROUND * self.space.background) + PSEUDOCOUNT
        return counts

    @cached_property
    def _odds(self) -> Floats:
        odds = np.log(normalise_rows(self._counts, 1) / self.space.background)
        odds *= self._emphasis
        return np.ascontiguousarray(odds.T)

    def _topic_evidence(self, topics: Floats) -> Floats:
        """Normal distributions that share one covariance."""
        known, sizes = self.space.topics, self.beliefs.sum(axis=0)
        means = ratio(self.beliefs.T @ known, sizes[:, None])
        spread = (self.space.scatter - (means.T * sizes) @ means) / len(known)
        spread += (SHRINKAGE * spread.trace() / max(len(spread), 1) + 1e-5) * np.eye(
            len(spread), dtype=np.float32
        )
        directions = np.linalg.solve(spread, means.T)
        return np.asarray(topics @ directions - (means.T * directions).sum(axis=0) / 2)
