"""Documents on planted topics, as the default method takes them."""

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import normalise_rows
from mailsort.clustering.default.members import Documents
from mailsort.clustering.default.space import build_space
from mailsort.clustering.default.tuning import TUNING


def documents_of(rows, days=None):
    vectors = normalise_rows(csr_array(np.array(rows, np.float32)))
    count, width = vectors.shape
    days = np.zeros(count) if days is None else np.array(days, float)
    return Documents(vectors, np.ones(count), days, np.arange(count, dtype=np.uint64), width)


def space_of(documents, **changes):
    return build_space(documents.vectors, documents.days, documents.people, TUNING._replace(**changes))


def two_levels(families=3, topics=2, each=40, seed=0):
    """Documents, and the topic of each. A topic has 20 terms, and shares 10 more with its family."""
    truth = np.tile(np.arange(families * topics), each)
    own, shared = np.eye(families * topics)[truth], np.eye(families)[truth // topics]
    rates = np.hstack([np.repeat(own, 20, axis=1) * 0.5, np.repeat(shared, 10, axis=1) * 0.8]) + 0.005
    return documents_of(np.random.default_rng(seed).poisson(rates)), truth
