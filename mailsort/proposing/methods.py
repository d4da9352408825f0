"""Runs the chosen clustering method on mail. Touches no file."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import UNASSIGNED, Labels, Mask, Sparse, cluster_count, membership
from mailsort.clustering.default.certainty import THRESHOLD
from mailsort.clustering.default.ensemble import Documents, metacluster
from mailsort.clustering.default.generations import Wanted
from mailsort.clustering.default.space import project
from mailsort.clustering.published import paper
from mailsort.clustering.published.monothetic import monothetic
from mailsort.clustering.result import Clustering
from mailsort.features.corpus import Corpus
from mailsort.features.lists import find_lists
from mailsort.features.units import Units, find_units
from mailsort.progress import Progress, silently
from mailsort.proposing.settings import Settings

MIN_MESSAGES = 12
"""Fewer are not clustered."""
MOST_FOLDERS = 30
BESIDE_ONE_LIST = 0.1
PAPER_BASES = (("base1", None), ("base2", None), ("base3", None))


def cluster_mail(
    corpus: Corpus, chosen: Mask, settings: Settings, progress: Progress = silently
) -> Clustering:
    """Clusters the `chosen` messages, which are whole threads. The result has a row for every message."""
    rows = np.flatnonzero(chosen)
    units = find_units(corpus, rows)
    if settings.method == "monothetic":
        clustering = _by_single_terms(corpus, rows, units, settings)
    elif settings.uses_parts:
        clustering = _by_parts(unit_term_counts(corpus, rows, units), units, settings, progress)
    else:
        clustering = _by_default(corpus, rows, units, settings, progress)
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


def _by_default(
    corpus: Corpus, rows: Labels, units: Units, settings: Settings, progress: Progress
) -> Clustering:
    """Each mailing list is a folder, unless the user sets their number. The other mail is clustered."""
    documents = Documents(units.vectors, units.sizes, units.days, corpus.lexicon.party_columns.start)
    if settings.folders:
        return metacluster(documents, Wanted(settings.folders, settings.folders), settings.seed, progress)
    lists = find_lists([corpus.messages[row] for row in rows.tolist()], units.of_message)
    count, others = cluster_count(lists), np.flatnonzero(lists == UNASSIGNED)
    share = float(units.sizes[others].sum() / len(rows))
    # Whoever sorts the folder of a list wants its topics.
    if count == 0 or (count == 1 and share < BESIDE_ONE_LIST):
        return metacluster(documents, Wanted(2, MOST_FOLDERS), settings.seed, progress)

    with ThreadPoolExecutor(1) as pool:
        embeddings, rest = pool.submit(project, units.vectors, settings.seed), None
        if units.sizes[others].sum() >= MIN_MESSAGES:
            wanted = Wanted(1, MOST_FOLDERS - count, share)
            rest = metacluster(documents.take(others), wanted, settings.seed, progress)
    confidence = (lists != UNASSIGNED).astype(np.float32)
    clustering = Clustering.of(lists, confidence, THRESHOLD, {"list": lists}, embeddings.result())
    return clustering.including(others, rest) if rest else clustering


def _by_parts(counts: Sparse, units: Units, settings: Settings, progress: Progress) -> Clustering:
    embeddings = project(units.vectors, settings.seed)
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
    clustering = paper.single("monothetic", ballot, project(units.vectors, settings.seed))
    return replace(clustering, terms=dict(enumerate(terms.tolist())))
