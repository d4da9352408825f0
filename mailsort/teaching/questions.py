"""Which thread to ask about next."""

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels
from mailsort.teaching.similarity import Similarity
from mailsort.teaching.spreading import answer_scores

POOL = 1200
"""Questions are chosen among, and for the sake of, a sample of so many threads."""
_DOUBT = (0.02, 1.5)
"""Its bounds. Even clear mail is worth a question in the end."""


class QuestionPool:
    def __init__(self, similarity: Similarity, askable: Labels) -> None:
        self._similarity = similarity
        self._threads = np.sort(np.random.default_rng(0).permutation(askable)[:POOL])
        self._kernel = similarity.between(self._threads, self._threads)

    def most_telling(self, answered: Labels, classes: Labels, skipped: Labels, closed: Labels) -> int | None:
        """The thread whose answer most lowers the posterior variance over the doubtful mail, by its size.

        It is none of the `skipped` or `closed`, and mail like the `skipped` is asked about later.
        """
        similarity, threads, tuning = self._similarity, self._threads, self._similarity.tuning
        is_open = ~np.isin(threads, np.concatenate([answered, skipped, closed]))
        if not is_open.any():
            return None
        doubt: Floats = np.ones(len(threads), np.float32)
        if len(answered):
            scores = np.sort(np.pad(answer_scores(similarity, answered, classes, threads), ((0, 0), (1, 0))))
            doubt = (
                np.clip(1 - scores[:, -1] + tuning.rival_weight * scores[:, -2], *_DOUBT)
                ** tuning.doubt_power
            )
        doubt = doubt * np.where(similarity.settled[threads] == UNASSIGNED, 1, tuning.settled_doubt)
        seen = np.union1d(answered, skipped).astype(int)
        to_pool = similarity.between(seen, threads)
        noisy = similarity.between(seen, seen) + tuning.noise * np.eye(len(seen), dtype=np.float32)
        covariance = self._kernel - to_pool.T @ np.linalg.solve(noisy, to_pool)
        worth = (similarity.sizes[threads] * doubt * is_open).astype(np.float32)
        gains = doubt * (worth @ covariance**2) / (covariance.diagonal() + tuning.noise)
        return int(threads[np.where(is_open, gains, -1).argmax()])
