"""The questions that must be answered before mail moves in a synced tree."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from mailsort.errors import MailsortError
from mailsort.maildir.files import awaits_upload, is_folder, scan_mail
from mailsort.maildir.layouts import Layout
from mailsort.maildir.syncers.access import Access, Namespace

Encoding = Literal["imap", "utf-8"]
"""How folder names are written on disk. "imap" is modified UTF-7."""
Pair = tuple[int, str | None]
"""A message's UID on the server, and its Maildir flags at the last sync if those are known."""

IMAP_FLAGS = {
    "D": "\\Draft",
    "F": "\\Flagged",
    "P": "$Forwarded",
    "R": "\\Answered",
    "S": "\\Seen",
    "T": "\\Deleted",
}
_MAX_CONFIG_BYTES = 1 << 20
_MAX_LINE = 10_000
NO_CONFIG_ADVICE = (
    "mailsort found no {name} configuration for this Maildir. If {name} is run with -c, put that command "
    "in `sync_command` in mailsort's config file. If the Maildir is no longer synced, set `unsynced = true`."
)
ONE_WAY_ADVICE = (
    "If mail is only meant to be downloaded, set `unsynced = true` in mailsort's config file. Otherwise:"
)
_PASSED_OVER_ADVICE = (
    "Run {name} on all folders. If the server no longer has the folder, or it is excluded, the mail moved "
    "there last is only on this disk: `mailsort undo --folder FOLDER` returns it."
)


class Obstacle(msgspec.Struct, frozen=True):
    """Why mail cannot move yet."""

    reason: str
    advice: str = ""
    lines: tuple[str, ...] = ()
    """To be added to the syncer's configuration."""
    needs_user: bool = False
    """No number of syncs will clear it."""
    folders: tuple[str, ...] = ()
    consent_for: str = ""
    """The server that the user has to allow mailsort to connect to."""

    @property
    def text(self) -> str:
        return f"{self.reason}: {', '.join(self.folders)}." if self.folders else f"{self.reason}."


class Synced(msgspec.Struct, frozen=True):
    """What a syncer remembers of one folder."""

    validity: int
    """The UIDVALIDITY of the server's folder, or 0."""
    pairs: dict[int, Pair]
    """By the UID in the local file's name."""
    complete: bool = True
    """False if a sync was cut short, so that files may have changed without this showing it."""


def merged(obstacles: Iterable[Obstacle]) -> list[Obstacle]:
    """One obstacle for all the folders that have the same one."""
    folders: dict[Obstacle, dict[str, None]] = {}
    for obstacle in obstacles:
        folders.setdefault(replace(obstacle, folders=()), {}).update(dict.fromkeys(obstacle.folders))
    return [replace(obstacle, folders=tuple(names)) for obstacle, names in folders.items()]


class Syncer(ABC):
    """One program that syncs one Maildir with one server, or with another Maildir."""

    name: str
    config_path: Path | None = None
    keeps_arrival_dates = False
    subscribed_only = False
    has_server = True
    """False only if the other side is known to be a Maildir."""
    access: Access | None = None
    """None if the configuration was not found, or names no server."""
    keywords: Mapping[str, str] = {}
    """The IMAP keywords that lower-case flags stand for, the same in every folder."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    @abstractmethod
    def covers(self, folder: Path) -> bool:
        """Whether a message that leaves `folder` might be deleted from the server."""

    def is_set_to_sync(self, folder: Path) -> bool:
        """Whether its configuration takes in `folder`, rather than only its traces being there."""
        return self.config_path is not None

    @abstractmethod
    def has_synced(self, folder: Path) -> bool:
        """Whether the syncer's own state proves that the server has `folder`."""

    @abstractmethod
    def state_files(self, folder: Path) -> list[Path]:
        """The existing files in which the syncer remembers `folder`."""

    @abstractmethod
    def misconfiguration(self, source: Path, target: Path) -> Obstacle | None:
        """What in the configuration keeps mail in `target` from reaching the server of `source`."""

    @abstractmethod
    def refusal(self, target: Path, path: str) -> str | None:
        """Why the message at `path` would not reach the server whole from `target`. May raise OSError."""

    @abstractmethod
    def is_running(self, folders: Sequence[Path]) -> bool:
        """Whether a sync is at work on this account, or at least on `folders`."""

    @abstractmethod
    def notes(self, source: Path) -> list[str]:
        """Side effects of moving mail out of `source` that lose nothing."""

    @property
    @abstractmethod
    def folder_encoding(self) -> Encoding | None:
        """None if it cannot be told."""

    @abstractmethod
    def spreads_deletions(self, folder: Path) -> bool:
        """Whether the other side loses a message that leaves `folder`."""

    @abstractmethod
    def server_name(self, folder: Path, namespace: Namespace, listed: Collection[str]) -> str | None:
        """What the server calls `folder`, or would. None if only the syncer itself can tell."""

    def actual_folder(self, folder: Path, namespace: Namespace) -> Path:
        """Where the mail of a folder that was planned as `folder` would be downloaded to."""
        return folder

    @abstractmethod
    def synced(self, folder: Path, server_name: str) -> Synced:
        """Reads the syncer's state of `folder`."""

    @abstractmethod
    def uid_mark(self, folder: Path) -> str:
        """What follows `,U=` and the number in the names of the files that the syncer knows in `folder`."""

    @abstractmethod
    def download_obstacle(self, source: Path, target: Path) -> Obstacle | None:
        """What in the configuration keeps a move on the server from showing in the Maildir."""

    @abstractmethod
    def download_refusal(self, path: str) -> str | None:
        """Why the message at `path` would not come back whole after a move on the server."""

    def download_notes(self, source: Path) -> list[str]:
        """Side effects of moving mail out of `source` on the server."""
        return []

    @abstractmethod
    def command(self, folders: Sequence[Path]) -> list[str]:
        """Syncs the account. It may keep to `folders`, if any are given."""

    def hook_command(self, scratch: Path) -> list[str] | None:
        """If the syncer is waiting for this process as its hook, the command that can sync meanwhile."""
        return None

    def obstacle(self, source: Path, target: Path, name: str, *, listing: bool = True) -> Obstacle | None:
        """What stands in the way of moving mail to `target`, which the user knows as `name`.

        Without `listing`, the check that has to list `target` is left out.
        """
        if not self.covers(source):
            return None
        if found := self.misconfiguration(source, target):
            return replace(found, folders=(name,))
        if not self.has_synced(target):
            advice = f"Run {self.name}." if self.config_path else NO_CONFIG_ADVICE.format(name=self.name)
            return Obstacle(f"Waiting for {self.name} to sync", advice, folders=(name,))
        if listing and self.has_passed_over(source, target):
            reason = f"{self.name} has run without uploading the mail that was moved to"
            return Obstacle(reason, _PASSED_OVER_ADVICE.format(name=self.name), folders=(name,))
        return None

    def has_passed_over(self, source: Path, target: Path) -> bool:
        """Whether `source` has synced since mail was moved to `target`, and `target` has not.

        A state file outlives its folder on the server, and this is the only sign of that on disk.
        """
        after, before = self.last_sync(target), self.last_sync(source)
        for _, entry in scan_mail(target) if after < before else ():
            with suppress(FileNotFoundError):
                if awaits_upload(entry.name) and after < entry.stat().st_ctime_ns < before:
                    return True
        return False

    def last_sync(self, folder: Path) -> int:
        """When a sync last changed the state of `folder`, in nanoseconds. 0 is never."""
        return max((path.stat().st_mtime_ns for path in self.state_files(folder)), default=0)

    def bar_to_making(self, target: Path, name: str, *, subscribed: bool = False) -> Obstacle | None:
        """Why `target` must not even be made empty. `subscribed` says that it will be, on the server."""
        if is_folder(target):
            return None
        if files := self.state_files(target):
            # Making it again can delete mail on both sides.
            advice = f"Choose another name, or remove {files[0]} and sync."
            return Obstacle(f"{self.name} still remembers a removed folder", advice, (), True, (name,))
        if self.subscribed_only and not subscribed:
            # It would sync once, which leaves a state file, and never again.
            reason = f"{self.name} syncs only subscribed folders, and would not subscribe"
            advice = f"Make them in a mail client and sync, or drop `SubscribedOnly` from {self.config_path}."
            return Obstacle(reason, advice, (), True, (name,))
        return None


def config_option(command: Sequence[str], *programs: str) -> list[Path]:
    """The file that `command` names with `-c`, if it runs one of `programs`."""
    if not any(os.path.basename(word) in programs for word in command):
        return []
    for word, following in zip(command, [*command[1:], ""], strict=True):
        if word in ("-c", "--config"):
            return [Path(os.path.expanduser(following))]
        if word.startswith(("-c", "--config=")):
            return [Path(os.path.expanduser(word.removeprefix("--config=").removeprefix("-c")))]
    return []


def xdg_directory(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default)


@contextmanager
def reading_config(path: Path, program: str) -> Iterator[str]:
    """Gives the text of a syncer's configuration, and turns any failure to understand it into one error."""
    advice = f"Correct it, or remove it if {program} is no longer used."
    text = read_text(path, _MAX_CONFIG_BYTES + 1)
    faults = {
        "has NUL bytes, as a damaged or UTF-16 file does": "\0" in text,
        "is larger than 1 MB": len(text) > _MAX_CONFIG_BYTES,
        f"has a line of over {_MAX_LINE:,} characters": any(
            len(line) > _MAX_LINE for line in text.split("\n")
        ),
    }
    for fault in filter(faults.get, faults):
        raise MailsortError(f"{path} is not a valid {program} configuration: it {fault}.", advice)
    try:
        yield text
    except (ValueError, RuntimeError):
        # Such an error may quote the line, and that may hold a password.
        raise MailsortError(f"{path} is not a valid {program} configuration.", advice) from None


def read_text(path: Path, limit: int = 1 << 22) -> str:
    """The start of another program's file, or "" if it is not there to be read."""
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            return (file.read(limit) or b"").decode("utf-8-sig", "surrogateescape")
    except OSError:
        return ""
