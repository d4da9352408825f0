"""How much mail filing has left in an inbox, and whether it has formed a group."""

import shlex

import msgspec

from mailsort.classifier.decision import Standing
from mailsort.filing.account import FilingAccount
from mailsort.filing.rules import Rules
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import account_roles
from mailsort.moving.plan import REORGANIZE
from mailsort.store import decisions
from mailsort.store.ledger import Ledger

MIN_GROUP = 8
MAX_LEFTOVERS = 500
_LATEST = 300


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


def count_leftovers(mailbox: Mailbox) -> int:
    """How much mail waits for the user's choice, as of the last `sort`. It costs one query."""
    with mailbox.state() as state:
        return len(decisions.left_in_doubt(state, MAX_LEFTOVERS))


def note_groups(mailbox: Mailbox) -> None:
    """Keeps the largest group of each inbox for `suggestions`."""
    with mailbox.state() as state:
        for roles in account_roles(mailbox):
            account, rules = FilingAccount(mailbox, state, roles), Rules(mailbox.config.rules, roles)
            left = account.ledger.placed([Standing.LEFT], limit=_LATEST)
            if len(left) >= MIN_GROUP:
                from mailsort.classifier.novelty import largest_group

                unruled = [
                    message
                    for _, file, message in account.read_placed(left)
                    if not rules.match(message, file.path)
                ]
                group = largest_group(unruled) if len(unruled) >= MIN_GROUP else []
                subject = group[0].subject if group else ""
                decisions.set_group(state, account.inbox, [message.key for message in group], subject)
                state.commit()
