"""The last check before a plan runs: no mail goes to a folder that is not for filing."""

from collections.abc import Iterable
from functools import cache

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import Purpose, Roles, roles_of
from mailsort.moving.plan import RENAME

_REASONS = {
    Purpose.SENT: "it is for sent mail",
    Purpose.DRAFTS: "it is for drafts",
    Purpose.TRASH: "it is for deleted mail",
    Purpose.JUNK: "it is for junk",
    Purpose.ARCHIVE: "it is an archive, and no rule names it",
    Purpose.VIEW: "it is a view of mail that lives in other folders",
    Purpose.SERVER: "it is one of the server's own folders",
    Purpose.NEVER: "the setting `never` covers it",
}


def refuse_special(mailbox: Mailbox, kind: str, routes: Iterable[tuple[str, str]]) -> None:
    """Raises if a plan of that kind may not move mail from one of the sources to its target.

    Mail may move within Sent, an archive and the like. It enters an archive only by a rule or a rename.
    """
    tree = mailbox.tree

    @cache
    def roles_in(account: str) -> Roles:
        return roles_of(mailbox, f"{account}/INBOX" if account else "INBOX")

    for source, target in routes:
        roles = roles_in(tree.account(target).name)
        purpose = roles.purpose_of(target)
        if purpose is None or (purpose != Purpose.VIEW and purpose == roles.purpose_of(source)):
            continue
        ruled = (roles.find(rule.folder) for rule in mailbox.config.rules)
        if not (purpose == Purpose.ARCHIVE and (kind == RENAME or target in ruled)):
            raise refusal(target, purpose)


def refusal(folder: str, purpose: Purpose) -> MailsortError:
    """The error for a user who wants mail in a special folder."""
    return MailsortError(
        f"mailsort does not file mail in {folder}: {_REASONS[purpose]}.", "Choose another folder."
    )
