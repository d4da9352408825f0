"""The folders that new mail may be filed in."""

from collections.abc import Iterable, Sequence
from sqlite3 import Connection

from mailsort.errors import MailsortError
from mailsort.maildir.files import list_mail
from mailsort.organize.filing.roles import Roles, accounts_of
from mailsort.organize.loading import load_messages
from mailsort.organize.mailbox import Mailbox
from mailsort.organize.plan import REORGANIZE
from mailsort.progress import Progress, silently
from mailsort.store import choices
from mailsort.store.ledger import Ledger


def destinations(mailbox: Mailbox) -> list[str]:
    """The folders that were accepted or learned, and still exist."""
    with mailbox.state() as state:
        return [folder for roles in accounts_of(mailbox.tree) for folder in destinations_in(state, roles)]


def destinations_in(state: Connection, roles: Roles) -> list[str]:
    chosen = choices.chosen_folders(state, REORGANIZE)
    return [folder for folder in roles.ordinary if folder in chosen]


def learnable(mailbox: Mailbox) -> list[str]:
    """Every ordinary folder: not an inbox, a bin, Sent, Drafts, Trash, Junk or Archive."""
    return [folder for roles in accounts_of(mailbox.tree) for folder in roles.ordinary]


def learn(mailbox: Mailbox, folders: Sequence[str], progress: Progress = silently) -> list[str]:
    """Makes folders destinations, and returns their names. Training is left to whoever files next."""
    names, allowed = list(dict.fromkeys(map(mailbox.tree.resolve, folders))), learnable(mailbox)
    for name in names:
        if name not in allowed:
            raise MailsortError(
                f"mailsort does not file mail in {name}.",
                "Inboxes, bins, Sent, Drafts, Trash, Junk and Archive cannot be destinations, "
                "nor can the folders of an account without an inbox.",
            )
    for roles in accounts_of(mailbox.tree):
        if not set(names).isdisjoint(roles.ordinary):
            switch_on(mailbox, roles, progress)
    with mailbox.state() as state:
        choices.choose(state, names, wanted=True)
    return names


def forget(mailbox: Mailbox, folders: Sequence[str]) -> list[str]:
    """Stops filing into folders, and returns their names. No mail moves."""
    names = list(dict.fromkeys(map(mailbox.tree.resolve, folders)))
    with mailbox.state() as state:
        choices.choose(state, names, wanted=False)
    return names


def switch_on(mailbox: Mailbox, roles: Roles, progress: Progress) -> None:
    """Unless filing is on already, notes what the inbox holds: that is not new mail."""
    with mailbox.state() as state:
        ledger = Ledger(state, roles.inbox)
        if not (ledger.is_on() and destinations_in(state, roles)):
            ledger.switch_on(_keys_in(mailbox, roles, progress))


def _keys_in(mailbox: Mailbox, roles: Roles, progress: Progress) -> Iterable[str]:
    loaded = load_messages(mailbox, list_mail(roles.paths[roles.inbox]), progress)
    return [message.key for message in loaded.messages]
