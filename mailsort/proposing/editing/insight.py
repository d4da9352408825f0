"""What a reviewer wants to know about a proposal's folders and messages."""

from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels, normalise_rows
from mailsort.maildir.files import MailFile
from mailsort.moving.lookup import finder_for
from mailsort.proposing.proposal import BINNED, STAYS, Proposal
from mailsort.proposing.survey import Survey
from mailsort.reading.parse import read_text
from mailsort.reading.source import UnreadableMessageError

SAMPLE = 400
"""Rows are in the order of a hash, so the first are a fair sample."""


class Order(Enum):
    TYPICAL = "most typical first"
    DOUBTFUL = "least certain first"
    NEWEST = "newest first"


class Tally(NamedTuple):
    label: int
    size: int
    unread: int
    cohesion: float | None
    """The mean cosine between a message and the folder's middle. None for mail that was not clustered."""


class Timeline(NamedTuple):
    first: int
    last: int
    counts: list[int]


def tallies(proposal: Proposal) -> list[Tally]:
    """For each folder, then the bin, then the mail that stays."""
    survey, found = proposal.survey, []
    for label in (*range(len(proposal.folders)), BINNED, STAYS):
        rows = proposal.rows(label)
        clustered = rows[survey.clustering.leaves[rows] != UNASSIGNED]
        known = label >= 0 and 2 * len(clustered) > len(rows)
        cohesion = (
            float(np.linalg.norm(survey.clustering.embeddings[clustered[:SAMPLE]].mean(axis=0)))
            if known
            else None
        )
        found.append(Tally(label, len(rows), int(np.count_nonzero(survey.unread[rows])), cohesion))
    return found


def ordered(survey: Survey, rows: Labels, order: Order) -> Labels:
    if order is Order.NEWEST or not len(rows):
        return rows[np.argsort(-survey.dates[rows], kind="stable")]
    if order is Order.DOUBTFUL:
        return rows[
            np.lexsort((_coarse(survey.clustering.typicality[rows]), _coarse(survey.confidence[rows])))
        ]
    closeness = np.where(
        survey.clustering.leaves == UNASSIGNED,
        survey.clustering.typicality,
        survey.clustering.embeddings @ _middle(survey, rows),
    )
    return rows[np.argsort(_coarse(-closeness[rows]), kind="stable")]


def likeness(proposal: Proposal, rows: Labels) -> list[float]:
    """For each folder, the cosine between its middle and that of these messages."""
    middle = _middle(proposal.survey, rows)
    return [
        float(middle @ _middle(proposal.survey, proposal.rows(label)))
        for label in range(len(proposal.folders))
    ]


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
    kin = proposal.survey.clustering.leaves == proposal.survey.clustering.leaves[row]
    for member, votes in proposal.survey.clustering.votes.items():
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
    if survey.held[row]:
        return "flagged" if survey.files[row].flagged else "in a thread that you flagged or put here"
    if proposal.by_hand[row]:
        return "your choice"
    if home == STAYS:
        return "its folder was rejected"
    if label == STAYS:
        return "recent and unread, and fits no folder"
    if home == BINNED:
        return "fits no folder"
    if label == BINNED:
        return f"only {survey.confidence[row]:.0%} sure of {proposal.folders[home].name}"
    if survey.clustering.leaves[row] == UNASSIGNED and proposal.folders[home].exists:
        return "like the mail that is there"
    return f"{survey.confidence[row]:.0%} sure"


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


def _middle(survey: Survey, rows: Labels) -> Floats:
    return np.asarray(normalise_rows(survey.clustering.embeddings[rows[:SAMPLE]].sum(axis=0)[None])[0])
