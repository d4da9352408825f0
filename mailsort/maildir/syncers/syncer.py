"""The questions that must be answered before mail moves in a synced tree."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from mailsort.maildir.files import awaits_upload, is_folder, scan_mail
from mailsort.maildir.layouts import Layout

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

    @property
    def text(self) -> str:
        return f"{self.reason}: {', '.join(self.folders)}." if self.folders else f"{self.reason}."


def merged(obstacles: Iterable[Obstacle]) -> list[Obstacle]:
    """One obstacle for all the folders that have the same one."""
    folders: dict[Obstacle, dict[str, None]] = {}
    for obstacle in obstacles:
        folders.setdefault(replace(obstacle, folders=()), {}).update(dict.fromkeys(obstacle.folders))
    return [replace(obstacle, folders=tuple(names)) for obstacle, names in folders.items()]


class Syncer(ABC):
    """One program's view of one account."""

    name: str
    config_path: Path | None = None
    keeps_arrival_dates = False
    subscribed_only = False

    def __init__(self, layout: Layout) -> None:
        self.layout = layout

    @abstractmethod
    def covers(self, folder: Path) -> bool:
        """Whether a message that leaves `folder` might be deleted from the server."""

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
        after, before = self._last_change(target), self._last_change(source)
        for _, entry in scan_mail(target) if after < before else ():
            with suppress(FileNotFoundError):
                if awaits_upload(entry.name) and after < entry.stat().st_ctime_ns < before:
                    return True
        return False

    def _last_change(self, folder: Path) -> int:
        return max((path.stat().st_mtime_ns for path in self.state_files(folder)), default=0)

    def bar_to_making(self, target: Path, name: str) -> Obstacle | None:
        """Why `target` must not even be made empty."""
        if is_folder(target):
            return None
        if files := self.state_files(target):
            # Making it again can delete mail on both sides.
            advice = f"Choose another name, or remove {files[0]} and sync."
            return Obstacle(f"{self.name} still remembers a removed folder", advice, (), True, (name,))
        if self.subscribed_only:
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


def read_text(path: Path, limit: int = 1 << 22) -> str:
    """The start of another program's file, or "" if it is not there to be read."""
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            return (file.read(limit) or b"").decode("utf-8-sig", "surrogateescape")
    except OSError:
        return ""
