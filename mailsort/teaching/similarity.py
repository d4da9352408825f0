"""How alike two threads are, as a kernel: high where one person would keep both in one folder."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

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

_FEW = 16
"""Up to so many rows, a product is quicker with them dense."""


class Similarity:
    """A weighted sum of positive semi-definite kernels on votes, topics, words, people and dates.

    `votes` is members x messages: the cluster that each chose. `settled` numbers the groups that got a folder
    without a vote, such as a list, and is UNASSIGNED for other mail. All else is by thread.
    """

    def __init__(self, corpus: Corpus, votes: Sequence[Labels], settled: Labels) -> None:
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
        self._subjects = normalise_rows(vectors[:, lexicon.term_count : lexicon.party_columns.start])
        self._people = normalise_rows(vectors[:, lexicon.party_columns])
        self._senders = number_values(corpus.messages[row].sender for row in self.firsts.tolist())
        self.settled = settled[self.firsts]
        ballots = [np.maximum(each[self.firsts], self.settled) for each in votes] or [self.settled]
        self._votes = normalise_rows(csr_array(vstack([membership(each) for each in ballots]).T))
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
            return dense(others @ (dense(vectors[first]).T if len(first) <= _FEW else vectors[first].T)).T

        distance = 1 - self.embeddings[first] @ self.embeddings[second].T
        topic = np.exp(-tuning.topic_sharpness * distance)
        season = np.exp(-abs(np.subtract.outer(self._days[first], self._days[second])) / tuning.season_days)
        kernel = tuning.topic * topic + tuning.close_topic * np.exp(-tuning.close_topic_sharpness * distance)
        kernel += season * (tuning.topic_in_season * topic + tuning.people_in_season * cosines(self._people))
        kernel += tuning.text * cosines(self._text) + tuning.subject * cosines(self._subjects)
        kernel += tuning.votes * cosines(self._votes) + tuning.sender * same(self._senders)
        kernel[~same(self.settled)] *= tuning.across_settled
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
