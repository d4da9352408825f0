"""How sure a proposal must be to file a message. Changing it neither clusters again nor undoes an edit."""

import math
from dataclasses import replace

import numpy as np

from mailsort.proposing.editing.places import EditError
from mailsort.proposing.proposal import BINNED, Proposal

STEPS = 20
"""Strictness runs from 0 to this."""


def set_strictness(proposal: Proposal, step: int) -> Proposal:
    return replace(proposal, threshold=min(max(step, 0), STEPS) / STEPS)


def stricter(proposal: Proposal) -> Proposal:
    if proposal.threshold >= 1:
        raise EditError("It cannot be stricter.")
    return set_strictness(proposal, math.floor(strictness(proposal)) + 1)


def looser(proposal: Proposal) -> Proposal:
    if proposal.threshold <= 0:
        raise EditError("It cannot be looser. What is left in miscellaneous fits no folder at all.")
    return set_strictness(proposal, math.ceil(strictness(proposal)) - 1)


def strictness(proposal: Proposal) -> float:
    """In steps. Until it is first set, it may lie between two."""
    return round(min(proposal.threshold, 1) * STEPS, 6)


def bin_sizes(proposal: Proposal) -> list[int]:
    """How many messages the bin would hold at each step of strictness."""
    survey, homes = proposal.survey, proposal.homes
    exposed = proposal.guessed & (homes >= 0) & ~survey.held & ~survey.fresh
    doubts = np.sort(proposal.confidence[exposed])
    thresholds = (np.arange(STEPS + 1) / STEPS).astype(doubts.dtype)
    always = np.count_nonzero((homes == BINNED) & (proposal.labels == BINNED))
    return list((always + np.searchsorted(doubts, thresholds)).tolist())
