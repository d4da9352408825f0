"""The two controls: the number of folders, and strictness. Neither clusters again or undoes an edit."""

import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from mailsort.proposing.editing.branches import Branches
from mailsort.proposing.editing.folders import EditError, name_still_fits, named_afresh, split_at, with_homes
from mailsort.proposing.proposal import BINNED, STAYS, Proposal

STEPS = 20
"""Strictness runs from 0 to this."""


def fewer(proposal: Proposal, taken: Collection[str]) -> Proposal:
    """Joins the two most alike of the folders that the user has not edited."""
    pair = Branches(proposal).closest(_unedited(proposal))
    if pair is None:
        raise EditError("No two new folders are left that you have not edited.")
    kept, gone = pair
    joined = with_homes(proposal, np.where(proposal.homes == gone, kept, proposal.homes))
    label = joined.folders.index(proposal.folders[kept])
    same = name_still_fits(len(proposal.rows(kept)), len(joined.rows(label)))
    return joined if same else named_afresh(joined, [label], taken)


def more(proposal: Proposal, taken: Collection[str]) -> Proposal:
    """Parts the loosest of the folders that the user has not edited."""
    forks = Branches(proposal).forks()
    candidates = [label for label in _unedited(proposal) if label in forks]
    if not candidates:
        raise EditError("No folder that you have not edited has clear parts.")
    label = max(candidates, key=forks.__getitem__)
    return split_at(proposal, label, forks[label], taken)


def set_strictness(proposal: Proposal, step: int) -> Proposal:
    return replace(proposal, threshold=min(max(step, 0), STEPS) / STEPS)


def stricter(proposal: Proposal) -> Proposal:
    if proposal.threshold >= 1:
        raise EditError("It cannot be stricter.")
    return set_strictness(proposal, math.floor(strictness(proposal)) + 1)


def looser(proposal: Proposal) -> Proposal:
    if proposal.threshold <= 0:
        raise EditError("It cannot be looser. What is left in the bin fits no folder at all.")
    return set_strictness(proposal, math.ceil(strictness(proposal)) - 1)


def strictness(proposal: Proposal) -> float:
    """In steps. Until it is first set, it may lie between two."""
    return round(min(proposal.threshold, 1) * STEPS, 6)


def bin_sizes(proposal: Proposal) -> list[int]:
    """How many messages the bin would hold at each step of strictness."""
    survey, homes, by_hand = proposal.survey, proposal.homes, proposal.by_hand
    exposed = ~survey.held & (homes != STAYS) & (by_hand | ~survey.fresh)
    doubts = np.sort(survey.confidence[exposed & (homes != BINNED) & ~by_hand])
    thresholds = (np.arange(STEPS + 1) / STEPS).astype(doubts.dtype)
    always = np.count_nonzero(exposed & (homes == BINNED))
    return list((always + np.searchsorted(doubts, thresholds)).tolist())


def _unedited(proposal: Proposal) -> list[int]:
    return [label for label, folder in enumerate(proposal.folders) if not (folder.edited or folder.exists)]
