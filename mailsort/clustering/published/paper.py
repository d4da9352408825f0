"""An ensemble put together from the parts that the paper and the lecture describe."""

from collections.abc import Sequence

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels, Mask, Sparse, normalise_rows
from mailsort.clustering.ballot import Ballot
from mailsort.clustering.metamapping import MAPPINGS, align
from mailsort.clustering.published.bases import BASES
from mailsort.clustering.published.completion import COMPLETIONS
from mailsort.clustering.published.rss import choose_k, rss_curve
from mailsort.clustering.result import Clustering
from mailsort.clustering.voting import Rule, drop_failed, vote
from mailsort.progress import Progress

CANDIDATES = (1, 2, 3, 4, 6, 8, 11, 15, 20, 30, 40)


def count_clusters(embeddings: Floats, seed: int) -> int:
    return max(2, choose_k(rss_curve(embeddings, [k for k in CANDIDATES if k <= len(embeddings)], seed)))


def run_bases(
    counts: Sparse, members: Sequence[tuple[str, int]], seed: int, progress: Progress
) -> dict[str, Ballot]:
    """The ballot of each base method with its k. A method that is named again gets another seed."""
    ballots: dict[str, Ballot] = {}
    for number, (base, k) in enumerate(members):
        progress("Clustering", number, len(members))
        ballots[f"{base} ({number + 1})" if base in ballots else base] = BASES[base](counts, k, seed + number)
    return ballots


def decide(
    ballots: dict[str, Ballot], embeddings: Floats, mapping: str, rule: Rule, threshold: float | None = None
) -> Clustering:
    """The metamapping and the vote. Only a weighted vote drops failed members, as the paper keeps them."""
    if rule == "weighted":
        sound = drop_failed(list(ballots.values()))
        ballots = {name: each for name, each in ballots.items() if any(each is other for other in sound)}
    aligned = align(list(ballots.values()), MAPPINGS[mapping])
    passed = vote(aligned, rule, threshold=threshold).labels != UNASSIGNED
    best = vote(aligned, rule, loss=0)
    votes = {name: ballot.labels for name, ballot in zip(ballots, aligned, strict=True)}
    return _ranked(best, passed, votes, embeddings)


def complete(clustering: Clustering, counts: Sparse, completion: str, seed: int) -> Clustering:
    """Lets a classifier that has learned the vote's clusters label its bin."""
    labels = np.where(clustering.confidence >= clustering.threshold, clustering.labels, UNASSIGNED)
    completed = COMPLETIONS[completion](
        normalise_rows(counts, 1), Ballot(labels, clustering.confidence), seed
    )
    return _ranked(completed, completed.labels != UNASSIGNED, dict(clustering.votes), clustering.embeddings)


def single(name: str, ballot: Ballot, embeddings: Floats) -> Clustering:
    """The result of one method, with nothing to vote on."""
    return _ranked(ballot, ballot.labels != UNASSIGNED, {name: ballot.labels}, embeddings)


def _ranked(ballot: Ballot, passed: Mask, votes: dict[str, Labels], embeddings: Floats) -> Clustering:
    """A ballot's confidence is only an order, so each document gets its rank as its confidence."""
    ranks = np.argsort(np.lexsort((ballot.confidence, passed))) / len(passed)
    return Clustering.of(ballot.labels, ranks, np.count_nonzero(~passed) / len(passed), votes, embeddings)
