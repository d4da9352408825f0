"""The default method: an ensemble clusters a sample, and a classifier extends that to the other mail."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mailsort.arrays import Floats, Labels, cluster_count, cluster_sizes
from mailsort.clustering.default.consensus import Ensemble
from mailsort.clustering.default.members import Documents
from mailsort.clustering.default.refinement import ClusterModel
from mailsort.clustering.default.space import beyond_sample, build_space
from mailsort.clustering.default.themes import Themes
from mailsort.clustering.default.tuning import TUNING, ClusteringTuning
from mailsort.clustering.result import Clustering
from mailsort.progress import Progress, silently

THREADS = 3
MOST_PARENTS = 12
DIVISIBLE = 100
"""A cluster of fewer documents is a few long threads or series, however many messages it has."""


class Wanted(NamedTuple):
    folders: int | None = None
    """None: as many as the mail suggests."""
    most_parents: int = MOST_PARENTS


def metacluster(
    documents: Documents,
    wanted: Wanted,
    seed: int,
    progress: Progress = silently,
    tuning: ClusteringTuning = TUNING,
) -> Clustering:
    """The folder and the confidence of each document, and the parent of each folder."""
    progress("Finding similar mail", 0, 0)
    space = build_space(documents.vectors, documents.days, documents.people, tuning)
    sample, messages = documents.take(slice(len(space.topics))), float(documents.sizes.sum())
    with ThreadPoolExecutor(THREADS) as pool:
        ensemble = Ensemble(space, sample, seed, tuning, pool)
        pieces = ensemble.pieces(wanted.folders, progress)
        if wanted.folders:
            found = ensemble.into(wanted.folders, pieces, (tuning.natural, *tuning.rivals))
        else:
            found = ensemble.into_tree(pieces, messages, wanted.most_parents)
            found = _divide_large(found, ensemble, messages)
        themes = Themes(space, found.labels, pieces[0].labels, tuning)
        return _extend(found, documents, ensemble, themes, progress)


class _Block(NamedTuple):
    nearest: Labels
    """The most similar document of the sample, whose votes are shown for it."""
    labels: Labels
    confidence: Floats
    topics: Floats


def _extend(
    found: Clustering, documents: Documents, ensemble: Ensemble, themes: Themes, progress: Progress
) -> Clustering:
    """From the clustering of the sample to that of all `documents`, with the confidence discounted."""
    space, model = ensemble.space, ClusterModel.of(ensemble.space, found.labels)
    support = model.beliefs * found.confidence[:, None].astype(np.float32)

    def classify(rows: slice) -> _Block:
        views = space.view(documents.vectors[rows])
        beliefs = model.beliefs_of(views, ensemble.tuning.natural.evidence)
        labels = beliefs.argmax(axis=1)
        confidence = ((beliefs + views.neighbours @ support) / 2)[np.arange(len(labels)), labels]
        nearest = views.neighbours.argmax(axis=1)
        return _Block(nearest, labels, themes.discounted(confidence, views, labels), views.topics)

    confidence = themes.discounted(found.confidence, space, found.labels)
    blocks = [_Block(found.units, found.labels, confidence, space.topics)]
    others = list(beyond_sample(len(documents.sizes)))
    for block in ensemble.pool.map(classify, others):
        progress("Placing the other mail", len(blocks), len(others))
        blocks.append(block)
    nearest, labels, confidence, topics = map(np.concatenate, zip(*blocks, strict=True))
    votes = {member: each[nearest] for member, each in found.votes.items()}
    return replace(Clustering.of(labels, confidence, found.threshold, votes, topics), parents=found.parents)


def _divide_large(found: Clustering, ensemble: Ensemble, messages: float) -> Clustering:
    """Clusters each cluster that would be a second inbox again, in a space of its own."""
    sample, tuning = ensemble.documents, ensemble.tuning
    sizes = cluster_sizes(found.labels, weights=sample.sizes) * messages / sample.sizes.sum()
    fewer = tuning._replace(members=tuning.dividing_members)
    large = max(tuning.large_messages, tuning.large_share * messages)
    for cluster in np.flatnonzero((sizes > large) & (cluster_sizes(found.labels) >= DIVISIBLE)).tolist():
        part = sample.take(np.flatnonzero(found.labels == cluster))
        space = build_space(part.vectors, part.days, part.people, tuning)
        inner = replace(ensemble, space=space, documents=part, tuning=fewer)
        k = int(np.ceil(sizes[cluster] / large))
        # The first rival makes parts of like size, where the others might only shave off a few strays.
        found = found.divided(cluster, inner.into(k, inner.pieces(k, silently), tuning.rivals[:1]).labels)
    if cluster_count(found.labels) == len(sizes):
        return found
    # Mail that lay at the edge of a large cluster may fit one of its parts, or a neighbour, better now.
    model = ClusterModel.of(ensemble.space, found.labels)
    beliefs = model.refined(tuning.natural.evidence, tuning.folder_rounds).beliefs
    return replace(found, labels=beliefs.argmax(axis=1))
