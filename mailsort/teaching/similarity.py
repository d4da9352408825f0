"""How alike two threads are, as a kernel: high where one person would keep both in one folder."""

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import (
    UNASSIGNED,
    Floats,
    Labels,
    Mask,
    Sparse,
    cluster_sizes,
    dense,
    membership,
    normalise_rows,
    number_values,
    ratio,
)
from mailsort.clustering.embedding import embed
from mailsort.features.corpus import Corpus
from mailsort.teaching.tuning import TUNING, TeachingTuning


class Similarity:
    """A weighted sum of positive semi-definite kernels on topics, words, people, dates and clusters.

    `groups`, `sure` and `settled` have an entry for each message, as in a survey. All else is by thread.
    """

    def __init__(self, corpus: Corpus, groups: Labels, sure: Mask, settled: Mask) -> None:
        members, lexicon = membership(corpus.threads), corpus.lexicon
        vectors = normalise_rows(csr_array(members @ lexicon.vectors(corpus.counts)))
        days = np.array([message.date for message in corpus.messages]) / 86400
        self.tuning: TeachingTuning = TUNING
        self.sizes = cluster_sizes(corpus.threads)
        self.firsts: Labels = np.unique(corpus.threads, return_index=True)[1]
        """The row of one message of each thread."""
        self._days = ratio(members @ days, members @ np.sign(days)).astype(np.float32)
        self.embeddings = embed(vectors, self._days).smoothed
        self._text = normalise_rows(vectors[:, : lexicon.term_count])
        self._people = normalise_rows(vectors[:, lexicon.party_columns])
        self._senders = number_values(corpus.messages[row].sender for row in self.firsts.tolist())
        self._groups = groups[self.firsts]
        self._firmness = (np.where(sure, 1, 0.5) * (groups != UNASSIGNED))[self.firsts].astype(np.float32)
        self._blocks = np.where(settled, groups, UNASSIGNED)[self.firsts]
        self._rows: dict[int, Floats] = {}

    def retune(self, tuning: TeachingTuning) -> None:
        self.tuning, self._rows = tuning, {}

    def between(self, first: Labels, second: Labels | slice = slice(None)) -> Floats:
        """The kernel, `first` x `second`. It is quickest with the fewer threads first."""
        tuning = self.tuning

        def same(labels: Labels) -> Mask:
            return np.equal.outer(labels[first], labels[second])

        def cosines(vectors: Sparse) -> Floats:
            others = vectors if isinstance(second, slice) else vectors[second]
            return dense(others @ (dense(vectors[first]).T if len(first) == 1 else vectors[first].T)).T

        topic = np.exp(tuning.topic_sharpness * (self.embeddings[first] @ self.embeddings[second].T - 1))
        season = np.exp(-abs(np.subtract.outer(self._days[first], self._days[second])) / tuning.season_days)
        kernel = tuning.topic * topic + tuning.text * cosines(self._text)
        kernel += season * (tuning.topic_in_season * topic + tuning.people_in_season * cosines(self._people))
        kernel += (
            tuning.cluster * same(self._groups) * np.outer(self._firmness[first], self._firmness[second])
        )
        kernel += tuning.sender * same(self._senders)
        kernel[~same(self._blocks)] *= tuning.across_settled
        return np.asarray(kernel)

    def to_all(self, threads: Labels) -> Floats:
        """The kernel, `threads` x all threads. Rows are kept, as each answer is needed again and again."""
        wanted = threads.tolist()
        if missing := [thread for thread in wanted if thread not in self._rows]:
            self._rows.update(zip(missing, self.between(np.array(missing)), strict=True))
        return np.array([self._rows[thread] for thread in wanted], np.float32).reshape(-1, len(self.sizes))

    def centroids(self, labels: Labels, count: int) -> Floats:
        """Labels x dimensions: the mean embedding of the threads with each label from 0 to `count`."""
        members = normalise_rows(membership(np.maximum(labels, UNASSIGNED), count), 1)
        return np.asarray(members @ self.embeddings)
