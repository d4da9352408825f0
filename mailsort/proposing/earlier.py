"""What has been settled already, which makes a second reorganize a small difference."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from mailsort.arrays import Mask
from mailsort.mailbox.opening import Mailbox
from mailsort.maildir.files import MailFile
from mailsort.moving.plan import Plan
from mailsort.proposing.gathering import forget_results
from mailsort.proposing.proposal import BINNED, STAYS, Proposal
from mailsort.proposing.scope import Scope
from mailsort.reading.message import Message
from mailsort.store.placements import overruled
from mailsort.store.reviews import Reviewed, add_review, filled_from, reviewed


@dataclass(frozen=True)
class Earlier:
    binned: Mask
    """An earlier proposal found no folder for it."""
    rejected: Mask
    put_back: Mask
    """The user moved it here from where mailsort had put it, or undid its filing."""
    folders: set[str]
    """Those that the binned mail did not fit then."""


def recall(mailbox: Mailbox, scope: Scope, files: Sequence[MailFile], messages: Sequence[Message]) -> Earlier:
    folders = [mailbox.tree.name_of(file.directory) for file in files]
    with mailbox.state() as state:
        review, filled = reviewed(state, scope.source), filled_from(state, scope.source)
        places = zip(messages, folders, files, strict=True)
        put_back = overruled(state, ((message.key, folder, file.name) for message, folder, file in places))
    bins = set(scope.roles.bins) - {scope.source}
    return Earlier(
        binned=np.array(
            [m.key in review.binned or at in bins for m, at in zip(messages, folders, strict=True)]
        ),
        rejected=np.array([message.key in review.rejected for message in messages]),
        put_back=np.array(put_back),
        folders=review.folders | filled,
    )


def accept(mailbox: Mailbox, proposal: Proposal, only: Collection[int] | None = None) -> Plan:
    """Remembers the user's answer, and returns the plan to apply. Folders not in `only` stay open."""
    survey, tree = proposal.survey, mailbox.tree
    plan = proposal.plan(tree, only)

    def keys(chosen: Mask) -> set[str]:
        return {survey.messages[row].key for row in np.flatnonzero(chosen).tolist()}

    # Mail that goes to the bin's folder is known by lying there.
    left = proposal.keep_misc or proposal.whole_name(BINNED, tree) == survey.source
    binned = keys(proposal.labels == BINNED) if left and only is None else set()
    folders = {*tree.paths(), *(destination.folder for destination in plan.destinations)}
    left_alone = (proposal.homes == STAYS) | (proposal.labels != proposal.intended)
    if plan.destinations:
        forget_results(mailbox)
    with mailbox.state() as state:
        add_review(state, survey.source, Reviewed(folders, binned, keys(left_alone)))
    return plan
