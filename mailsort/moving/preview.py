"""What a plan would do. Changes nothing."""

from contextlib import suppress
from pathlib import Path

import msgspec

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.skipped import Skipped
from mailsort.maildir.move import FLAGGED
from mailsort.maildir.names import is_special_name
from mailsort.maildir.syncers.syncer import Obstacle, Syncer, merged
from mailsort.maildir.tree import Tree
from mailsort.moving.plan import FILING, Plan, PlannedMessage

Routes = dict[tuple[str, str], list[PlannedMessage]]
"""The messages that go from each source to each target."""


class FolderPreview(msgspec.Struct):
    name: str
    path: Path | None
    """None while the layout is unknown."""
    new: bool
    count: int = 0


class Preview(msgspec.Struct):
    folders: list[FolderPreview]
    staying: list[Skipped]
    syncer: str | None = None
    upload_megabytes: float = 0
    resets_arrival_dates: bool = False
    obstacles: list[Obstacle] = []
    """Those with `needs_user` carry the lines to add to the syncer's configuration."""
    notes: list[str] = []

    @property
    def total(self) -> int:
        return sum(folder.count for folder in self.folders)


def preview(mailbox: Mailbox, plan: Plan, *, read: bool = True) -> Preview:
    """Unless it may `read` each message, it counts as moving those that the syncer would mishandle."""
    tree = mailbox.refreshed().tree
    routes, staying = route(tree, plan)
    result, folders = Preview([], staying), {}
    for (source, target), messages in routes.items():
        path, new = tree.path(target), not tree.exists(target)
        if syncer := tree.syncer(source, [message.file.name for message in messages]):
            if read:
                messages = _without_refused(syncer, path, messages, staying)
            if obstacle := syncer.bar_to_making(path, target) or syncer.obstacle(
                tree.path(source), path, target
            ):
                result.obstacles.append(obstacle)
            if syncer.covers(tree.path(source)):
                result.syncer = syncer.name
                result.upload_megabytes += sum(message.file.size for message in messages) / 1e6
                result.resets_arrival_dates |= not syncer.keeps_arrival_dates
                result.notes += [note for note in syncer.notes(tree.path(source)) if note not in result.notes]
        if target not in folders:
            unplaced = new and not tree.account(target).layout_known
            folders[target] = FolderPreview(target, None if unplaced else path, new)
        folders[target].count += len(messages)
    if result.syncer:
        result.notes.append("Keywords and labels that only the server knows do not follow a moved message.")
    result.folders, result.obstacles = list(folders.values()), merged(result.obstacles)
    return result


def route(tree: Tree, plan: Plan) -> tuple[Routes, list[Skipped]]:
    """Sorts a plan's messages by source and target, with names as the tree spells them."""
    routes: Routes = {}
    staying: list[Skipped] = []
    spellings: dict[str, str] = {}
    for destination in plan.destinations:
        if not destination.messages:
            continue
        if plan.kind == FILING and not tree.exists(destination.folder):
            staying += _stay(list(destination.messages), f"the folder {destination.folder} no longer exists")
            continue
        target = tree.destination(destination.folder)
        target = spellings.setdefault(target.casefold(), target)
        by_directory: dict[str, list[PlannedMessage]] = {}
        for message in destination.messages:
            file = message.file
            if "F" in file.name and file.flagged:
                staying.append(Skipped(message.key, file.path, FLAGGED))
            else:
                by_directory.setdefault(file.directory, []).append(message)
        for directory, messages in by_directory.items():
            source = tree.name_of(directory)
            if source == target:
                continue
            if is_special_name(target.rpartition("/")[2]):
                raise MailsortError(f"mailsort does not file mail in {target}.", "Choose another folder.")
            if tree.account(source) is not tree.account(target):
                staying += _stay(messages, f"{target} belongs to another account")
            else:
                routes.setdefault((source, target), []).extend(messages)
    return routes, staying


def _stay(messages: list[PlannedMessage], reason: str) -> list[Skipped]:
    return [Skipped(message.key, message.file.path, reason) for message in messages]


def _without_refused(
    syncer: Syncer, target: Path, messages: list[PlannedMessage], staying: list[Skipped]
) -> list[PlannedMessage]:
    accepted = []
    for message in messages:
        reason = None
        # A file that cannot be read now is looked for, and checked, when it is moved.
        with suppress(FileNotFoundError, PermissionError):
            reason = syncer.refusal(target, message.file.path)
        if reason:
            staying += _stay([message], reason)
        else:
            accepted.append(message)
    return accepted
