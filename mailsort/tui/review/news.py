"""What the review screen says about an edit."""

from typing import NamedTuple

import numpy as np

from mailsort.arrays import contingency
from mailsort.proposing.proposal import BINNED, Proposal
from mailsort.text import counted


class News(NamedTuple):
    text: str
    select: str = ""
    """The folder to put the cursor on."""


def strictness_news(proposal: Proposal) -> News:
    return News(
        f"Strictness {proposal.threshold:.0%}: {counted(len(proposal.rows(BINNED)), 'message')} in the bin"
    )


def regrouping_news(before: Proposal, after: Proposal) -> News:
    """For two proposals that differ by one split or one join."""
    joined = len(after.folders) < len(before.folders)
    fine, coarse = (before, after) if joined else (after, before)
    shared = contingency(np.maximum(coarse.homes, BINNED), np.maximum(fine.homes, BINNED))
    label = int(np.count_nonzero(shared, axis=1).argmax())
    whole = coarse.folders[label].name
    larger, smaller = (fine.folders[part].name for part in np.argsort(-shared[label], kind="stable")[:2])
    if joined:
        return News(
            f"Joined {smaller} to {whole}"
            if whole == larger
            else f"Joined {larger} and {smaller} as {whole}",
            whole,
        )
    return News(
        f"Split {smaller} off {whole}" if whole == larger else f"Split {whole} into {larger} and {smaller}",
        smaller,
    )
