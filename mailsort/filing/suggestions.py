"""Notices when the mail that filing left in an inbox has formed a group."""

from mailsort.classifier.decision import Standing
from mailsort.classifier.rules import Rules
from mailsort.filing.account import FilingAccount
from mailsort.filing.reports import MIN_GROUP
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import accounts_of
from mailsort.store import decisions

_LATEST = 300


def note_groups(mailbox: Mailbox) -> None:
    """Keeps the largest group of each inbox for `suggestions`."""
    rules = Rules(mailbox.config.rules)
    with mailbox.state() as state:
        for roles in accounts_of(mailbox.tree):
            account = FilingAccount(mailbox, state, roles)
            left = account.ledger.placed([Standing.LEFT], limit=_LATEST)
            if len(left) >= MIN_GROUP:
                from mailsort.classifier.novelty import largest_group

                unruled = [message for _, _, message in account.read_placed(left) if not rules.match(message)]
                group = largest_group(unruled) if len(unruled) >= MIN_GROUP else []
                subject = group[0].subject if group else ""
                decisions.set_group(state, account.inbox, [message.key for message in group], subject)
                state.commit()
