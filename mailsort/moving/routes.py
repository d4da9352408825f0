"""Sorts a plan's messages by source and target, and sets aside those that must not move."""

from mailsort.mailbox.loading import load_messages
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.skipped import Skipped
from mailsort.maildir.files import list_mail
from mailsort.maildir.move import COPY, DELETED, FLAGGED
from mailsort.maildir.syncers.unsupported import refuse_unsupported_syncer
from mailsort.moving.plan import FILING, RENAME, Plan, PlannedMessage
from mailsort.moving.targets import refuse_special

Routes = dict[tuple[str, str], list[PlannedMessage]]
"""The messages that go from each source to each target."""


def route(mailbox: Mailbox, plan: Plan) -> tuple[Routes, list[Skipped]]:
    """Names are as the tree spells them. Raises if the plan is not to be carried out at all."""
    tree = mailbox.tree
    routes: Routes = {}
    staying: list[Skipped] = []
    spellings: dict[str, str] = {}
    for destination in plan.destinations:
        if not destination.messages and plan.kind != RENAME:
            continue
        if plan.kind == FILING and not tree.exists(destination.folder):
            staying += stay(list(destination.messages), f"the folder {destination.folder} no longer exists")
            continue
        target = tree.destination(destination.folder)
        target = spellings.setdefault(target.casefold(), target)
        by_directory: dict[str, list[PlannedMessage]] = {}
        for message in destination.messages:
            if reason := _held_by_flags(message, plan.kind):
                staying += stay([message], reason)
            else:
                by_directory.setdefault(message.file.directory, []).append(message)
        if plan.kind == RENAME and not (by_directory or tree.exists(target)):
            routes[tree.name_of(tree.account(target).layout.inbox), target] = []
        for directory, messages in by_directory.items():
            source = tree.name_of(directory)
            if tree.account(source) is not tree.account(target):
                staying += stay(messages, f"{target} belongs to another account")
            elif source != target:
                routes.setdefault((source, target), []).extend(messages)
    refuse_special(mailbox, plan.kind, routes)
    for source in () if tree.unsynced else {source for source, _ in routes}:
        refuse_unsupported_syncer(tree.path(source), served=tree.account(source).served)
    # Filing takes no message that has a copy in a folder.
    if plan.kind != FILING:
        staying += _drop_copies(mailbox, routes)
    return routes, staying


def stay(messages: list[PlannedMessage], reason: str) -> list[Skipped]:
    return [Skipped(message.key, message.file.path, reason) for message in messages]


def _held_by_flags(message: PlannedMessage, kind: str) -> str | None:
    file = message.file
    # Looking for the letter first is much faster than parsing every name.
    if "T" in file.name and file.trashed:
        return DELETED
    return (
        FLAGGED
        if "F" in file.name and file.flagged and not (message.despite_flag or kind == RENAME)
        else None
    )


def _drop_copies(mailbox: Mailbox, routes: Routes) -> list[Skipped]:
    """Takes out each message that its target already holds, as it would under a label."""
    targets = {target: mailbox.tree.path(target) for _, target in routes}
    files = [file for path in targets.values() for file in list_mail(path) if not file.trashed]
    if not files:
        return []
    loaded, dropped = load_messages(mailbox, files), []
    held = {
        (file.directory, message.key) for file, message in zip(loaded.files, loaded.messages, strict=True)
    }
    for (source, target), messages in list(routes.items()):
        directory = str(targets[target])
        if copies := [message for message in messages if (directory, message.key) in held]:
            dropped += stay(copies, COPY)
            routes[source, target] = [message for message in messages if (directory, message.key) not in held]
            if not routes[source, target]:
                del routes[source, target]
    return dropped
