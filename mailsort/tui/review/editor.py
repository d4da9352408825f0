"""Carries out the edits that the panes ask for, and says what they did."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from mailsort.arrays import contingency
from mailsort.maildir.names import BIN
from mailsort.proposing.editing import folders
from mailsort.proposing.editing.folders import EditError
from mailsort.proposing.editing.review import Review
from mailsort.proposing.proposal import BINNED, STAYS, Folder, Proposal
from mailsort.text import counted
from mailsort.tui.widgets.text import MUTED

Edit = Callable[[Proposal], Proposal]
Target = int | Folder
"""A label, or a folder that the proposal does not have yet."""


class News(NamedTuple):
    text: str
    select: str = ""
    """The folder to put the cursor on."""


class Editor:
    def __init__(self, review: Review, edited: Callable[[News], None], refuse: Callable[[str], None]) -> None:
        self.review, self._edited, self.refuse = review, edited, refuse

    async def apply(self, edit: Edit, news: News | Callable[[Proposal], News]) -> None:
        """The next key waits for this, but the screen does not."""
        try:
            edited = await asyncio.to_thread(edit, self.review.proposal)
        except EditError as error:
            self.refuse(error.message)
            return
        news = news if isinstance(news, News) else news(edited)
        self.review.edit(edited, news.text)
        self._edited(news)

    async def regroup(self, edit: Callable[..., Proposal]) -> None:
        news = partial(_regrouping_news, self.review.proposal)
        await self.apply(partial(edit, taken=self.review.taken), news)

    async def send(self, edit: Callable[..., Proposal], target: Target, news: News) -> None:
        """Gives `edit` its `into`, for which a folder may first have to be added."""

        def towards(before: Proposal) -> Proposal:
            if not isinstance(target, Folder):
                return edit(before, into=target)
            return edit(folders.add_folder(before, target, self.review.taken), into=len(before.folders))

        await self.apply(towards, news)

    def travel(self, step: Callable[[], str], verb: str) -> None:
        try:
            self._edited(News(f"{verb}: {step()}"))
        except EditError as error:
            self.refuse(error.message)


def name_of(proposal: Proposal, target: Target) -> str:
    if isinstance(target, Folder):
        return target.name
    if target == STAYS:
        return f"stays in {proposal.survey.source}"
    return BIN if target == BINNED else proposal.folders[target].name


def style_of(proposal: Proposal, label: int) -> str:
    if label < 0:
        return "$accent" if label == BINNED else MUTED
    return "$success" if proposal.folders[label].exists else "$primary"


def strictness_news(proposal: Proposal) -> News:
    return News(
        f"Strictness {proposal.threshold:.0%}: {counted(len(proposal.rows(BINNED)), 'message')} in the bin"
    )


def _regrouping_news(before: Proposal, after: Proposal) -> News:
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
