"""Examples and candidates that are small enough to check by hand."""

import numpy as np
from scipy.sparse import csr_array

from mailsort.classifier.calibration import Ranking
from mailsort.classifier.examples import Examples
from mailsort.classifier.features import FEATURES, Candidates
from mailsort.classifier.traits import KINDS


def traits(count, **columns):
    table = np.zeros((count, len(KINDS)), np.int64)
    for kind, values in columns.items():
        table[:, KINDS.index(kind)] = values
    return table


def vectors(terms, width=6):
    """Each message has one term."""
    return csr_array(np.eye(width, dtype=np.float32)[terms])


def examples(terms, labels, days=0, **columns):
    count = len(terms)
    return Examples(
        vectors(terms), traits(count, **columns), np.zeros(count) + days, np.array(labels), np.ones(count)
    )


def extract(extractor, term, day=0, **columns):
    return extractor.extract(vectors([term]), traits(1, **columns), np.array([day]))


def ranking(labels, chances, **columns):
    """Each message has one candidate."""
    found = candidates(labels, **{"few folders": 1} | columns)
    return Ranking(found.labels, (np.zeros(len(labels)) + chances)[:, None], found.features[:, 0])


def candidates(labels, **columns):
    """One candidate for each message, whose other features are 0."""
    table = np.zeros((len(labels), 1, len(FEATURES)), np.float32)
    for name, values in columns.items():
        table[:, 0, FEATURES.index(name)] = values
    return Candidates(np.array(labels)[:, None], table, np.ones((len(labels), 1), bool))


def features_of(found, label):
    """Those of the first message, for one class."""
    (column,) = np.flatnonzero(found.labels[0] == label)
    return dict(zip(FEATURES, found.features[0, column].tolist(), strict=True))
