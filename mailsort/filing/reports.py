"""What filing has on record, for front ends to show."""

import shlex

import msgspec

from mailsort.classifier.decision import Decision, Standing
from mailsort.mailbox.opening import Mailbox
from mailsort.moving.plan import REORGANIZE
from mailsort.store import decisions
from mailsort.store.ledger import Ledger

__all__ = ["Decision", "Suggestion", "stored_decision", "suggestions"]

MIN_GROUP = 8


class Suggestion(msgspec.Struct, frozen=True):
    """Unfiled mail in `folder` has formed a group that a reorganize could give a home."""

    folder: str
    count: int
    subject: str
    """That of a typical message."""

    @property
    def text(self) -> str:
        return (
            f'{self.count:,} messages left in {self.folder} look like a new group, such as "{self.subject}".'
        )

    @property
    def advice(self) -> str:
        return f"`mailsort reorganize {shlex.quote(self.folder)}` proposes a folder for them."


def suggestions(mailbox: Mailbox) -> list[Suggestion]:
    """At most one for each inbox."""
    found = []
    with mailbox.state() as state:
        for group in decisions.groups(state, REORGANIZE):
            entries = Ledger(state, group.inbox).entries(group.keys).values()
            count = sum(entry.standing == Standing.LEFT for entry in entries)
            if count >= MIN_GROUP:
                found.append(Suggestion(group.inbox, count, group.subject))
    return found


def stored_decision(mailbox: Mailbox, key: str) -> Decision | None:
    """What `sort` or the watcher decided about the message with that content key, if it came before them."""
    with mailbox.state() as state:
        return decisions.decision_on(state, key)
