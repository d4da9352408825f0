"""A proposal as people and programs read it."""

import msgspec
import numpy as np

from mailsort.arrays import UNASSIGNED, Mask
from mailsort.mailbox.skipped import Skipped
from mailsort.maildir.tree import Tree
from mailsort.proposing.groups import MIN_FOLDER
from mailsort.proposing.outline import Node, outline
from mailsort.proposing.proposal import BINNED, STAYS, Assignment, Proposal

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
    confidence: float | None
    """For a folder that exists, the share of the mail that is expected to belong there."""


class Branch(msgspec.Struct):
    """A folder of the tree. One that gets mail itself is described in `Summary.folders`."""

    name: str
    level: str
    exists: bool
    messages: int
    """With those of its subfolders."""
    children: list["Branch"]


class BinSummary(msgspec.Struct):
    name: str | None
    """None if its mail is left where it is."""
    messages: int
    """Without those that lie in the bin already."""


class Summary(msgspec.Struct):
    source: str
    messages: int
    folders: list[FolderSummary]
    tree: list[Branch]
    bin: BinSummary
    staying: dict[str, int]
    """How many messages stay where they are, by reason."""
    unreadable: list[Skipped]
    little_structure: bool
    """Most of the mail fits no folder, and that is enough to make one."""
    notices: list[str]
    unthemed: list[str]
    """The user's folders that attract no mail, as theirs has no theme."""


def summarise(proposal: Proposal, tree: Tree) -> Summary:
    survey, targets = proposal.survey, set(proposal.targets())
    nodes = [node for node in outline(proposal) if node.total and node.label not in proposal.left_alone]
    bin_name, reasons = proposal.whole_name(BINNED, tree), staying(proposal, tree)
    outside_bin = _outside_bin(proposal, tree)
    binned = int(np.count_nonzero(outside_bin & (proposal.labels == BINNED)))
    unfiled = binned + reasons.get(_FRESH, 0)
    return Summary(
        source=survey.source,
        messages=int(outside_bin.sum()),
        folders=[_described(proposal, node, tree) for node in nodes if node.folder and node.label in targets],
        tree=_branches(proposal, nodes, tree),
        bin=BinSummary(None if proposal.keep_misc or bin_name == survey.source else bin_name, binned),
        staying=reasons,
        unreadable=survey.unreadable,
        little_structure=bool(unfiled >= MIN_FOLDER and unfiled > MOSTLY * outside_bin.sum()),
        notices=survey.scope.notices,
        unthemed=list(survey.unthemed),
    )


def staying(proposal: Proposal, tree: Tree) -> dict[str, int]:
    """How many messages stay where they are, by reason."""
    survey = proposal.survey
    stays = _outside_bin(proposal, tree) & (proposal.labels == STAYS)
    held = stays & survey.held & (proposal.origins != Assignment.FORCED)
    left = stays & ~held & ((proposal.homes == STAYS) | (proposal.intended != STAYS))
    reasons = {reason: held & (survey.holds.causes == at) for at, reason in enumerate(survey.holds.reasons)}
    reasons |= {"rejected": left, _FRESH: stays & ~held & ~left}
    return {reason: int(chosen.sum()) for reason, chosen in reasons.items() if chosen.any()}


def _described(proposal: Proposal, node: Node, tree: Tree) -> FolderSummary:
    survey, rows, exists = proposal.survey, proposal.rows(node.label), proposal.folders[node.label].exists
    heading = proposal.folders.heading(proposal.folders[node.label].parent)
    about = survey.describer.describe(rows, survey.typicality, heading)
    estimates = proposal.confidence[rows[proposal.guessed[rows] & (survey.settled[rows] != UNASSIGNED)]]
    return FolderSummary(
        name=proposal.whole_name(node.label, tree),
        exists=exists,
        messages=len(rows),
        unread=int(survey.unread[rows].sum()),
        names=[] if exists else about.names,
        terms=[TermSummary(word, round(bits, 5)) for word, bits in about.terms],
        senders=[SenderSummary(*sender) for sender in about.senders],
        subjects=about.subjects,
        confidence=round(float(estimates.mean()), 3) if exists and (estimates < 1).any() else None,
    )


def _branches(proposal: Proposal, nodes: list[Node], tree: Tree) -> list[Branch]:
    """Nests the rows of an outline."""
    levels: list[list[Branch]] = [[]]
    for node in nodes:
        if node.folder:
            branch = Branch(
                proposal.whole_name(node.label, tree), node.name, node.folder.exists, node.total, []
            )
            levels[node.depth].append(branch)
            levels[node.depth + 1 :] = [branch.children]
    return levels[0]


def _outside_bin(proposal: Proposal, tree: Tree) -> Mask:
    name = proposal.whole_name(BINNED, tree)
    directory = None if name == proposal.survey.source else str(tree.path(name))
    return np.array([file.directory != directory for file in proposal.survey.files])
