"""A round of questions, as the review and `mailsort teach` both hold it."""

import numpy as np

from mailsort.mailbox.opening import Mailbox
from mailsort.proposing.editing import answers
from mailsort.proposing.editing.answers import Question
from mailsort.proposing.editing.history import Change, EditHistory, Step
from mailsort.proposing.editing.messages import place
from mailsort.proposing.editing.places import Target, locate
from mailsort.proposing.outline import name_of
from mailsort.proposing.proposal import STAYS, Assignment, Proposal
from mailsort.store.answers import revise

RECENT = 10


class Teacher:
    def __init__(self, history: EditHistory) -> None:
        self._history, self._skipped = history, list[int]()
        self._pool = answers.question_pool(history.proposal)
        self._saved_keys = _answered_keys(history.proposal)
        self._hits: dict[int, bool] = {}

    def question(self) -> Question | None:
        """None once nothing is left to ask."""
        return answers.next_question(self._history.proposal, self._pool, self._skipped)

    def answer(self, question: Question, target: Target) -> Change:
        """STAYS leaves the message, and the mail like it, where it is."""
        proposal, label = locate(self._history.proposal, target)
        taught, thread = answers.answer(proposal, question.row, label), proposal.survey.threads
        own = thread == thread[question.row]
        followed = int(np.count_nonzero((taught.labels != proposal.labels) & ~own))
        self._hits[question.row] = label in question.guesses[:1]
        text = (
            f"Left in {proposal.survey.scope.title}"
            if label == STAYS
            else f"Sent to {name_of(taught, label)}"
        )
        alone = place(proposal, np.flatnonzero(own), label) if followed else None
        return self._history.push(Step(taught, Change(text, label, followed), alone, is_answer=True))

    def skip(self, question: Question) -> None:
        self._skipped.append(question.row)

    def recent_hits(self) -> tuple[int, int]:
        """How often the first guess was right, and out of how many of the latest answers that still stand."""
        by_hand = self._history.proposal.by_hand
        recent = [hit for row, hit in self._hits.items() if by_hand[row]][-RECENT:]
        return sum(recent), len(recent)

    def save(self, mailbox: Mailbox) -> None:
        """Answers about mail that is elsewhere by now are kept, in case an undo brings it back."""
        proposal = self._history.proposal
        given = answers.given_answers(proposal, mailbox.tree)
        if given or self._saved_keys:
            with mailbox.state() as state:
                revise(state, proposal.survey.source, self._saved_keys, given)
        self._saved_keys = [each.key for each in given]


def _answered_keys(proposal: Proposal) -> list[str]:
    rows = np.flatnonzero(proposal.origins == Assignment.ANSWERED)
    return [proposal.survey.messages[row].key for row in rows.tolist()]
