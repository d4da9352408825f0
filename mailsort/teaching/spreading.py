"""Which mail follows an answer or an edit."""

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels
from mailsort.teaching.similarity import Similarity

MOST_EXAMPLES = 12
"""Of the threads that one edit moves. They come in the order of a hash, so the first are a fair sample."""
PEERS = 24


def answer_scores(
    similarity: Similarity, answered: Labels, classes: Labels, threads: Labels | slice = slice(None)
) -> Floats:
    """Threads x classes: the posterior mean of Gaussian process regression on one-hot answers.

    A score is near 1 for mail like an answer of that class, and near 0 for mail that no answer bears on.
    """
    kernel = similarity.to_all(answered)
    noisy = kernel[:, answered] + similarity.tuning.noise * np.eye(len(answered))
    weights = np.linalg.solve(noisy, np.eye(classes.max() + 1)[classes]).astype(np.float32)
    return np.asarray(kernel[:, threads].T @ weights)


def spread_answers(similarity: Similarity, answered: Labels, classes: Labels) -> Labels:
    """For each thread, the class that it follows or UNASSIGNED."""
    scores = answer_scores(similarity, answered, classes)
    best = scores.argmax(axis=1)
    return np.where(scores[np.arange(len(best)), best] > similarity.tuning.least_score, best, UNASSIGNED)


def followers(similarity: Similarity, moved: Labels, labels: Labels) -> Labels:
    """The threads that are more like one of the `moved` than like the rest of their folder.

    `labels` has each thread's folder, and is negative for mail that has none.
    """
    tuning = similarity.tuning
    likeness = similarity.between(moved[:MOST_EXAMPLES]).max(axis=0)
    likeness[moved] = 0
    near = np.flatnonzero(likeness > tuning.least_likeness)
    belonging = np.zeros(len(near))
    for label in np.unique(labels[near][labels[near] >= 0]):
        inside = labels[near] == label
        peers = np.setdiff1d(np.flatnonzero(labels == label), moved)[:PEERS]
        belonging[inside] = similarity.between(peers, near[inside]).mean(axis=0)
    return np.asarray(near[likeness[near] > belonging + tuning.least_lead])
