"""Runs the chosen clustering method on mail. Touches no file."""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from mailsort.arrays import Labels, Sparse, membership
from mailsort.clustering import paper
from mailsort.clustering.ensemble import metacluster
from mailsort.clustering.grouping import Grouping
from mailsort.clustering.monothetic import monothetic
from mailsort.clustering.space import project
from mailsort.features.corpus import Corpus
from mailsort.features.units import Units, find_units
from mailsort.organize.settings import Settings
from mailsort.progress import Progress, silently

PAPER_BASES = (("base1", None), ("base2", None), ("base3", None))


@dataclass(frozen=True)
class Grouped:
    grouping: Grouping
    """A row for each unit."""
    units: Labels
    """The unit of each message."""
    terms: dict[int, int] = field(default_factory=dict)
    """The term that defines a cluster, where one does."""


def group_mail(corpus: Corpus, rows: Labels, settings: Settings, progress: Progress = silently) -> Grouped:
    """Clusters the messages in `rows`, which hold whole threads."""
    units = find_units(corpus, rows)
    if settings.method == "monothetic":
        return _by_single_terms(corpus, rows, units, settings)
    if settings.uses_parts:
        grouping = _by_parts(unit_term_counts(corpus, rows, units), units, settings, progress)
    else:
        grouping = _by_default(corpus, rows, units, settings, progress)
    return Grouped(grouping, units.of_message)


def unit_term_counts(corpus: Corpus, rows: Labels, units: Units) -> Sparse:
    return csr_array(membership(units.of_message) @ corpus.lexicon.term_counts(corpus.counts.take(rows)))


def _by_default(
    corpus: Corpus, rows: Labels, units: Units, settings: Settings, progress: Progress
) -> Grouping:
    people = corpus.lexicon.party_columns.start
    return metacluster(units.vectors, units.sizes, people, 1, settings.folders, settings.seed, progress)


def _by_parts(counts: Sparse, units: Units, settings: Settings, progress: Progress) -> Grouping:
    places = project(units.vectors, settings.seed)
    k = settings.folders or paper.count_clusters(places, settings.seed)
    members = [(base, own or k) for base, own in settings.bases or PAPER_BASES]
    ballots = paper.run_bases(counts, members, settings.seed, progress)
    rule = settings.vote or "unanimous"
    grouping = paper.decide(ballots, places, settings.mapping or "overlap", rule, settings.threshold)
    if settings.completion:
        progress("Completing the bin", 0, 0)
        return paper.complete(grouping, counts, settings.completion, settings.seed)
    return grouping


def _by_single_terms(corpus: Corpus, rows: Labels, units: Units, settings: Settings) -> Grouped:
    """A thread stays whole, so it holds a term only if each of its messages does."""
    counts = corpus.lexicon.term_counts(corpus.counts.take(rows))
    members = membership(units.of_message)
    holders = csr_array(members @ counts.sign())
    holders.data = (holders.data == np.repeat(units.sizes, np.diff(holders.indptr))).astype(np.float32)
    terms, ballot = monothetic(csr_array((members @ counts) * holders), settings.folders)
    grouping = paper.single("monothetic", ballot, project(units.vectors, settings.seed))
    return Grouped(grouping, units.of_message, dict(enumerate(terms.tolist())))
