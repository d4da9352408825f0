"""Choosing messages, and giving them another home. Messages are given by their rows in the survey."""

import unicodedata
from dataclasses import replace

import numpy as np

from mailsort.arrays import Labels, number_values
from mailsort.proposing.editing.folders import EditError, mark_edited, with_homes
from mailsort.proposing.proposal import Proposal
from mailsort.proposing.survey import Survey


def reassign(proposal: Proposal, rows: Labels, into: int) -> Proposal:
    """Sends messages to a folder, BINNED or STAYS. Those that are held stay where they are."""
    rows = movable(proposal, rows)
    if not len(rows):
        raise EditError("Mail that you have flagged or put here never moves, nor does its thread.")
    homes, placed = proposal.homes.copy(), proposal.by_hand.copy()
    homes[rows], placed[rows] = into, True
    proposal = replace(proposal, placed=placed)
    return with_homes(mark_edited(proposal, into) if into >= 0 else proposal, homes)


def movable(proposal: Proposal, rows: Labels) -> Labels:
    return rows[~proposal.survey.held[rows]]


class Index:
    """Finds the messages of a thread, of a sender, or with certain words."""

    def __init__(self, survey: Survey) -> None:
        self._threads = survey.threads
        self._senders = number_values(message.sender for message in survey.messages)
        self._lines = [_fold(f"{m.subject} {m.sender_name} {m.sender} {m.list_id}") for m in survey.messages]

    def thread(self, row: int) -> Labels:
        return np.flatnonzero(self._threads == self._threads[row])

    def sender(self, row: int) -> Labels:
        return np.flatnonzero(self._senders == self._senders[row])

    def search(self, query: str) -> Labels:
        """Each word must be part of the subject, sender or list, whatever its case and accents."""
        lines = self._lines
        rows: range | list[int] = range(len(lines))
        for word in sorted(set(_fold(query).split()), key=len, reverse=True):
            rows = [row for row in rows if word in lines[row]]
        return np.array(rows, int)


def _fold(text: str) -> str:
    if not text.isascii():
        text = "".join(
            each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each)
        )
    return text.casefold()
