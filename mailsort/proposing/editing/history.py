"""The way back and forth through a review's edits."""

from dataclasses import replace
from typing import NamedTuple

from mailsort.proposing.editing.places import EditError
from mailsort.proposing.proposal import Proposal


class Change(NamedTuple):
    text: str
    """What was done, as a sentence without its full stop."""
    select: int | None = None
    """The label to put the cursor on."""
    followed: int = 0
    """How many messages changed folder besides those that the user chose."""


class Step(NamedTuple):
    proposal: Proposal
    change: Change
    """The one that led here."""
    unspread: Proposal | None = None
    """The same without the mail that followed."""
    is_answer: bool = False


class EditHistory:
    def __init__(self, first: Proposal) -> None:
        self.steps, self._undone = [Step(first, Change(""))], list[Step]()
        self.proposal = first

    @property
    def edited(self) -> bool:
        return len(self.steps) > 1

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def push(self, step: Step) -> Change:
        # A copy, so that a long history does not keep what each of its proposals has worked out.
        self.steps.append(step._replace(proposal=replace(step.proposal)))
        self._undone.clear()
        self.proposal = step.proposal
        return step.change

    def undo(self) -> Change:
        if not self.edited:
            raise EditError("There is no edit to undo.")
        self._undone.append(self.steps.pop())
        self.proposal = replace(self.steps[-1].proposal)
        return Change(f"Undone: {self._undone[-1].change.text}")

    def redo(self) -> Change:
        if not self._undone:
            raise EditError("There is no edit to redo.")
        self.steps.append(step := self._undone.pop())
        self.proposal = replace(step.proposal)
        return Change(f"Redone: {step.change.text}", step.change.select)
