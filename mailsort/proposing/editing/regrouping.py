"""Edits that group mail anew: parting folders, joining them, and clustering their mail again."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mailsort.arrays import UNASSIGNED, Labels, cluster_count, normalise_rows
from mailsort.clustering.kmeans import centroids, kmeans
from mailsort.progress import Progress, silently
from mailsort.proposing.editing.folders import mark_edited, merge, pruned, rehome
from mailsort.proposing.editing.places import MAX_DEPTH, EditError
from mailsort.proposing.groups import MIN_FOLDER, find_groups
from mailsort.proposing.naming import add_named, free_name, offers_for
from mailsort.proposing.proposal import BINNED, STAYS, Proposal
from mailsort.proposing.senders import by_list
from mailsort.proposing.settings import Settings

_SAMPLE = 2000
_SAME_FOLDER = 0.7
"""A folder that keeps this share of its mail is the same folder to the user, and keeps its name."""
_SAME_TOPIC = 0.8
"""The cosine between centroids above which part of a dissolved folder joins another."""
_NO_PARTS = "This mail has no clear parts. Move some of it to a new folder instead."


def split(proposal: Proposal, label: int) -> Proposal:
    """Parts a folder's own mail in two. The smaller part is a new folder beside it, with the last label."""
    parted = _halved(proposal, label)
    if parted is None:
        raise EditError(_NO_PARTS)
    return mark_edited(mark_edited(parted, label), len(proposal.folders))


def recluster(proposal: Proposal, label: int, progress: Progress = silently) -> Proposal:
    """Clusters a folder's mail into new subfolders. That of the bin, or mail that stays, gets new folders."""
    parent = label if label >= 0 else proposal.folders.base
    if len(proposal.folders.ancestry(parent)) >= MAX_DEPTH:
        raise EditError(f"Folders can be at most {MAX_DEPTH} levels deep.")
    rows = _unplaced(proposal, proposal.rows(label, deep=True))
    if label == STAYS:
        rows = rows[proposal.homes[rows] == STAYS]
    parts = _parts(proposal, rows, progress, least=2 if label >= 0 else 1)
    emptied = pruned(rehome(mark_edited(proposal, label), rows, label if label >= 0 else BINNED))
    return pruned(_adding(emptied, parts, parent))


def dissolve(proposal: Proposal, labels: Sequence[int], progress: Progress = silently) -> Proposal:
    """Clusters bad groupings afresh. Each part joins a folder that is like it, or gets one of its own."""
    folders, similarity = proposal.folders, proposal.survey.similarity
    if all(folders[label].dissolved for label in labels):
        raise EditError("This folder is dissolved already.")
    first, gone = folders[labels[0]], [below for label in labels for below in folders.subtree(label)]
    rows = _unplaced(proposal, np.flatnonzero(np.isin(proposal.homes, gone)))
    try:
        parts = _parts(proposal, rows, progress, least=2)
    except EditError:
        parts = []
    others = [other for other in proposal.targets() if other >= 0 and other not in gone]
    middles = normalise_rows(similarity.centroids(proposal.labels[similarity.firsts], len(folders)))[others]
    proposal = rehome(proposal, rows, BINNED)
    for each in gone:
        folders = folders.changing(each, dissolved=True, left_alone=False)
    proposal, new_parts = replace(proposal, folders=folders), []
    for part in parts:
        middle = similarity.embeddings[proposal.survey.threads[part[:_SAMPLE]]].mean(axis=0, keepdims=True)
        cosines = middles @ normalise_rows(middle)[0]
        if cosines.max(initial=0) > _SAME_TOPIC:
            proposal = _sure_of(rehome(proposal, part, others[cosines.argmax()]), part)
        else:
            new_parts.append(part)
    return _adding(
        proposal, new_parts, folders.base if first.exists or first.parent in gone else first.parent
    )


def fewer(proposal: Proposal) -> Proposal:
    """Joins the two folders, of those that the user has not edited, whose union adds least variance."""
    labels, similarity = _unedited(proposal), proposal.survey.similarity
    if len(labels) < 2:
        raise EditError("No two new folders are left that you have not edited.")
    of_thread = proposal.labels[similarity.firsts]
    middles = similarity.centroids(of_thread, len(proposal.folders))[labels]
    sizes = np.bincount(proposal.labels - STAYS)[np.array(labels) - STAYS]
    distances = ((middles[:, None] - middles[None]) ** 2).sum(axis=2)
    costs = distances * np.outer(sizes, sizes) / np.add.outer(sizes, sizes)
    parents = [proposal.folders[label].parent for label in labels]
    # Siblings are joined before any others.
    costs += costs.max() * np.not_equal.outer(parents, parents)
    np.fill_diagonal(costs, np.inf)
    larger, smaller = sorted(np.unravel_index(costs.argmin(), costs.shape), key=lambda at: -sizes[at])
    kept = labels[larger]
    joined = merge(proposal, [labels[smaller]], kept)
    joined = replace(joined, folders=joined.folders.changing(kept, edited=False))
    return joined if sizes[larger] >= _SAME_FOLDER * len(joined.rows(kept)) else _renamed(joined, kept)


def more(proposal: Proposal) -> Proposal:
    """Parts the folder with the most variance, of those that the user has not edited."""
    similarity = proposal.survey.similarity
    middles = similarity.centroids(proposal.labels[similarity.firsts], len(proposal.folders))
    sizes = np.bincount(proposal.labels - STAYS, minlength=len(middles) - STAYS)[-STAYS:]
    variances = sizes * (1 - (middles**2).sum(axis=1))
    for label in sorted(_unedited(proposal), key=lambda label: -variances[label]):
        if parted := _halved(proposal, label):
            return parted
    raise EditError("No folder that you have not edited has clear parts.")


def _halved(proposal: Proposal, label: int) -> Proposal | None:
    """By list if the folder has several, or else by 2-means on the embeddings."""
    survey, folder = proposal.survey, proposal.folders[label]
    rows = _unplaced(proposal, np.flatnonzero(proposal.homes == label))
    if len(rows) < 2 * MIN_FOLDER:
        return None
    if len(lists := by_list(survey.corpus, rows)) > 1:
        second = np.isin(rows, lists[1])
    else:
        embeddings = survey.similarity.embeddings[survey.threads[rows]]
        sample = embeddings[:_SAMPLE]
        halves = np.maximum(kmeans(sample, 2, survey.settings.seed).labels, 0)
        second = (embeddings @ centroids(sample, halves).T).argmax(axis=1) == 1
    shown = proposal.intended[rows] == label
    if np.count_nonzero(second & shown) > np.count_nonzero(shown) / 2:
        second = ~second
    if np.count_nonzero(second & shown) < MIN_FOLDER:
        return None
    parent = proposal.folders.base if folder.exists else folder.parent
    folders, added = add_named(proposal.folders, survey.describer, rows[second & shown], parent)
    parted = _sure_of(rehome(replace(proposal, folders=folders), rows[second], added), rows[second & shown])
    same = len(parted.rows(label)) >= _SAME_FOLDER * len(proposal.rows(label))
    return (
        parted
        if same or folder.edited or folder.exists or folders.children(label)
        else _renamed(parted, label)
    )


def _parts(proposal: Proposal, rows: Labels, progress: Progress, *, least: int) -> list[Labels]:
    """At least so many groups among the rows, without the mail that the clusterings disagree on."""
    survey = proposal.survey
    if len(lists := by_list(survey.corpus, rows)) > 1:
        return lists
    chosen = np.zeros(len(survey.files), bool)
    chosen[rows] = True
    # Each further edit tries other random choices, so a grouping that the user turned down does not return.
    seed = survey.settings.seed + len(proposal.folders)
    for count in (None, 2):
        found = find_groups(survey.corpus, chosen, chosen, chosen, Settings(count, seed=seed), progress)
        labels = np.where(found.confidence >= found.threshold, found.labels, UNASSIGNED)
        parts: list[Labels] = [np.flatnonzero(labels == cluster) for cluster in range(cluster_count(labels))]
        if len(parts := [part for part in parts if len(part) >= MIN_FOLDER]) >= least:
            return parts
    raise EditError(_NO_PARTS)


def _adding(proposal: Proposal, parts: Sequence[Labels], parent: int) -> Proposal:
    for part in parts:
        folders, label = add_named(proposal.folders, proposal.survey.describer, part, parent)
        proposal = _sure_of(rehome(replace(proposal, folders=folders), part, label), part)
    return proposal


def _sure_of(proposal: Proposal, rows: Labels) -> Proposal:
    """Doubt about a message's earlier folder says nothing about its new one."""
    confidence = proposal.confidence.copy()
    confidence[rows] = np.maximum(confidence[rows], proposal.threshold)
    return replace(proposal, confidence=confidence)


def _renamed(proposal: Proposal, label: int) -> Proposal:
    folders, parent = proposal.folders.without([label]), proposal.folders[label].parent
    name = free_name(
        folders, parent, offers_for(folders, proposal.survey.describer, proposal.rows(label), parent)
    )
    return replace(proposal, folders=proposal.folders.changing(label, name=name))


def _unplaced(proposal: Proposal, rows: Labels) -> Labels:
    return rows[~proposal.by_hand[rows] & ~proposal.survey.held[rows]]


def _unedited(proposal: Proposal) -> list[int]:
    """The new topic folders without subfolders that have mail. Those of lists and senders are settled."""
    folders, survey = proposal.folders, proposal.survey
    settled = set(np.flatnonzero(np.bincount(survey.groups[survey.settled != UNASSIGNED])).tolist())
    return [
        label
        for label in proposal.targets()
        if label >= 0 and label not in settled and not folders.children(label)
        if not (folders[label].edited or folders[label].exists)
    ]
