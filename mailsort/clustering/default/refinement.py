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
SHRINKAGE = 0.1


def refine(space: Space, labels: Labels, evidence: Evidence, rounds: int) -> Ballot:
    """Some rounds of expectation maximisation. The new labels have no gaps where clusters died out."""
    model = ClusterModel.of(space, labels).refined(evidence, rounds)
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

    def refined(self, evidence: Evidence, rounds: int) -> "ClusterModel":
        model = self
        for _ in range(rounds):
            model = ClusterModel(self.space, model.beliefs_of(self.space, evidence))
        return model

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
        counts, terms = self._counts, documents.emphasised
        totals = np.ones(len(counts), np.float32) @ counts + PSEUDOCOUNT
        evidence: Floats = terms @ np.log(counts)
        evidence -= np.outer(terms.sum(axis=1), np.log(totals))
        evidence -= (terms @ np.log(self.space.background))[:, None]
        if documents is self.space:
            # Left in, a document would vouch for itself, and never leave the cluster that it began in.
            best = self.beliefs.argmax(axis=1)
            evidence[np.arange(len(best)), best] += self._own_part(best)
        return evidence

    def _own_part(self, best: Labels) -> Floats:
        """What the evidence for its `best` cluster loses when a document is left out of the counts."""
        terms, k = self.space.terms, self.beliefs.shape[1]
        lengths = np.diff(terms.indptr)
        left = np.repeat(-self.beliefs.max(axis=1), lengths)
        left *= terms.data
        left /= self._counts.take(np.repeat(best, lengths) + terms.indices * k)
        np.log1p(left, out=left)
        left *= self.space.emphasised.data
        return np.asarray(csr_array((left, terms.indices, terms.indptr), terms.shape).sum(axis=1))

    @cached_property
    def _counts(self) -> Floats:
        """Terms x clusters, smoothed."""
        counts: Floats = self.space.terms.T @ self.beliefs
        totals = np.ones(len(counts), np.float32) @ counts
        counts += np.outer(BACKGROUND * self.space.background, totals + 1)
        counts += PSEUDOCOUNT
        return counts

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
