"""What mbsync will do with a move."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from msgspec.structs import replace

from mailsort.maildir.files import is_folder
from mailsort.maildir.layouts import Layout, walk_folders
from mailsort.maildir.names import INBOX, from_imap
from mailsort.maildir.syncers import mbsync_advice as advice
from mailsort.maildir.syncers.access import Namespace
from mailsort.maildir.syncers.locks import is_locked
from mailsort.maildir.syncers.mbsync_config import Channel, read_mbsync_config
from mailsort.maildir.syncers.mbsync_state import (
    find_state_files,
    paths_from,
    read_pairs,
    read_validities,
    state_prefixes,
)
from mailsort.maildir.syncers.syncer import (
    Encoding,
    Obstacle,
    Synced,
    Syncer,
    config_option,
    read_text,
    xdg_directory,
)

_ALT_MAP = ".isyncuidmap.db"
MARKS = (".mbsyncstate", ".uidvalidity", _ALT_MAP)
# mbsync aborts at a path of 256 bytes, and a message's name needs the rest.
_MAX_FOLDER_PATH = 170
_USUAL_HEADER_BYTES = 1 << 14
_HEADER_BYTES = 1 << 18
_PLACEHOLDER = re.compile(rb"^subject:\s*\[placeholder\]", re.IGNORECASE | re.MULTILINE)
_BLANK_LINE = re.compile(rb"\n\r?\n")


class Mbsync(Syncer):
    """The channels between one Maildir store and one other store."""

    name = "mbsync"

    def __init__(
        self, layout: Layout, config_path: Path | None = None, channels: Sequence[Channel] = ()
    ) -> None:
        super().__init__(layout)
        self.config_path, self.channels = config_path, channels
        self.keeps_arrival_dates = bool(channels) and all(channel.copies_dates for channel in channels)
        self._max_upload = self._max_download = 0
        if channels:
            remote = channels[0].remote
            self.access, self.has_server = remote.access, remote.layout is None
            self.subscribed_only = remote.subscribed_only
            self._max_upload, self._max_download = remote.max_size, channels[0].max_download
        self._matching: dict[Path, list[Channel]] = {}
        self._found_states: dict[Path, dict[Path, bool]] = {}

    @property
    def folder_encoding(self) -> Encoding | None:
        version = _installed_version()
        return version and ("utf-8" if version >= (1, 5) else "imap")

    def covers(self, folder: Path) -> bool:
        return not self.channels or bool(self._channels_of(folder)) or has_marks(folder)

    def is_set_to_sync(self, folder: Path) -> bool:
        return bool(self._channels_of(folder))

    def spreads_deletions(self, folder: Path) -> bool:
        return any(channel.deletes for channel in self._channels_of(folder))

    def has_synced(self, folder: Path) -> bool:
        # A folder that was removed and made again has another number than its old state file.
        validity = read_text(folder / ".uidvalidity").partition("\n")[0]
        for path, swapped in self._states(folder).items():
            local = read_validities(path, swapped=swapped)[1]
            if local and (str(local) == validity or (folder / _ALT_MAP).exists()):
                return True
        return False

    def has_passed_over(self, source: Path, target: Path) -> bool:
        # With AltMap, a file's name does not show whether mbsync has seen it.
        return not (target / _ALT_MAP).exists() and super().has_passed_over(source, target)

    def state_files(self, folder: Path) -> list[Path]:
        return list(self._states(folder))

    def synced(self, folder: Path, server_name: str) -> Synced:
        states = self._states(folder)
        if not states:
            return Synced(0, {})
        path = max(states, key=os.path.getmtime)
        # mbsync makes its lock file before it touches a message, and its journal only afterwards. It removes
        # both after it has replaced the state, so they are looked for before that is read.
        complete = not any(os.path.exists(f"{path}.{ending}") for ending in ("lock", "journal"))
        validity = read_validities(path, swapped=states[path])[0]
        return Synced(validity, read_pairs(path, swapped=states[path]), complete)

    def uid_mark(self, folder: Path) -> str:
        return ""

    def server_name(self, folder: Path, namespace: Namespace, listed: Collection[str]) -> str | None:
        box = self._box(folder)
        channel = (self._channels_of(folder) or self.channels)[0]
        remote, name = channel.remote, channel.remote_name(box) if channel.matches(box) else box
        name = INBOX if name == remote.mapped_inbox else name.replace("/", remote.flatten or "/")
        prefix = namespace.prefix if remote.prefix is None else remote.prefix
        if name.partition("/")[0] == INBOX:
            prefix = ""
        return from_imap(prefix + name.replace("/", remote.delimiter or namespace.delimiter))

    def actual_folder(self, folder: Path, namespace: Namespace) -> Path:
        # mbsync drops the server's prefix, so under the prefix `INBOX.` a child of INBOX is at the top.
        first, *rest = self.layout.levels(folder)
        prefix = self.channels[0].remote.prefix
        if first == INBOX and rest and (namespace.prefix if prefix is None else prefix)[:-1] == INBOX:
            return self.layout.path(tuple(rest))
        return folder

    def command(self, folders: Sequence[Path]) -> list[str]:
        wanted = []
        for channel in self.channels:
            boxes = [self._box(folder) for folder in folders if channel in self._channels_of(folder)]
            listed = ",".join(box.removeprefix(channel.local_box) for box in boxes)
            if boxes and channel.patterns and listed.count(",") < len(boxes):
                wanted.append(f"{channel.name}:{listed}")
            elif boxes or not folders:
                wanted.append(channel.name)
        return [self.name, "-q", "-c", str(self.config_path), "--", *wanted]

    def misconfiguration(self, source: Path, target: Path) -> Obstacle | None:
        channels, synced = self._channels_of(target), self.has_synced(target)
        if (found := self._naming_obstacle(target)) or not self.channels:
            return found
        listed = bool(channels) and (synced or self._is_listed(target, channels))
        if listed and any(channel.uploads and (channel.creates or synced) for channel in channels):
            return None
        own = self._channels_of(source) or self.channels
        one_way = not any(each.uploads or each.deletes for each in own)
        box, channel = self._box(target), (channels or own)[0]
        return advice.to_upload(self.config_path, channel, box, listed=listed, synced=synced, one_way=one_way)

    def download_obstacle(self, source: Path, target: Path) -> Obstacle | None:
        if found := self._naming_obstacle(target):
            return found
        for folder in (source, target):
            channels = self._channels_of(folder)
            listed = bool(channels) and (self.has_synced(folder) or self._is_listed(folder, channels))
            if not (listed and any(channel.follows for channel in channels)):
                channel = (channels or self._channels_of(source) or self.channels)[0]
                return advice.to_download(self.config_path, channel, self._box(folder), listed=listed)
        return None

    def _naming_obstacle(self, target: Path) -> Obstacle | None:
        if len(os.fsencode(target)) > _MAX_FOLDER_PATH:
            return Obstacle("The path is too long for mbsync", "Choose a shorter name.", (), True)
        by_pattern = all(channel.patterns for channel in self._channels_of(target))
        if self.channels and self.layout.prefix and target != self.layout.inbox and by_pattern:
            return advice.PATH_IS_PREFIX
        return None

    def bar_to_making(self, target: Path, name: str, *, subscribed: bool = False) -> Obstacle | None:
        if self.layout.prefix and not is_folder(target):
            return replace(advice.PATH_IS_PREFIX, folders=(name,))
        return super().bar_to_making(target, name, subscribed=subscribed)

    def _is_listed(self, folder: Path, channels: Sequence[Channel]) -> bool:
        """A wildcard does not reach into an Inbox that lies outside Path."""
        inbox = self.layout.inbox
        in_path = inbox.is_relative_to(self.layout.base) and not self.layout.all_in_inbox
        if in_path or inbox not in folder.parents:
            return True
        return any(
            (c.local_box + pattern).startswith(INBOX) for c in channels for pattern in c.patterns or [""]
        )

    def refusal(self, target: Path, path: str) -> str | None:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
        try:
            start = os.read(descriptor, _USUAL_HEADER_BYTES)
            if len(start) == _USUAL_HEADER_BYTES and not _BLANK_LINE.search(start):
                start += os.read(descriptor, _HEADER_BYTES)
        finally:
            os.close(descriptor)
        if b"[placeholder]" in start and _PLACEHOLDER.search(_BLANK_LINE.split(start, 1)[0]):
            return "only mbsync's placeholder for a large message"
        if self._max_upload and os.lstat(path).st_size > self._max_upload:
            return "larger than mbsync's MaxSize lets it upload"
        return None

    def download_refusal(self, path: str) -> str | None:
        if self._max_download and os.lstat(path).st_size > self._max_download:
            return "larger than mbsync's MaxSize lets it download again"
        return None

    def is_running(self, folders: Sequence[Path]) -> bool:
        locks = [f"{path}.lock" for folder in folders for path in self._states(folder)]
        for start in {start for channel in self.channels for start in state_prefixes(channel)}:
            locks += [path for path in paths_from(start) if path.endswith(".lock")]
        return any(map(is_locked, (*locks, *self._locks_in_folders)))

    @cached_property
    def _locks_in_folders(self) -> list[str]:
        return [f"{folder}/.mbsyncstate.lock" for folder in walk_folders(self.layout.base, 2)]

    def notes(self, source: Path) -> list[str]:
        channels, notes = self._channels_of(source), []
        if not all(channel.deletes for channel in channels):
            notes.append("mbsync's `Sync` setting pushes no deletions, so the old copies stay on the server.")
        elif not all(channel.expunges for channel in channels):
            notes.append("Without `Expunge Both`, the old copies stay on the server, marked as deleted.")
        if any(channel.remote.keeps_trash for channel in channels):
            notes.append("mbsync's `Trash` setting will put a copy of each moved message in the trash.")
        return notes

    def download_notes(self, source: Path) -> list[str]:
        channels = self._channels_of(source)
        if not all(channel.expunges_locally for channel in channels):
            return ["Without `Expunge Both`, mbsync leaves the old files in the Maildir, marked as deleted."]
        if any(channel.trashes_locally for channel in channels):
            return [
                "mbsync's `Trash` setting will put each old file in the trash. `TrashNewOnly yes` stops that."
            ]
        return []

    def _box(self, folder: Path) -> str:
        return "/".join(self.layout.levels(folder))

    def _channels_of(self, folder: Path) -> list[Channel]:
        if folder not in self._matching:
            levels = self.layout.levels(folder)
            # A directory that is spelled for another layout is invisible to mbsync.
            boxes = ["/".join(levels)] if self.layout.path(levels) == folder else []
            self._matching[folder] = [
                channel
                for channel in self.channels
                if any(map(channel.matches, boxes))
                or (not channel.patterns and self.layout.path((channel.local_box or INBOX,)) == folder)
            ]
        return self._matching[folder]

    def _states(self, folder: Path) -> dict[Path, bool]:
        """The state files of `folder`, each with whether the Maildir is its far side."""
        known = self._found_states.get(folder)
        # Looking for them can mean listing the state of every folder.
        if not (known and all(map(os.path.exists, known))):
            # Without a configuration, a state file of that name may be another account's.
            channels = self._channels_of(folder) if self.channels or not is_folder(folder) else (None,)
            known = self._found_states[folder] = {
                path: bool(channel and channel.swapped)
                for channel in channels
                for path in find_state_files(channel, self.layout, folder)
            }
        return known


@cache
def _installed_version() -> tuple[int, int] | None:
    import subprocess

    with suppress(OSError, subprocess.SubprocessError):
        printed = subprocess.run(["mbsync", "--version"], capture_output=True, timeout=5).stdout
        if found := re.search(rb"(\d+)\.(\d+)", printed):
            return int(found[1]), int(found[2])
    return None


def has_marks(folder: Path) -> bool:
    return any(os.path.lexists(folder / mark) for mark in MARKS)


def configured_mbsync(sync_command: Sequence[str]) -> list[Syncer]:
    """One syncer for each pair of stores in the user's configuration."""
    paths = config_option(sync_command, "mbsync")
    paths += [xdg_directory("XDG_CONFIG_HOME", ".config") / "isyncrc", Path.home() / ".mbsyncrc"]
    groups: dict[tuple[Layout, Path, str], list[Channel]] = {}
    for path in dict.fromkeys(paths):
        for layout, channels in read_mbsync_config(path).items():
            for channel in channels:
                groups.setdefault((layout, path, channel.remote.name), []).append(channel)
    return [Mbsync(layout, path, channels) for (layout, path, _), channels in groups.items()]
