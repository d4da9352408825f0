"""One sitting with a proposal. Each edit is a method that can be undone, and says what it did."""

import threading
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from mailsort.arrays import Labels
from mailsort.mailbox.opening import Mailbox, remember_layout
from mailsort.maildir.names import BIN, legal_name
from mailsort.moving.plan import Plan
from mailsort.progress import Progress, silently
from mailsort.proposing.earlier import accept
from mailsort.proposing.editing import folders, messages, regrouping, strictness
from mailsort.proposing.editing.answers import likeliest
from mailsort.proposing.editing.drafts import discard_draft, restore_draft, save_draft
from mailsort.proposing.editing.history import Change, EditHistory, Step
from mailsort.proposing.editing.places import EditError, Target, locate
from mailsort.proposing.editing.search import Index
from mailsort.proposing.editing.teacher import Teacher
from mailsort.proposing.outline import name_of
from mailsort.proposing.proposal import BINNED, STAYS, Proposal
from mailsort.text import counted


class Review:
    """Slow to make, as it prepares all that a key press may need."""

    def __init__(self, mailbox: Mailbox, proposal: Proposal, *, resume: bool = True) -> None:
        """A draft counts as the first edit or, without `resume`, as one that was undone."""
        self.mailbox, self.source = mailbox, proposal.survey.source
        self.index = Index(proposal.survey)
        self.history = EditHistory(proposal)
        if draft := restore_draft(mailbox, proposal):
            self._push(draft, "Resumed your draft")
            if not resume:
                self.history.undo()
        self.teacher = Teacher(self.history)
        self._saved, self._saving = self._last_edit(), threading.Lock()
        _ = proposal.survey.dates

    @property
    def proposal(self) -> Proposal:
        return self.history.proposal

    def places(self, rows: Labels) -> list[int]:
        """Where these messages could go: the likeliest folders first, and the user's other folders last."""
        ranked = likeliest(self.proposal, rows)
        others = [at for at, each in enumerate(self.proposal.folders) if each.exists and not each.closed]
        return list(dict.fromkeys([*ranked, BINNED, STAYS, *others]))

    def check_name(self, typed: str, label: int | None = None) -> tuple[str, str]:
        """The nearest possible name for a new folder, or the one with `label`, and why not the typed one."""

        def problem(path: str) -> str:
            try:
                _ = (
                    locate(self.proposal, path)
                    if label is None
                    else folders.rename(self.proposal, label, path)
                )
            except EditError as error:
                return error.message
            return ""

        if not (reason := problem(typed)):
            return typed.strip(), ""
        nearest = "/".join(map(legal_name, typed.split("/")))
        return "" if problem(nearest) else nearest, reason

    def rename(self, label: int, typed: str) -> Change:
        renamed = folders.rename(self.proposal, label, typed)
        return self._push(renamed, f"Renamed {self._names([label])} to {name_of(renamed, label)}", label)

    def nest(self, labels: Sequence[int], target: Target | None) -> Change:
        """Moves folders under another, or with None to the top of the proposal."""
        proposal, parent = self.proposal, self.proposal.folders.base
        if target is not None:
            proposal, parent = locate(proposal, target, as_parent=True)
        nested = reduce(lambda before, label: folders.nest(before, label, parent), labels, proposal)
        where = "to the top" if target is None else f"under {name_of(nested, parent)}"
        return self._push(nested, f"Moved {self._names(labels)} {where}", labels[0])

    def merge(self, labels: Sequence[int], target: Target) -> Change:
        proposal, into = locate(self.proposal, target)
        gone = [label for label in labels if label != into] or labels
        text = f"Merged {self._names(gone)} into {name_of(proposal, into)}"
        return self._push(folders.merge(proposal, gone, into), text, into)

    def move(self, rows: Labels, target: Target, *, insist: bool = False) -> Change:
        """Places messages, and draws in the mail like them. Held mail, such as flagged, needs `insist`."""
        proposal, into = locate(self.proposal, target)
        placed = messages.place(proposal, rows, into, insist=insist)
        moved = rows[placed.intended[rows] == into]
        where = (
            f"left in {proposal.survey.scope.title}" if into == STAYS else f"sent to {name_of(placed, into)}"
        )
        text = f"{counted(len(moved), 'message')} {where}"
        if len(moved) < len(rows):
            text += f"; {len(rows) - len(moved):,} flagged or held stayed"
        spread = messages.draw_in(placed, moved, into) if into >= 0 else placed
        followed = int(np.count_nonzero(spread.labels != placed.labels))
        return self.history.push(Step(spread, Change(text, None, followed), placed if followed else None))

    def unspread(self) -> Change:
        """Takes back the mail that followed the last edit or answer, and keeps what the user chose."""
        last = self.history.steps[-1]
        if last.unspread is None:
            raise EditError("No mail followed the last edit.")
        return self._push(
            last.unspread, f"Took back the {counted(last.change.followed, 'message')} that followed"
        )

    def leave_alone(self, labels: Sequence[int]) -> Change:
        text = f"Left {self._names(labels)} alone: the mail stays where it is"
        return self._push(reduce(folders.leave_alone, labels, self.proposal), text)

    def dissolve(self, labels: Sequence[int], progress: Progress = silently) -> Change:
        after = regrouping.dissolve(self.proposal, labels, progress)
        new = counted(len(after.folders) - len(self.proposal.folders), "new folder")
        binned = len(after.rows(BINNED)) - len(self.proposal.rows(BINNED))
        return self._push(after, f"Dissolved {self._names(labels)}: {new}, and {max(binned, 0):,} to {BIN}")

    def restore(self, labels: Sequence[int]) -> Change:
        """Reverses `leave_alone` or `dissolve`."""
        return self._push(reduce(folders.restore, labels, self.proposal), f"Restored {self._names(labels)}")

    def split(self, label: int) -> Change:
        return self._parted(regrouping.split(self.proposal, label))

    def recluster(self, label: int, progress: Progress = silently) -> Change:
        after = regrouping.recluster(self.proposal, label, progress)
        new = counted(len(after.folders) - len(self.proposal.folders), "folder")
        return self._push(after, f"Clustered {self._names([label])} into {new}", label)

    def more(self) -> Change:
        return self._parted(regrouping.more(self.proposal))

    def fewer(self) -> Change:
        before, after = self.proposal, regrouping.fewer(self.proposal)
        row = int((before.labels != after.labels).argmax())
        gone, kept = int(before.labels[row]), int(after.labels[row])
        text = f"Joined {self._names([gone])} to {self._names([kept])}"
        if after.folders[kept].name != before.folders[kept].name:
            text += f", now called {after.folders[kept].name}"
        return self._push(after, text, kept)

    def toggle_bin(self) -> Change:
        fate = "moves to its own folder" if self.proposal.keep_misc else "stays where it is"
        return self._push(
            replace(self.proposal, keep_misc=not self.proposal.keep_misc), f"The mail in {BIN} {fate}"
        )

    def adjust(self, change: Callable[[Proposal], Proposal]) -> Change:
        """Applies one of the functions in `strictness`."""
        after = change(self.proposal)
        binned = counted(len(after.rows(BINNED)), "message")
        return self._push(
            after, f"Strictness {strictness.strictness(after) / strictness.STEPS:.0%}: {binned} in {BIN}"
        )

    def require_layout(self) -> None:
        """Raises LayoutUnknownError if there is no telling where new folders go."""
        for label in self.proposal.targets():
            self.mailbox.tree.require_layout(self.proposal.whole_name(label, self.mailbox.tree))

    def use_layout(self, layout: str) -> None:
        self.mailbox = remember_layout(self.mailbox, layout)

    def save(self) -> None:
        """Brings the draft and the answers up to date. Any thread may call it."""
        with self._saving:
            self.teacher.save(self.mailbox)
            if (edit := self._last_edit()) is not self._saved:
                if edit is None:
                    discard_draft(self.mailbox, self.source)
                else:
                    save_draft(self.mailbox, self.proposal)
                self._saved = edit

    def accept(self, only: Collection[int] | None = None) -> Plan:
        """Returns the plan. Folders not in `only` remain as a draft, and an undo brings back the edits."""
        plan = accept(self.mailbox, self.proposal, only)
        with self._saving:
            self.teacher.save(self.mailbox)
            self._saved = self._last_edit()
            if only is None and not (self._saved and plan.destinations):
                discard_draft(self.mailbox, self.source)
            else:
                save_draft(self.mailbox, self.proposal, accepted=only is None)
        return plan

    def _last_edit(self) -> Step | None:
        """Answers alone make no draft, as every proposal starts from them."""
        return next((step for step in reversed(self.history.steps[1:]) if not step.is_answer), None)

    def _parted(self, after: Proposal) -> Change:
        added = len(after.folders) - 1
        whole = int(self.proposal.labels[after.rows(added)[0]])
        text = f"Split {after.folders[added].name} off {self._names([whole])}"
        if after.folders[whole].name != self.proposal.folders[whole].name:
            text += f", now called {after.folders[whole].name}"
        return self._push(after, text, added)

    def _push(self, proposal: Proposal, text: str, select: int | None = None) -> Change:
        return self.history.push(Step(proposal, Change(text, select)))

    def _names(self, labels: Sequence[int]) -> str:
        return name_of(self.proposal, labels[0]) if len(labels) == 1 else counted(len(labels), "folder")
