"""Runs the chosen clustering method on mail. Touches no file."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import UNASSIGNED, Labels, Mask, Sparse, membership
from mailsort.clustering.default.ensemble import MOST_PARENTS, Wanted, metacluster
from mailsort.clustering.default.members import Documents
from mailsort.clustering.embedding import embed
from mailsort.clustering.published import paper
from mailsort.clustering.published.monothetic import monothetic
from mailsort.clustering.result import Clustering
from mailsort.features.corpus import Corpus
from mailsort.features.units import Units, find_units
from mailsort.progress import Progress, silently
from mailsort.proposing.settings import Settings

MIN_MESSAGES = 12
"""Fewer are not clustered."""
PAPER_BASES = (("base1", None), ("base2", None), ("base3", None))


def cluster_mail(
    corpus: Corpus,
    chosen: Mask,
    settings: Settings,
    progress: Progress = silently,
    most_parents: int = MOST_PARENTS,
) -> Clustering:
    """Clusters the `chosen` messages, which are whole threads. The result has a row for every message."""
    rows = np.flatnonzero(chosen)
    if len(rows) < MIN_MESSAGES:
        return Clustering.empty(len(chosen))
    units = find_units(corpus, rows)
    if settings.method == "monothetic":
        clustering = _by_single_terms(corpus, rows, units, settings)
    elif settings.uses_parts:
        clustering = _by_parts(unit_term_counts(corpus, rows, units), units, settings, progress)
    else:
        wanted = Wanted(settings.folders, most_parents)
        clustering = metacluster(documents_of(corpus, units), wanted, settings.seed, progress)
    unit_of = np.full(len(chosen), UNASSIGNED)
    unit_of[rows] = units.of_message
    return clustering.take(unit_of)


def unit_term_counts(corpus: Corpus, rows: Labels, units: Units) -> Sparse:
    return csr_array(membership(units.of_message) @ _word_counts(corpus, rows))


def _word_counts(corpus: Corpus, rows: Labels) -> Sparse:
    """Messages x terms, without numbers: all of one length are one term, which would outweigh every word."""
    lexicon = corpus.lexicon
    counts = lexicon.term_counts(corpus.counts.take(rows))
    numbers = lexicon.terms[np.array([word.isdigit() for word in lexicon.words], bool)]
    counts.data[np.isin(counts.indices, numbers)] = 0
    counts.eliminate_zeros()
    return counts


def documents_of(corpus: Corpus, units: Units) -> Documents:
    return Documents(units.vectors, units.sizes, units.days, units.keys, corpus.lexicon.party_columns.start)


def _by_parts(counts: Sparse, units: Units, settings: Settings, progress: Progress) -> Clustering:
    embeddings = embed(units.vectors, units.days).topics
    k = settings.folders or paper.count_clusters(embeddings, settings.seed)
    members = [(base, own or k) for base, own in settings.bases or PAPER_BASES]
    ballots = paper.run_bases(counts, members, settings.seed, progress)
    rule = settings.vote or "unanimous"
    clustering = paper.decide(ballots, embeddings, settings.mapping or "overlap", rule, settings.threshold)
    if settings.completion:
        progress("Completing the bin", 0, 0)
        return paper.complete(clustering, counts, settings.completion, settings.seed)
    return clustering


def _by_single_terms(corpus: Corpus, rows: Labels, units: Units, settings: Settings) -> Clustering:
    """A thread stays whole, so it holds a term only if each of its messages does."""
    counts = _word_counts(corpus, rows)
    members = membership(units.of_message)
    holders = csr_array(members @ counts.sign())
    holders.data = (holders.data == np.repeat(units.sizes, np.diff(holders.indptr))).astype(np.float32)
    terms, ballot = monothetic(csr_array((members @ counts) * holders), settings.folders)
    clustering = paper.single("monothetic", ballot, embed(units.vectors, units.days).topics)
    return replace(clustering, terms=dict(enumerate(terms.tolist())))
