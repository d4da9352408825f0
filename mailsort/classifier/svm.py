"""A linear support vector machine for each folder, against all other mail."""

import warnings
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import Floats, Labels, Sparse, dense
from mailsort.classifier.tuning import TUNING

MAX_WEIGHTS = 2_000_000


class SvmWeights(NamedTuple):
    weights: Sparse
    """Columns x classes."""
    biases: Floats

    def scores(self, vectors: Sparse) -> Floats:
        """Messages x classes: about 1 for a class's own mail, and -1 or less for other mail."""
        return dense(vectors @ self.weights) + self.biases


def fit_svm(vectors: Sparse, labels: Labels, weights: Floats, classes: int) -> SvmWeights:
    """One against the rest, by liblinear, pruned to MAX_WEIGHTS. A class without examples scores -1."""
    from sklearn.svm import LinearSVC

    # A blank message that belongs nowhere keeps the largest class from claiming whatever is unfamiliar.
    used = np.unique(vectors.indices)
    known = vectors[:, used]
    parts = known.data, known.indices.astype(np.int32), np.append(known.indptr, known.nnz).astype(np.int32)
    rows = csr_array(parts, shape=(len(labels) + 1, max(1, len(used))))
    machine = LinearSVC(C=TUNING.svm_cost, dual=True, tol=0.1, max_iter=50, random_state=0)
    with warnings.catch_warnings(action="ignore"):  # A fit that has not quite converged ranks as well.
        machine.fit(rows, np.append(labels, -1), np.append(weights, 1 + TUNING.blank_weight * len(labels)))
    present = machine.classes_[1:]
    found = machine.coef_[-len(present) :].astype(np.float32)
    if found.size > MAX_WEIGHTS:
        for row in found:
            sizes = np.abs(row)
            row[sizes < np.quantile(sizes, 1 - MAX_WEIGHTS / found.size)] = 0
    rows_found, columns = np.nonzero(found)
    cells = (used[columns].astype(np.int32), present[rows_found].astype(np.int32))
    biases = np.full(classes, -1, np.float32)
    biases[present] = machine.intercept_[-len(present) :]
    return SvmWeights(
        csr_array((found[rows_found, columns], cells), shape=(vectors.shape[1], classes)), biases
    )
