"""Small collections with planted topics."""

import numpy as np
from scipy.sparse import csr_array


def planted(seed, k=3, each=40):
    """Term counts and true topics. Each topic favours 10 terms of its own, and all share 20."""
    truth = np.repeat(np.arange(k), each)
    rates = np.hstack([np.repeat(np.eye(k), 10, axis=1) + 0.02, np.full((k, 20), 0.2)])
    return csr_array(np.random.default_rng(seed).poisson(rates[truth]).astype(np.float32)), truth


def groups(labels):
    """The clusters as lists of documents, whatever their numbers."""
    return sorted(np.flatnonzero(labels == label).tolist() for label in set(labels) - {-1})
