"""The mail that filing left in an inbox, for the user to file with a key each. Every choice teaches."""

import msgspec

from mailsort.classifier.decision import Standing
from mailsort.filing.account import FilingAccount, filing_lock
from mailsort.filing.deciding import learned
from mailsort.filing.suggestions import MAX_LEFTOVERS
from mailsort.filing.tracking import update_ledger
from mailsort.filing.training import trained
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import account_roles, roles_of
from mailsort.maildir.files import MailFile
from mailsort.moving.apply import apply
from mailsort.moving.outcome import Outcome
from mailsort.moving.plan import CHOICE, Destination, Plan, PlannedMessage
from mailsort.moving.undo import undo
from mailsort.progress import Progress, silently
from mailsort.reading.message import Message
from mailsort.store import choices
from mailsort.store.decisions import decision_on, left_in_doubt
from mailsort.store.ledger import Entry


class Leftover(msgspec.Struct, frozen=True):
    inbox: str
    file: MailFile
    message: Message
    reason: str
    """Why it was left."""
    likely: list[tuple[str, float]]
    """Up to three folders with their probabilities, best first."""


class FolderChoice(msgspec.Struct, frozen=True):
    leftover: Leftover
    folder: str | None
    """Its whole name, or None if the message is to stay in the inbox."""
    outcome: Outcome = msgspec.field(default_factory=Outcome)
    new_folder: bool = False


def leftovers(mailbox: Mailbox, progress: Progress = silently, limit: int = MAX_LEFTOVERS) -> list[Leftover]:
    """The latest `limit`, newest first. The guesses reflect every choice so far."""
    found = []
    with mailbox.state() as state:
        left = left_in_doubt(state, limit)
        for roles in account_roles(mailbox):
            if not (keys := [key for inbox, key in left if inbox == roles.inbox]):
                continue
            account, classifier = FilingAccount(mailbox, state, roles), trained(mailbox, roles, progress)
            still_left = (p for p in account.ledger.placed_by_key(keys) if p.entry.standing == Standing.LEFT)
            mail = [(file, message) for _, file, message in account.read_placed(still_left, progress)]
            mail.sort(key=lambda pair: pair[1].date)
            for (file, message), guess in zip(mail, learned(account, classifier, mail), strict=True):
                reason = (decision_on(state, message.key) or guess).reason
                likely = [(folder, chance) for folder, chance in guess.likely if folder in roles.ordinary]
                found.append(Leftover(roles.inbox, file, message, reason, likely))
    return sorted(found, key=lambda each: -each.message.date)


def choose(
    mailbox: Mailbox, leftover: Leftover, typed: str | None, progress: Progress = silently
) -> FolderChoice:
    """Files it in the folder that the user named, or keeps it in the inbox for None.

    A new name makes a folder at the top of the account, which becomes a destination.
    """
    tree, roles = mailbox.tree, roles_of(mailbox, leftover.inbox)
    if typed is None or (folder := roles.find(typed)) == leftover.inbox:
        _set_standing(mailbox, leftover, Standing.MOVED)
        return FolderChoice(leftover, None)
    if folder is None:
        prefix = f"{name}/" if (name := tree.account(leftover.inbox).name) else ""
        folder = tree.destination(prefix + typed.strip(" /").removeprefix(prefix))
    new = not tree.exists(folder)
    moving = Destination(
        folder, [PlannedMessage(leftover.file, leftover.message.key, despite_flag=leftover.file.flagged)]
    )
    outcome = apply(mailbox, Plan(leftover.inbox, [moving], CHOICE), progress)
    if new and outcome.run:
        with mailbox.state() as state:
            choices.choose(state, [folder], wanted=True)
    return FolderChoice(leftover, folder, outcome, new)


def take_back(mailbox: Mailbox, choice: FolderChoice, progress: Progress = silently) -> Outcome:
    """Undoes a choice and what it taught. The message is then left over as before."""
    outcome = undo(mailbox, choice.outcome.run, progress=progress) if choice.outcome.run else Outcome()
    if choice.folder and choice.new_folder:
        with mailbox.state() as state:
            choices.choose(state, [choice.folder], wanted=False)
    _set_standing(mailbox, choice.leftover, Standing.LEFT)
    return outcome


def _set_standing(mailbox: Mailbox, leftover: Leftover, standing: Standing) -> None:
    """If the message is in the inbox. A new revision makes the classifier take it in."""
    key, inbox = leftover.message.key, leftover.inbox
    with filing_lock(mailbox) as state:
        account = FilingAccount(mailbox, state, roles_of(mailbox, inbox))
        position = update_ledger(account)
        if (entry := account.ledger.entries([key]).get(key)) and entry.folder == inbox:
            account.ledger.write([Entry(key, inbox, standing, None, position.revision + 1)])
            account.ledger.advance(msgspec.structs.replace(position, revision=position.revision + 1))
