"""Keeping an edited proposal, and laying it over a later one for the same folder."""

import time
from contextlib import suppress

import numpy as np

from mailsort.arrays import Labels, Mask, cluster_count
from mailsort.mailbox.opening import Mailbox
from mailsort.maildir.tree import Tree
from mailsort.proposing.editing.answers import with_answers
from mailsort.proposing.editing.folders import pruned
from mailsort.proposing.editing.places import EditError, with_path
from mailsort.proposing.folders import FolderTree
from mailsort.proposing.naming import add_offered
from mailsort.proposing.proposal import BINNED, NOWHERE, STAYS, Assignment, Proposal
from mailsort.proposing.scope import SCOPE_SETTINGS
from mailsort.store import answers, drafts
from mailsort.store.drafts import Draft


def save_draft(mailbox: Mailbox, proposal: Proposal, *, accepted: bool = False) -> None:
    """Answers are no part of it, as they are stored by themselves."""
    folders, origins = proposal.folders, proposal.origins
    draft = Draft(
        named=list(proposal.survey.scope.named),
        settings={name: getattr(proposal.survey.settings, name) for name in SCOPE_SETTINGS},
        folders=[
            (folder.existing or (folder.name and folders.path(label)), folder.exists, folder.edited)
            for label, folder in enumerate(folders)
        ],
        threshold=float(proposal.threshold),
        keep_misc=proposal.keep_misc,
        keys=[message.key for message in proposal.survey.messages],
        homes=proposal.grouped.astype("<i2").tobytes(),
        placed=np.where(origins == Assignment.ANSWERED, Assignment.GUESSED, origins)
        .astype(np.int8)
        .tobytes(),
        confidence=proposal.confidence.astype("<f8").tobytes(),
        former=proposal.former.astype("<i2").tobytes(),
        left_alone=[label for label, folder in enumerate(folders) if folder.left_alone],
        dissolved=[label for label, folder in enumerate(folders) if folder.dissolved],
    )
    with mailbox.state() as state:
        drafts.put(state, proposal.survey.source, time.time(), draft, accepted=accepted)


def discard_draft(mailbox: Mailbox, source: str) -> None:
    with mailbox.state() as state:
        drafts.remove(state, source)


def restore_draft(mailbox: Mailbox, fresh: Proposal) -> Proposal | None:
    """Mail that the draft knows goes where it did. Newer mail joins its thread, or the mail it is like."""
    survey = fresh.survey
    with mailbox.state() as state:
        draft, given = drafts.get(state, survey.source, Draft), answers.answers_for(state, survey.source)
    if draft is None:
        return None
    folders, labels = _tree_of(draft, fresh, mailbox.tree)
    position = {key: at for at, key in enumerate(draft.keys)}
    at = np.array([position.get(message.key, -1) for message in survey.messages])

    def stored_labels(column: bytes) -> Labels:
        """The last entry stands for mail that the draft does not know."""
        return labels.take(np.append(np.frombuffer(column, "<i2"), np.full(1, NOWHERE)))

    homes = stored_labels(draft.homes)
    at[homes[at] == NOWHERE] = -1
    # A message that the draft does not know takes after one in its thread that it does.
    of_thread = np.full(cluster_count(survey.threads), -1)
    of_thread[survey.threads[at >= 0]] = at[at >= 0]
    at = np.where(at >= 0, at, of_thread[survey.threads])
    new = at < 0
    folders, grouped = _place_new_mail(fresh, homes[at], new, folders)
    restored = Proposal(
        survey,
        folders,
        grouped,
        np.where(new, fresh.confidence, np.append(np.frombuffer(draft.confidence, "<f8"), 0)[at]),
        draft.threshold,
        draft.keep_misc,
        origins=np.append(np.frombuffer(draft.placed, np.int8), np.zeros(1, np.int8))[at],
        taught=np.full_like(grouped, NOWHERE),
        former=stored_labels(draft.former).take(at if draft.former else np.zeros_like(at)),
    )
    return pruned(with_answers(restored, given))


def _tree_of(draft: Draft, fresh: Proposal, tree: Tree) -> tuple[FolderTree, Labels]:
    """The draft's folders as they stand now, and a table from its labels to theirs.

    One may have been made, deleted or closed to mail since.
    """
    folders = fresh.folders.without(at for at, folder in enumerate(fresh.folders) if not folder.exists)
    existing = {folder.existing.casefold(): label for label, folder in enumerate(folders) if folder.exists}
    labels, renamed = [], fresh.survey.scope.roles.renamed
    for position, (name, exists, edited) in enumerate(draft.folders):
        label = existing.get(renamed.get(name, name).casefold(), NOWHERE) if exists else NOWHERE
        if name and not exists:
            with suppress(EditError):
                folders, label = with_path(folders, name, exact=True)
                label = existing.get(folders.whole_name(label, tree, fresh.survey.source).casefold(), label)
        left_alone, dissolved = position in draft.left_alone, position in draft.dissolved
        if label != NOWHERE and (edited or left_alone or dissolved):
            folders = folders.changing(label, edited=edited, left_alone=left_alone, dissolved=dissolved)
        labels.append(NOWHERE if label == NOWHERE or folders[label].closed else label)
    # Negative labels pick from the end.
    return folders, np.array([*labels, *range(NOWHERE, 0)], np.int16)


def _place_new_mail(
    fresh: Proposal, homes: Labels, new: Mask, folders: FolderTree
) -> tuple[FolderTree, Labels]:
    """It goes where most of its fresh group has gone or, if that group is mostly new, to a new folder."""
    homes = np.where(new, fresh.grouped, homes)
    for label in np.unique(fresh.grouped[new & (fresh.grouped > BINNED)]).tolist():
        folder, group = fresh.folders[label], fresh.grouped == label
        arrivals, elders = group & new, homes[group & ~new]
        if folder.exists:
            continue
        if len(elders) >= np.count_nonzero(arrivals):
            homes[arrivals] = np.bincount(elders - STAYS).argmax() + STAYS
            continue
        parent = folder.parent
        if parent >= 0 and not fresh.folders[parent].exists:
            folders, parent = with_path(folders, fresh.folders.path(parent), exact=True)
        folders, homes[arrivals] = add_offered(folders, [folder.name], parent)
    return folders, homes
