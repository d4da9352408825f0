"""Switches filing into a folder on or off, as a run that can be undone."""

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import roles_of
from mailsort.moving.plan import SWITCH
from mailsort.moving.targets import refusal
from mailsort.store import choices, journal


def switch_filing(mailbox: Mailbox, folder: str, on: bool) -> int:
    """Returns the run. No mail moves, and the next `sort` or the watcher learns a folder that is now on."""
    name = mailbox.tree.resolve(folder)
    roles = roles_of(mailbox, name)
    if purpose := roles.special.get(name):
        raise refusal(name, purpose)
    if name not in roles.ordinary:
        raise MailsortError(f"{name} is for mail that is not filed.", "Choose another folder.")
    with mailbox.state() as state:
        run = journal.begin_run(state, SWITCH, name)
        choices.choose(state, [name], wanted=on, run=run.id)
    return run.id
