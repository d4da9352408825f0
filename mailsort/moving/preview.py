"""What a plan would do. Changes nothing."""

from contextlib import suppress
from pathlib import Path

import msgspec

from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.skipped import Skipped
from mailsort.maildir.syncers.syncer import Obstacle, merged
from mailsort.moving.plan import Plan, PlannedMessage
from mailsort.moving.routes import route, stay
from mailsort.moving.sync_setup import SyncSetup

_LOCAL_LOSS = "Keywords and labels that only the server knows do not follow a moved message."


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
    on_server: bool = False
    """The server moves the mail, and the syncer downloads it again."""
    download_megabytes: float = 0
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
    mailbox = mailbox.refreshed()
    tree, (routes, staying) = mailbox.tree, route(mailbox, plan)
    result, folders, setups = Preview([], staying), {}, {}
    for (source, target), messages in routes.items():
        path, new = tree.path(target), not tree.exists(target)
        if source not in setups:
            setups[source] = SyncSetup(mailbox, source, [message.file.name for message in messages])
        setup = setups[source]
        if setup.syncers and read:
            messages = _without_refused(setup, path, messages, staying)
        if setup.syncers or setup.served:
            with mailbox.state() as state:
                result.obstacles += filter(None, [setup.obstacle(state, target)])
        _add_costs(result, setup, sum(message.file.size for message in messages) / 1e6)
        if target not in folders:
            unplaced = new and not tree.account(target).layout_known
            folders[target] = FolderPreview(target, None if unplaced else path, new)
        folders[target].count += len(messages)
    result.folders, result.obstacles = list(folders.values()), merged(result.obstacles)
    return result


def _add_costs(result: Preview, setup: SyncSetup, megabytes: float) -> None:
    for syncer in setup.syncers[:1]:
        result.syncer = syncer.name
        if setup.on_server:
            result.on_server = True
            result.download_megabytes += megabytes
            notes = syncer.download_notes(setup.path)
        else:
            result.upload_megabytes += megabytes
            result.resets_arrival_dates |= not syncer.keeps_arrival_dates
            notes = [*syncer.notes(setup.path), *([_LOCAL_LOSS] if syncer.has_server else [])]
        result.notes += [note for note in notes if note not in result.notes]


def _without_refused(
    setup: SyncSetup, target: Path, messages: list[PlannedMessage], staying: list[Skipped]
) -> list[PlannedMessage]:
    accepted = []
    for message in messages:
        reason = None
        # A file that cannot be read now is looked for, and checked, when it is moved.
        with suppress(FileNotFoundError, PermissionError):
            reason = setup.refusal(target, message.file.path)
        if reason:
            staying += stay([message], reason)
        else:
            accepted.append(message)
    return accepted
