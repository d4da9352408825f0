"""Renames, moves and merges folders.

A syncer would take a renamed directory for one folder deleted and another full of new mail. So a rename is
a plan like any other: it makes the new folders, moves each message, and clears away what it has emptied.
"""

from collections.abc import Iterator
from contextlib import suppress

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import Purpose, roles_of
from mailsort.maildir.files import MailFile, list_mail
from mailsort.maildir.names import is_within
from mailsort.maildir.tree import Tree
from mailsort.moving.plan import RENAME, Destination, Plan, PlannedMessage
from mailsort.moving.targets import refuse_special
from mailsort.progress import Progress, silently
from mailsort.reading.identity import content_key
from mailsort.reading.source import UnreadableMessageError
from mailsort.store import journal
from mailsort.store.choices import FolderRename
from mailsort.text import counted

_NO_KEY = "0"
"""For a file that cannot be read. It moves all the same, and is found by its name alone."""


def plan_rename(mailbox: Mailbox, old: str, new: str, progress: Progress = silently) -> Plan:
    """The plan that turns `old` and its subfolders into `new`, or merges them into what is there.

    `old` is a folder or a parent of folders. `new` is a whole name or, ending in a slash, the new parent.
    """
    renames = _checked_renames(mailbox, old, new)
    _refuse_pending(mailbox, renames)
    mail = [list_mail(mailbox.tree.path(rename.old)) for rename in renames]
    destinations, done, total = [], 0, sum(map(len, mail))
    for rename, files in zip(renames, mail, strict=True):
        messages = []
        for file in files:
            if done % 1000 == 0:
                progress("Reading mail", done, total)
            messages.append(PlannedMessage(file, _key(file), despite_flag=True))
            done += 1
        destinations.append(Destination(rename.new, messages))
    return Plan(renames[0].old, destinations, RENAME, renames)


def rename_problem(mailbox: Mailbox, old: str, new: str) -> str | None:
    """Why `old` cannot become `new`. It reads no mail."""
    try:
        _renames(mailbox.tree, old, new)
    except MailsortError as error:
        return f"{error.message} {error.advice}"
    return None


def is_merge(plan: Plan) -> bool:
    """Whether any of the mail joins a folder that exists."""
    return any(rename.merged for rename in plan.renames)


def rename_lines(mailbox: Mailbox, plan: Plan) -> Iterator[str]:
    """What becomes of each folder, in words."""
    for rename, destination in zip(plan.renames, plan.destinations, strict=True):
        becomes = "is merged into" if rename.merged else "becomes"
        yield f"{rename.old} ({counted(len(destination.messages), 'message')}) {becomes} {rename.new}."
    tree = mailbox.tree
    if tree.syncer(plan.source) or tree.account(plan.source).served:
        yield "Another program knows these folders, so the old ones stay, empty, for you to delete."


def _checked_renames(mailbox: Mailbox, old: str, new: str) -> list[FolderRename]:
    renames = _renames(mailbox.tree, old, new)
    roles = roles_of(mailbox, renames[0].old)
    for rename in renames:
        if roles.special.get(rename.old) in (Purpose.VIEW, Purpose.SERVER):
            raise MailsortError(f"{rename.old} is one of the server's own folders.", "It cannot be renamed.")
        # The new folder would have its parent's rights, which may let other people in.
        if (roles.paths[rename.old] / "dovecot-acl").exists():
            raise MailsortError(f"{rename.old} has access rights of its own.", "Rename it in a mail client.")
    refuse_special(mailbox, RENAME, ((rename.old, rename.new) for rename in renames))
    return renames


def _renames(tree: Tree, old: str, new: str) -> list[FolderRename]:
    """Parents come first."""
    folders = tree.folders()
    source = _level_meant(tree, old, folders)
    account = tree.account(next(name for name in folders if is_within(name, source)))
    if any(is_within(inbox, source) for inbox in tree.inboxes()):
        raise MailsortError(
            "An inbox cannot be renamed.", "`mailsort reorganize` sorts its mail into folders."
        )
    target = _target(tree, account.name, source, new.strip())
    if target == source:
        advice = "To change only the case of a name, rename the folder twice."
        raise MailsortError(f"{source} is called that already.", advice)
    if tree.account(target) is not account:
        raise MailsortError(f"{target} belongs to another account.", "Mail never leaves its account.")
    renames, outward = [], is_within(source, target)
    for name in folders:
        if is_within(name, source) and (outward or not is_within(name, target)):
            becomes = tree.destination(target + name.removeprefix(source))
            renames.append(FolderRename(name, becomes, merged=tree.exists(becomes)))
    if not renames:
        raise MailsortError(f"{source} holds nothing but {target}.", "Name another folder.")
    return renames


def _level_meant(tree: Tree, typed: str, folders: list[str]) -> str:
    """A folder, or a level that only holds folders, such as `Lists` in `Lists/python`."""
    wanted = typed.strip().strip("/")
    if wanted.casefold() not in map(str.casefold, folders):
        for name in folders:
            if name[: len(wanted) + 1].casefold() == f"{wanted}/".casefold():
                return name[: len(wanted)]
    return tree.resolve(typed)


def _target(tree: Tree, account: str, source: str, typed: str) -> str:
    """Within an account, its name may be left out."""
    whole = (typed + source.rpartition("/")[2] if typed.endswith("/") else typed).strip("/")
    named = (each.name.casefold() for each in tree.accounts if each.name)
    qualified = not account or any(whole.casefold().startswith(f"{name}/") for name in named)
    return tree.destination(whole if qualified else f"{account}/{whole}")


def _refuse_pending(mailbox: Mailbox, renames: list[FolderRename]) -> None:
    old = {rename.old for rename in renames}
    with mailbox.state() as state:
        for run in journal.pending_runs(state):
            if any(old & {batch.source, batch.target} for batch in journal.pending_batches(state, run.id)):
                advice = f"`mailsort apply` finishes it, and `mailsort undo {run.id}` cancels it."
                advice = "`mailsort apply` finishes it." if run.undoes else advice
                raise MailsortError(f"Run {run.id} has yet to move mail to or from these folders.", advice)


def _key(file: MailFile) -> str:
    with suppress(OSError, UnreadableMessageError):
        return content_key(file.path)
    return _NO_KEY
