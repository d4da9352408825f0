"""Which files have come and gone since an account was last listed."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from mailsort.filing.account import FilingAccount
from mailsort.maildir.files import SIDES, MailFile, flags_of, is_directory
from mailsort.maildir.purposes import Purpose
from mailsort.progress import Progress
from mailsort.store.correspondence import Correspondence
from mailsort.store.listings import Directory

# A directory's time moves in ticks, so one that changed within the last tick can change again unnoticed.
_TICK_NS = 50_000_000
_COARSE_TICK_NS = 2_000_000_000
_WRITING_NS = 600 * 1_000_000_000


@dataclass
class DirectoryChange:
    directory: Directory
    stamp: str
    gone: set[bytes]
    added: list[MailFile]
    replaced: bool
    """It is another directory than before, as after a restore from a backup."""


@dataclass
class Changes:
    changed: list[DirectoryChange] = field(default_factory=list)
    dropped: list[Directory] = field(default_factory=list)
    identities: dict[MailFile, tuple[str, str]] = field(default_factory=dict)
    """The key and Message-ID of each added file that is readable and not marked as deleted."""
    correspondence: Correspondence = field(default_factory=Correspondence)


def find_changes(account: FilingAccount, progress: Progress) -> Changes:
    """Writes nothing to the state, so that others can while this reads mail."""
    stamps, changes = account.listings.stamps(), Changes()
    for folder, path in account.roles.paths.items():
        # `new` comes first, as clients move mail from there.
        for side in SIDES:
            directory = Directory(folder, side)
            if is_directory(f"{path}/{side}"):
                with suppress(FileNotFoundError, PermissionError):
                    changes.changed += _compare(account, directory, stamps.get(directory))
                stamps.pop(directory, None)
    changes.dropped = list(stamps)
    _identify(account, changes, progress)
    for change in changes.changed:
        _put_off_unfinished(change, changes, account.unreadable)
    return changes


def _compare(account: FilingAccount, directory: Directory, earlier: str | None) -> Iterator[DirectoryChange]:
    path = f"{account.roles.paths[directory.folder]}/{directory.side}"
    status = os.stat(path)
    stamp = f"{status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}"
    if stamp == earlier:
        return
    tick = _TICK_NS if status.st_ctime_ns % 1_000_000_000 else _COARSE_TICK_NS
    settled = time.time_ns() - status.st_ctime_ns > tick
    names, known = set(os.listdir(os.fsencode(path))), account.listings.names(directory)
    fresh = (os.fsdecode(name) for name in names - known if not name.startswith(b"."))
    added = [file for name in fresh if (file := account.file(directory.folder, directory.side, name))]
    replaced = bool(earlier) and not f"{earlier} ".startswith(f"{status.st_ino} ")
    yield DirectoryChange(directory, stamp if settled else str(status.st_ino), known - names, added, replaced)


def _put_off_unfinished(change: DirectoryChange, changes: Changes, unreadable: dict[str, str]) -> None:
    """A program that ignores `tmp` may still be writing a file, which its directory will not show."""
    recent = range(time.time_ns() - _WRITING_NS, time.time_ns() + _WRITING_NS)
    finished = [
        file
        for file in change.added
        if file in changes.identities
        or file.mtime_ns not in recent
        or _is_too_costly(unreadable.get(file.path))
    ]
    if len(finished) < len(change.added):
        change.added, change.stamp = finished, change.stamp.partition(" ")[0]


def _is_too_costly(reason: str | None) -> bool:
    """More of the file would not help, and every try would hold up the other mail."""
    from mailsort.reading.batches import TOO_LARGE, TOO_SLOW

    return reason in (TOO_LARGE, TOO_SLOW)


def _identify(account: FilingAccount, changes: Changes, progress: Progress) -> None:
    wanted, sent, others = [], set(), []
    for change in changes.changed:
        folder = change.directory.folder
        files = [file for file in change.added if "T" not in flags_of(file.name)]
        if files and folder in account.roles.special:
            if account.roles.special[folder] != Purpose.SENT:
                others += files
                continue
            sent.add(files[0].directory)
        wanted += files
    for file, message in account.read(wanted, progress):
        changes.identities[file] = message.key, message.message_id
        changes.correspondence.add(file, message, sent=file.directory in sent)
    for done, file in enumerate(others):
        if done % 1000 == 0:
            progress("Noting archived mail", done, len(others))
        if identity := _identity(file):
            changes.identities[file] = identity


def _identity(file: MailFile) -> tuple[str, str] | None:
    """Spares reading the words of mail that teaches nothing."""
    from mailsort.reading.headers import message_id_of
    from mailsort.reading.identity import key_of
    from mailsort.reading.source import UnreadableMessageError, read_source

    with suppress(OSError, UnreadableMessageError):
        source = read_source(file.path)
        return key_of(source), message_id_of(source.headers)
    return None
