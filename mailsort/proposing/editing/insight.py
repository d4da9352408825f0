"""What a reviewer wants to know about a proposal's folders and messages."""

from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels
from mailsort.maildir.files import MailFile
from mailsort.moving.lookup import finder_for
from mailsort.proposing.proposal import BINNED, STAYS, Assignment, Proposal
from mailsort.proposing.survey import Survey
from mailsort.reading.parse import read_text
from mailsort.reading.source import UnreadableMessageError

SAMPLE = 400
"""Rows are in the order of a hash, so the first are a fair sample."""


class Order(Enum):
    TYPICAL = "most typical first"
    DOUBTFUL = "least certain first"
    NEWEST = "newest first"


class Timeline(NamedTuple):
    first: int
    last: int
    counts: list[int]


def cohesion(proposal: Proposal, label: int) -> float:
    """The mean cosine between the messages of a folder, with its subfolders, and their centroid."""
    return float(np.linalg.norm(_centroid(proposal.survey, proposal.rows(label, deep=True))))


def ordered(proposal: Proposal, rows: Labels, order: Order) -> Labels:
    survey = proposal.survey
    if order is Order.NEWEST or not len(rows):
        return rows[np.argsort(-survey.dates[rows], kind="stable")]
    closeness = _coarse((survey.similarity.embeddings @ _centroid(survey, rows))[survey.threads[rows]])
    if order is Order.DOUBTFUL:
        confidence = np.where(proposal.by_hand[rows], 1, proposal.confidence[rows])
        return rows[np.lexsort((closeness, _coarse(confidence)))]
    return rows[np.argsort(-closeness, kind="stable")]


def timeline(survey: Survey, rows: Labels, periods: int) -> Timeline:
    """Over the span of all the mail, less the odd wrong date, so that folders can be compared."""
    first, last = np.quantile(survey.dates[: 10 * SAMPLE], [0.005, 0.995], method="nearest").tolist()
    counts = np.histogram(np.clip(survey.dates[rows], first, last), periods, (first, last + 1))[0]
    return Timeline(first, last, counts.tolist())


def votes_on(proposal: Proposal, row: int) -> dict[str, int]:
    """The label that each member's vote stands for now, after any edits. BINNED if it abstained.

    A member that has no vote on any mail of this kind was not asked, and is left out.
    """
    homes, home, found = proposal.homes, int(proposal.homes[row]), {}
    kin = proposal.survey.settled == proposal.survey.settled[row]
    for member, votes in proposal.survey.votes.items():
        if (votes[kin] == UNASSIGNED).all():
            continue
        alike = (votes == votes[row]) & (homes >= 0)
        if votes[row] == UNASSIGNED or not alike.any():
            found[member] = BINNED
            continue
        shared = np.bincount(homes[alike], minlength=len(proposal.folders))
        # After a split, a vote for the whole is a vote for each part.
        agrees = home >= 0 and 2 * shared[home] > np.count_nonzero(homes == home)
        found[member] = home if agrees else int(shared.argmax())
    return found


def reason_for(proposal: Proposal, row: int) -> str:
    """Why a message goes where it does."""
    survey, home, label = proposal.survey, int(proposal.homes[row]), int(proposal.labels[row])
    origin, percent = proposal.origins[row], f"{proposal.confidence[row]:.0%}"
    if survey.held[row] and origin != Assignment.FORCED:
        return "flagged" if survey.files[row].flagged else survey.holds.reasons[survey.holds.causes[row]]
    if label != proposal.intended[row]:
        return "its folder is left alone"
    if proposal.by_hand[row]:
        return "your answer" if origin == Assignment.ANSWERED else "your choice"
    if not proposal.guessed[row]:
        return "like mail that you placed"
    if home == STAYS:
        return "you left it alone before"
    if label == STAYS:
        return "recent and unread, and fits no folder"
    if home == BINNED:
        return "fits no folder"
    if label == BINNED:
        return f"only {percent} sure of {proposal.folders[home].name}"
    if survey.settled[row] != UNASSIGNED and proposal.confidence[row] == 1:
        return "by its list, its sender or a rule"
    return f"{percent} sure"


def body_of(file: MailFile) -> str:
    """The text of a message, even if a mail client has marked it as read since it was listed."""
    with suppress(OSError, UnreadableMessageError):
        with suppress(FileNotFoundError):
            return read_text(file.path)
        if renamed := finder_for(Path(file.directory), list).by_name(f"{file.side}/{file.name}"):
            return read_text(f"{file.directory}/{renamed}")
    return "This message has been moved or deleted, or can no longer be read."


def _coarse(values: Floats) -> Labels:
    """Values from -1 to 1 in 16 bits, which numpy sorts in linear time."""
    return (values * 32000).astype(np.int16)


def _centroid(survey: Survey, rows: Labels) -> Floats:
    embeddings = survey.similarity.embeddings[survey.threads[rows[:SAMPLE]]]
    return np.asarray(embeddings.sum(axis=0) / max(len(embeddings), 1))
