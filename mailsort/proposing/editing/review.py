"""One sitting with a proposal: its edits so far, and the way back and forth through them."""

import threading
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from mailsort.mailbox.opening import Mailbox, remember_layout
from mailsort.mailbox.roles import bin_of, roles_of
from mailsort.moving.plan import Plan
from mailsort.proposing.earlier import accept
from mailsort.proposing.editing.drafts import discard_draft, restore_draft, save_draft
from mailsort.proposing.editing.folders import EditError
from mailsort.proposing.editing.messages import Index
from mailsort.proposing.proposal import Folder, Proposal
from mailsort.proposing.propose import taken_names


class Step(NamedTuple):
    proposal: Proposal
    text: str
    """What the edit that led here did."""


class Review:
    """Slow to make, as it prepares all that a key press may need."""

    def __init__(self, mailbox: Mailbox, proposal: Proposal, *, resume: bool = True) -> None:
        """A draft counts as the first edit or, without `resume`, as one that was undone."""
        self.mailbox, self.source = mailbox, proposal.survey.source
        self.taken = taken_names(mailbox, self.source)
        self.index = Index(proposal.survey)
        self._existing = roles_of(mailbox, self.source).ordinary
        self._done, self._undone = [Step(proposal, "")], list[Step]()
        self.proposal = proposal
        if draft := restore_draft(mailbox, proposal):
            self.edit(draft, "Resumed your draft")
            if not resume:
                self.undo()
        self._saved, self._saving = self._done[-1], threading.Lock()
        for survey in (proposal.survey, (draft or proposal).survey):
            _ = survey.dates, survey.unread

    @property
    def edited(self) -> bool:
        return len(self._done) > 1

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def require_layout(self) -> None:
        """Raises LayoutUnknownError if there is no telling where new folders go."""
        tree = self.mailbox.tree
        names = [folder.whole_name(tree, self.source) for folder in self.proposal.folders]
        for name in names + [bin_of(tree, self.source)] * (not self.proposal.keep_misc):
            tree.require_layout(name)

    def use_layout(self, layout: str) -> None:
        self.mailbox = remember_layout(self.mailbox, layout)
        self.taken = taken_names(self.mailbox, self.source)

    def other_folders(self) -> list[Folder]:
        """Existing folders that could take mail, and that the proposal gives none."""
        used = {self.source, *(folder.name for folder in self.proposal.folders if folder.exists)}
        return [Folder(name, exists=True) for name in self._existing if name not in used]

    def edit(self, proposal: Proposal, text: str) -> None:
        self._done.append(Step(proposal, text))
        self._undone.clear()
        self._arrive()

    def undo(self) -> str:
        """Returns what was taken back."""
        if not self.edited:
            raise EditError("There is no edit to undo.")
        self._undone.append(self._done.pop())
        self._arrive()
        return self._undone[-1].text

    def redo(self) -> str:
        if not self._undone:
            raise EditError("There is no edit to redo.")
        self._done.append(self._undone.pop())
        self._arrive()
        return self._done[-1].text

    def save(self) -> None:
        """Brings the draft up to date. Any thread may call it."""
        with self._saving:
            step = self._done[-1]
            if step is self._saved:
                return
            if step is self._done[0]:
                discard_draft(self.mailbox, self.source)
            else:
                save_draft(self.mailbox, step.proposal)
            self._saved = step

    def accept(self, only: Collection[int] | None = None) -> Plan:
        """Returns the plan. Folders not in `only` remain as a draft, and an undo brings back the edits."""
        plan = accept(self.mailbox, self.proposal, only)
        with self._saving:
            if only is None and not (self.edited and plan.destinations):
                discard_draft(self.mailbox, self.source)
            else:
                save_draft(self.mailbox, self.proposal, accepted=only is None)
            self._saved = self._done[-1]
        return plan

    def _arrive(self) -> None:
        # A copy, so that a long history does not keep what each of its proposals has worked out.
        self.proposal = replace(self._done[-1].proposal)
