"""Giving messages another home, and drawing in the mail like them. Messages are rows of the survey."""

from dataclasses import replace

import numpy as np

from mailsort.arrays import Labels, Mask
from mailsort.proposing.editing.folders import mark_edited, pruned, rehome
from mailsort.proposing.editing.places import EditError
from mailsort.proposing.holds import whole_threads
from mailsort.proposing.proposal import STAYS, Assignment, Proposal
from mailsort.teaching.spreading import followers


def place(proposal: Proposal, rows: Labels, into: int, *, insist: bool = False) -> Proposal:
    """Sends messages to a folder, BINNED or STAYS. Held mail, such as a flagged thread, needs `insist`."""
    held = proposal.survey.held[rows]
    if not (insist or into == STAYS):
        rows, held = rows[~held], held[~held]
    if not len(rows):
        raise EditError("This mail is held in place, and moves only if you insist.")
    origins = proposal.origins.copy()
    origins[rows] = np.where(held & insist, Assignment.FORCED, Assignment.PLACED)
    return pruned(mark_edited(replace(rehome(proposal, rows, into), origins=origins), into))


def draw_in(proposal: Proposal, rows: Labels, into: int) -> Proposal:
    """Sends the threads like these messages, which have just been placed in a folder, after them."""
    survey, similarity = proposal.survey, proposal.survey.similarity
    moved = np.unique(survey.threads[rows])
    alike = followers(similarity, moved, proposal.intended[similarity.firsts])
    drawn = np.isin(survey.threads, alike) & free(proposal) & (proposal.intended != into)
    origins = np.where(drawn, Assignment.DRAWN, proposal.origins).astype(np.int8)
    return pruned(replace(rehome(proposal, np.flatnonzero(drawn), into), origins=origins))


def free(proposal: Proposal) -> Mask:
    """The mail that may follow an example: no message of its thread is placed, held or left alone."""
    survey = proposal.survey
    bound = proposal.by_hand | survey.held | (proposal.grouped == STAYS)
    bound |= np.isin(proposal.homes, proposal.left_alone)
    return ~whole_threads(survey.threads, bound)
