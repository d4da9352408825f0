"""Monothetic clusters: each is defined by one term, which all its documents contain.

Terms are chosen greedily for topicality times predictiveness, after Dawn Lawrie's lecture "The Ins and
Outs of Clustering" (2008).
"""

from typing import NamedTuple

import numpy as np

from mailsort.arrays import (
    UNASSIGNED,
    Floats,
    Labels,
    Sparse,
    cluster_sizes,
    membership,
    presence,
    ratio,
    relabel,
)
from mailsort.clustering.ballot import Ballot
from mailsort.clustering.kmeans import abstention

VOCABULARY = 2000  # The most topical terms: the candidates, and the words they should predict.
MAX_CLUSTERS = 30
MIN_DOCUMENTS = 2
MAX_SHARE = 0.5  # A term that most documents hold describes the collection, and no part of it.
DOMINATED = 0.5  # A term dominates the words with which it appears at least this often.
WORTHWHILE = 0.01  # Without a k, a term must bring this share of all documents as new ones,
MIN_FRESH = 0.5  # and this share of its own documents must be new.
LEAST_TOPICALITY = 1e-9  # In short texts no word repeats. Predictiveness then decides alone.
MAX_COUNT = 5  # One pasted log or table would otherwise make its words the collection's topic.


class Monothetic(NamedTuple):
    terms: Labels
    """The column that defines each cluster."""
    ballot: Ballot


def monothetic(counts: Sparse, k: int | None = None) -> Monothetic:
    """At most `k` clusters from documents x term counts. Documents with none of the terms get no label.

    A document with several of the terms goes to the one with the highest tf-idf in it, and the confidence
    is that term's lead.
    """
    holding = presence(counts).sum(axis=0)
    scores = np.maximum(topicality(counts), LEAST_TOPICALITY * holding / max(1, counts.shape[0]))
    scores[(holding < MIN_DOCUMENTS) | (holding > max(MIN_DOCUMENTS, MAX_SHARE * counts.shape[0]))] = 0
    words = np.argsort(-scores, kind="stable")[: min(VOCABULARY, np.count_nonzero(scores > 0))]
    segments = presence(counts[:, words])
    terms = words[_choose(segments, predictiveness(segments, counts.sum(axis=1)), scores[words], k)]
    if not len(terms):
        return Monothetic(terms, abstention(counts.shape[0]))
    weights = counts[:, terms].toarray() * np.log1p(counts.shape[0] / holding[terms]).astype(np.float32)
    best = weights.max(axis=1)
    labels = np.where(best > 0, weights.argmax(axis=1), UNASSIGNED)
    weights[np.arange(len(labels)), labels] = 0
    used = cluster_sizes(labels, len(terms)) > 0
    return Monothetic(terms[used], Ballot(relabel(labels, used.cumsum() - 1), best - weights.max(axis=1)))


def topicality(counts: Sparse) -> Floats:
    """Each term's contribution to the relative entropy of the collection from general language, in bits.

    The collection stands in for that. General words fall on documents at random, while a
    topic's words come in bursts. So a term's general probability is taken to be the one at which chance
    alone would spread it over as many documents as hold it.
    """
    counts = counts.minimum(MAX_COUNT)
    occurrences = counts.sum(axis=0).astype(np.float64)
    observed = ratio(occurrences, occurrences.sum())
    background = _chance_probabilities(counts)
    return observed * np.log2(np.where(observed > 0, observed / np.maximum(background, 1e-12), 1))


def predictiveness(segments: Sparse, lengths: Floats) -> Floats:
    """P(row term | column term), rescaled so that chance is 0, from the presence of terms in segments.

    Chance is reckoned among segments of like length: otherwise the commonest words predict everything,
    simply by being in every long segment.
    """
    holding = segments.sum(axis=0)
    given = ratio((segments.T @ segments).toarray(), holding)
    bands = (2 * np.log2(1 + lengths)).astype(np.int32)
    in_band = (membership(bands) @ segments).toarray()
    chance = ratio(in_band, cluster_sizes(bands)[:, None]).T @ ratio(in_band, holding)
    excess = np.clip(ratio(given - chance, 1 - chance), 0, 1)
    np.fill_diagonal(excess, 1)
    return excess


def _chance_probabilities(counts: Sparse) -> Floats:
    """Solve for p: a term of probability p is expected in sum(1 - exp(-p * length)) documents."""
    lengths, documents = np.unique(counts.sum(axis=1), return_counts=True)
    grid = np.geomspace(1e-10, 1, 400)
    expected = -np.expm1(-np.outer(grid, lengths)) @ documents
    chances = np.interp(presence(counts).sum(axis=0), expected, grid)
    # Every word repeats a little. Summing to 1 leaves only those topical that repeat more than most.
    return ratio(chances, chances.sum())


def _choose(segments: Sparse, predicts: Floats, topical: Floats, k: int | None) -> list[int]:
    """A greedy dominating set: take the best term, drop the words it dominates, and score the rest again."""
    holding = segments.sum(axis=0)
    needed = 1 if k else max(MIN_DOCUMENTS, WORTHWHILE * segments.shape[0])
    remaining, uncovered = np.ones(len(topical), bool), np.ones(segments.shape[0], np.float32)
    chosen: list[int] = []
    while len(chosen) < (k or MAX_CLUSTERS):
        fresh = uncovered @ segments
        candidates = remaining & (fresh >= (needed if k else np.maximum(needed, MIN_FRESH * holding)))
        if not candidates.any():
            break
        # A document is filed once, so a term is worth less the more of its documents are taken.
        merit = topical * (predicts @ remaining) * (fresh / holding) ** 2
        chosen.append(int(np.where(candidates, merit, -1).argmax()))
        remaining &= predicts[chosen[-1]] < DOMINATED
        uncovered[segments[:, chosen[-1:]].nonzero()[0]] = 0
    return chosen
