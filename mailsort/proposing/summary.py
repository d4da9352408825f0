"""A proposal as people and programs read it."""

import msgspec
import numpy as np

from mailsort.arrays import Mask
from mailsort.mailbox.roles import bin_of
from mailsort.mailbox.skipped import Skipped
from mailsort.maildir.tree import Tree
from mailsort.proposing.groups import MIN_FOLDER
from mailsort.proposing.proposal import BINNED, STAYS, Proposal

MOSTLY = 0.5
_FRESH = "recent, unread and fitting no folder"


class TermSummary(msgspec.Struct):
    word: str
    bits: float


class SenderSummary(msgspec.Struct):
    sender: str
    messages: int


class FolderSummary(msgspec.Struct):
    name: str
    exists: bool
    messages: int
    unread: int
    names: list[str]
    terms: list[TermSummary]
    senders: list[SenderSummary]
    subjects: list[str]


class BinSummary(msgspec.Struct):
    name: str | None
    """None if its mail is left where it is."""
    messages: int
    """Without those that lie in the bin already."""


class Summary(msgspec.Struct):
    source: str
    messages: int
    folders: list[FolderSummary]
    bin: BinSummary
    staying: dict[str, int]
    """How many messages stay where they are, by reason."""
    unreadable: list[Skipped]
    little_structure: bool
    """Most of the mail fits no folder, and that is enough to make one."""


def summarise(proposal: Proposal, tree: Tree) -> Summary:
    survey = proposal.survey
    folders = []
    for label, folder in enumerate(proposal.folders):
        rows, about = proposal.rows(label), proposal.describe(label)
        if len(rows):
            summary = FolderSummary(
                name=folder.whole_name(tree, survey.source),
                exists=folder.exists,
                messages=len(rows),
                unread=int(survey.unread[rows].sum()),
                names=[] if folder.exists else about.names,
                terms=[TermSummary(word, round(bits, 5)) for word, bits in about.terms],
                senders=[SenderSummary(*sender) for sender in about.senders],
                subjects=about.subjects,
            )
            folders.append(summary)
    bin_name, outside_bin, reasons = (
        bin_of(tree, survey.source),
        _in_source(proposal, tree),
        staying(proposal, tree),
    )
    binned = int(np.count_nonzero(outside_bin & (proposal.labels == BINNED)))
    unfiled = binned + reasons.get(_FRESH, 0)
    return Summary(
        source=survey.source,
        messages=int(outside_bin.sum()),
        folders=folders,
        bin=BinSummary(None if proposal.keep_misc or bin_name == survey.source else bin_name, binned),
        staying=reasons,
        unreadable=survey.unreadable,
        little_structure=bool(unfiled >= MIN_FOLDER and unfiled > MOSTLY * outside_bin.sum()),
    )


def staying(proposal: Proposal, tree: Tree) -> dict[str, int]:
    """How many messages stay in the source, by reason."""
    held, stays = proposal.survey.held, _in_source(proposal, tree) & (proposal.labels == STAYS)
    rejected = stays & ~held & (proposal.homes == STAYS)
    reasons = {
        "in threads that you have flagged or placed there": stays & held,
        "rejected": rejected,
        _FRESH: stays & ~held & ~rejected,
    }
    return {reason: int(chosen.sum()) for reason, chosen in reasons.items() if chosen.any()}


def _in_source(proposal: Proposal, tree: Tree) -> Mask:
    source = str(tree.path(proposal.survey.source))
    return np.array([file.directory == source for file in proposal.survey.files])
