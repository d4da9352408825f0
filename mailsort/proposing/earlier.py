"""What has been settled already, which makes a second reorganize a small difference."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from mailsort.arrays import Mask
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import bin_of
from mailsort.maildir.files import MailFile
from mailsort.moving.plan import FILING, Plan
from mailsort.proposing.proposal import BINNED, STAYS, Proposal
from mailsort.reading.message import Message
from mailsort.store.placements import moves_made, placements
from mailsort.store.reviews import Reviewed, add_review, reviewed


@dataclass(frozen=True)
class Earlier:
    binned: Mask
    """An earlier proposal found no folder for it."""
    rejected: Mask
    put_back: Mask
    """The user moved it here from where mailsort had put it, or undid its filing."""
    folders: set[str]
    """Those that the binned mail did not fit then."""


def recall(mailbox: Mailbox, source: str, files: Sequence[MailFile], messages: Sequence[Message]) -> Earlier:
    with mailbox.state() as state:
        review, placed = reviewed(state, source), placements(state)
        filed = {move.key for move in moves_made(state, kind=FILING)}
    folders = [mailbox.tree.name_of(file.directory) for file in files]
    last_moves = [placed.get(message.key) for message in messages]
    put_back = [
        move is not None and (move.key in filed if move.undone else move.folder != folder)
        for move, folder in zip(last_moves, folders, strict=True)
    ]
    return Earlier(
        binned=np.array(
            [m.key in review.binned or at != source for m, at in zip(messages, folders, strict=True)]
        ),
        rejected=np.array([message.key in review.rejected for message in messages]),
        put_back=np.array(put_back),
        folders=review.folders | {move.folder for move in placed.values()},
    )


def accept(mailbox: Mailbox, proposal: Proposal, only: Collection[int] | None = None) -> Plan:
    """Remembers the user's answer, and returns the plan to apply. Folders not in `only` stay open."""
    survey, tree = proposal.survey, mailbox.tree
    plan = proposal.plan(tree, only)

    def keys(chosen: Mask) -> set[str]:
        return {survey.messages[row].key for row in np.flatnonzero(chosen).tolist()}

    # Mail that goes to the bin's folder is known by lying there.
    left = proposal.keep_misc or bin_of(tree, survey.source) == survey.source
    binned = keys(proposal.labels == BINNED) if left and only is None else set()
    folders = {*tree.paths(), *(destination.folder for destination in plan.destinations)}
    with mailbox.state() as state:
        add_review(state, survey.source, Reviewed(folders, binned, keys(proposal.homes == STAYS)))
    return plan
