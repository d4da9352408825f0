"""The folders that new mail may be filed in."""

from collections.abc import Sequence

from mailsort.errors import MailsortError
from mailsort.filing.account import FilingAccount, filing_lock
from mailsort.filing.tracking import update_ledger
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import account_roles, roles_of
from mailsort.moving.targets import refusal
from mailsort.progress import Progress, silently
from mailsort.store import choices


def destinations(mailbox: Mailbox) -> list[str]:
    """The folders that were accepted or learned, and still exist."""
    with mailbox.state() as state:
        accounts = [FilingAccount(mailbox, state, roles) for roles in account_roles(mailbox)]
        return [folder for account in accounts for folder in account.destinations()]


def learnable(mailbox: Mailbox) -> list[str]:
    """Every ordinary folder: not an inbox, a bin, Sent, Drafts, Trash, Junk or Archive."""
    return [folder for roles in account_roles(mailbox) for folder in roles.ordinary]


def resolve_learnable(mailbox: Mailbox, folders: Sequence[str]) -> list[str]:
    allowed = learnable(mailbox)
    names = list(dict.fromkeys(name if name in allowed else mailbox.tree.resolve(name) for name in folders))
    for name in names:
        if name not in allowed:
            if purpose := roles_of(mailbox, name).special.get(name):
                raise refusal(name, purpose)
            raise MailsortError(
                f"mailsort does not file mail in {name}.",
                "Inboxes and bins cannot be destinations, nor the folders of an account without an inbox.",
            )
    return names


def learn(mailbox: Mailbox, folders: Sequence[str], progress: Progress = silently) -> dict[str, bool]:
    """Makes folders destinations and trains on them. Returns their names, and whether each has a theme."""
    names = resolve_learnable(mailbox, folders)
    with mailbox.state() as state:
        choices.choose(state, names, wanted=True)
    unthemed = train_accounts(mailbox, progress)
    return {name: name not in unthemed for name in names}


def forget(mailbox: Mailbox, folders: Sequence[str]) -> list[str]:
    """Stops filing into folders, and returns their names. No mail moves."""
    with filing_lock(mailbox) as state:
        # A folder that has just been renamed is known by its old name until the ledger is updated.
        for roles in account_roles(mailbox):
            if (account := FilingAccount(mailbox, state, roles)).ledger.position():
                update_ledger(account)
        names = list(dict.fromkeys(map(mailbox.tree.resolve, folders)))
        choices.choose(state, names, wanted=False)
    return names


def train_accounts(mailbox: Mailbox, progress: Progress = silently) -> set[str]:
    """Brings every model up to date, and returns the folders without a theme. Others can file meanwhile."""
    from mailsort.filing.training import trained

    unthemed: set[str] = set()
    for roles in account_roles(mailbox):
        with filing_lock(mailbox, progress) as state:
            account = FilingAccount(mailbox, state, roles)
            if account.is_on():
                update_ledger(account, progress)
            wanted = account.destinations()
        if wanted and (classifier := trained(mailbox, roles, progress, eager=True)):
            unthemed.update(classifier.model.unthemed)
    return unthemed
