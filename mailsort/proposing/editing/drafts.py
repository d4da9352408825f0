"""Keeping an edited proposal, and laying it over a later one for the same folder."""

import time
from dataclasses import replace

import numpy as np

from mailsort.arrays import Labels, Mask, cluster_count
from mailsort.mailbox.opening import Mailbox
from mailsort.maildir.tree import Tree
from mailsort.proposing.editing.folders import named_afresh, with_homes
from mailsort.proposing.proposal import BINNED, STAYS, Folder, Proposal
from mailsort.proposing.propose import taken_names
from mailsort.store import drafts
from mailsort.store.drafts import Draft

_UNKNOWN = -3


def save_draft(mailbox: Mailbox, proposal: Proposal, *, accepted: bool = False) -> None:
    draft = Draft(
        folders=[(folder.name, folder.exists, folder.edited) for folder in proposal.folders],
        threshold=float(proposal.threshold),
        keep_misc=proposal.keep_misc,
        keys=[message.key for message in proposal.survey.messages],
        homes=proposal.homes.astype("<i2").tobytes(),
        placed=proposal.by_hand.tobytes(),
        confidence=proposal.survey.confidence.astype("<f8").tobytes(),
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
        draft = drafts.get(state, survey.source)
    if draft is None:
        return None
    position = {key: at for at, key in enumerate(draft.keys)}
    at = np.array([position.get(message.key, -1) for message in survey.messages])
    homes = np.append(np.frombuffer(draft.homes, "<i2"), _UNKNOWN)[at]
    existing, folders = mailbox.tree.folders(), list[Folder]()
    labels = [
        _label_for(Folder(*each), mailbox.tree, survey.source, existing, folders) for each in draft.folders
    ]
    homes = np.array([*labels, _UNKNOWN, STAYS, BINNED])[homes]

    # A message that the draft does not know takes after one in its thread that it does.
    known = np.flatnonzero(homes != _UNKNOWN)
    elder = np.full(cluster_count(survey.threads), -1)
    elder[survey.threads[known]] = known
    like = np.where(homes != _UNKNOWN, np.arange(len(homes)), elder[survey.threads])
    new = like < 0
    homes, at = homes[like], at[like]
    placed = np.append(np.frombuffer(draft.placed, bool), False)[at] & ~new
    confidence = np.where(new, survey.confidence, np.append(np.frombuffer(draft.confidence, "<f8"), 0)[at])

    homes, added = _place_new_mail(fresh, homes, new, folders)
    survey = replace(survey, clustering=replace(survey.clustering, confidence=confidence))
    restored = Proposal(survey, tuple(folders), homes, draft.threshold, draft.keep_misc, placed)
    restored = named_afresh(restored, added, taken_names(mailbox, survey.source))
    return with_homes(restored, homes)


def _label_for(folder: Folder, tree: Tree, source: str, existing: list[str], folders: list[Folder]) -> int:
    """Adds a draft's folder to `folders` as it stands now: it may have been made or deleted since."""
    wanted = folder.whole_name(tree, source).casefold()
    made = [replace(folder, name=name, exists=True) for name in existing if name.casefold() == wanted]
    if folder.exists and folder.name in existing:
        made = [folder]
    if folder.exists and not made:
        return _UNKNOWN
    return _position(made[0] if made else folder, folders)


def _position(folder: Folder, folders: list[Folder]) -> int:
    for label, other in enumerate(folders):
        if folder.exists and other.exists and other.name == folder.name:
            return label
    folders.append(folder)
    return len(folders) - 1


def _place_new_mail(
    fresh: Proposal, homes: Labels, new: Mask, folders: list[Folder]
) -> tuple[Labels, list[int]]:
    """The homes of all mail, and the labels of the unnamed folders that this adds to `folders`."""
    homes, added = np.where(new, fresh.homes, homes), []
    for label, folder in enumerate(fresh.folders):
        group = fresh.homes == label
        arrivals, elders = group & new, homes[group & ~new]
        if not arrivals.any():
            continue
        if folder.exists:
            homes[arrivals] = _position(folder, folders)
        elif len(elders) >= np.count_nonzero(arrivals):
            homes[arrivals] = np.bincount(elders - STAYS).argmax() + STAYS
        else:
            added.append(_position(Folder(""), folders))
            homes[arrivals] = added[-1]
    return homes, added
