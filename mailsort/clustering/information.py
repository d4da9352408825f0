"""Mutual information, in bits: of terms with clusters, and of two clusterings with each other."""

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import UNASSIGNED, Floats, Labels, Sparse, membership, presence, ratio


def document_frequencies(counts: Sparse, labels: Labels, k: int | None = None) -> Sparse:
    """Clusters x terms: how many documents of the cluster hold the term.

    Rows add up, so the table of a coarser clustering is `membership(groups) @ table`.
    """
    return csr_array(membership(labels, k) @ presence(counts))


def mutual_information(frequencies: Sparse, sizes: Floats) -> Floats:
    """Clusters x terms: the information that holding the term gives on being in the cluster.

    `frequencies` is a table of document frequencies, and `sizes` counts each cluster's documents.
    """
    table = frequencies.toarray().astype(np.float64)
    return _two_by_two(table, sizes[:, None], table.sum(axis=0), float(sizes.sum()))


def over_represented(frequencies: Sparse, sizes: Floats) -> Sparse:
    """`mutual_information`, kept only where the term is commoner inside the cluster than outside.

    A term's absence can be as informative as its presence, but it describes nothing. To compare
    the clusters with other documents as well, such as the bin, give those a row of their own.
    """
    cells = frequencies.tocoo()
    both, total = cells.data.astype(np.float64), float(sizes.sum())
    inside, holding = (
        sizes[cells.row].astype(np.float64),
        frequencies.sum(axis=0, dtype=np.float64)[cells.col],
    )
    kept = both * total > inside * holding
    scores = _two_by_two(both[kept], inside[kept], holding[kept], total)
    return csr_array((scores, (cells.row[kept], cells.col[kept])), shape=frequencies.shape)


def normalised_mutual_information(first: Labels, second: Labels) -> float:
    """The information that two clusterings share over their mean entropy, where both have a label."""
    from sklearn.metrics import normalized_mutual_info_score

    both = (first != UNASSIGNED) & (second != UNASSIGNED)
    return float(normalized_mutual_info_score(first[both], second[both]))


def _two_by_two(both: Floats, inside: Floats, holding: Floats, total: float) -> Floats:
    outside, lacking = total - inside, total - holding
    cells = (
        (both, inside * holding),
        (inside - both, inside * lacking),
        (holding - both, outside * holding),
        (outside - holding + both, outside * lacking),
    )
    bits = np.zeros(both.shape)
    for count, margins in cells:
        lift = ratio(count * total, margins)
        bits += count * np.log2(np.where(lift > 0, lift, 1))
    return ratio(np.maximum(bits, 0), total)
