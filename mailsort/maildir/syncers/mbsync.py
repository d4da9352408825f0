"""What mbsync will do with a move."""

import os
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from mailsort.maildir.files import is_folder
from mailsort.maildir.layouts import Layout, walk_folders
from mailsort.maildir.names import INBOX
from mailsort.maildir.syncers.locks import is_locked
from mailsort.maildir.syncers.mbsync_config import Channel, read_mbsync_config
from mailsort.maildir.syncers.syncer import (
    ONE_WAY_ADVICE,
    Obstacle,
    Syncer,
    config_option,
    read_text,
    xdg_directory,
)

_ALT_MAP = ".isyncuidmap.db"
MARKS = (".mbsyncstate", ".uidvalidity", _ALT_MAP)
# mbsync aborts at a path of 256 bytes, and a message's name needs the rest.
_MAX_FOLDER_PATH = 170
_NO_UPLOAD = "As it is configured, mbsync would not upload mail in"
_PREFIX = Obstacle(
    _NO_UPLOAD,
    "mbsync 1.4 cannot list the folders of a `Path` that does not end in a slash. End it with one, or give "
    "each folder a channel without `Patterns`, and sync.",
    needs_user=True,
)
_USUAL_HEADER_BYTES = 1 << 14
_HEADER_BYTES = 1 << 18
_PLACEHOLDER = re.compile(rb"^subject:\s*\[placeholder\]", re.IGNORECASE | re.MULTILINE)
_BLANK_LINE = re.compile(rb"\n\r?\n")
_VALIDITY = re.compile(r"^(?:Far|Master)UidValidity (\d+)\n(?:Near|Slave)UidValidity (\d+)$", re.MULTILINE)


class Mbsync(Syncer):
    name = "mbsync"

    def __init__(
        self, layout: Layout, config_path: Path | None = None, channels: Sequence[Channel] = ()
    ) -> None:
        super().__init__(layout)
        self.config_path, self.channels = config_path, channels
        self.keeps_arrival_dates = bool(channels) and all(channel.copies_dates for channel in channels)
        self.subscribed_only = any(channel.subscribed_only for channel in channels)
        self._limits_size = any(channel.max_upload for channel in channels)
        self._matching: dict[Path, list[Channel]] = {}
        self._found_states: dict[Path, list[Path]] = {}

    def covers(self, folder: Path) -> bool:
        return not self.channels or bool(self._channels_of(folder)) or has_marks(folder)

    def has_synced(self, folder: Path) -> bool:
        # A folder that was removed and made again has another number than its old state file.
        validity = read_text(folder / ".uidvalidity").partition("\n")[0]
        for path in self.state_files(folder):
            known = _VALIDITY.search(read_text(path, 512))
            if known and (known[2] == validity or (folder / _ALT_MAP).exists()):
                return True
        return False

    def has_passed_over(self, source: Path, target: Path) -> bool:
        # With AltMap, a file's name does not show whether mbsync has seen it.
        return not (target / _ALT_MAP).exists() and super().has_passed_over(source, target)

    def state_files(self, folder: Path) -> list[Path]:
        # Looking for them can mean listing the state of every folder.
        known = self._found_states.get(folder)
        if not (known and all(map(os.path.exists, known))):
            known = self._found_states[folder] = self._state_files(folder, "")
        return known

    def misconfiguration(self, source: Path, target: Path) -> Obstacle | None:
        box = self._box(target)
        if len(os.fsencode(target)) > _MAX_FOLDER_PATH:
            return Obstacle("The path is too long for mbsync", "Choose a shorter name.", (), True)
        if not self.channels:
            return None
        own = self._channels_of(source) or self.channels
        servers = {channel.far_store for channel in own}
        channels = [channel for channel in self._channels_of(target) if channel.far_store in servers]
        synced = self.has_synced(target)
        if self.layout.prefix and target != self.layout.inbox and all(c.patterns for c in channels):
            return _PREFIX
        listed = synced or self._is_listed(target, channels)
        if listed and any(channel.uploads and (channel.creates or synced) for channel in channels):
            return None
        channel = (channels or own)[0]
        # One pattern for all the siblings, unless it could overrule an exclusion.
        excludes = any(pattern.startswith("!") for pattern in channel.patterns)
        if "/" in box.removeprefix(channel.near_box) and not excludes:
            box = f"{box.rpartition('/')[0]}/*"
        lines = []
        if not (channels and listed):
            if not channel.patterns or not box.startswith(channel.near_box):
                return self._missing_channel(channel, box)
            lines.append(f'Patterns "{box.removeprefix(channel.near_box)}"')
        if not (channel.creates or synced):
            lines.append("Create Both")
        if not channel.uploads:
            lines.append("Sync All")
        advice = f"In {self.config_path}, end Channel {channel.name} with these lines"
        if not (channel.creates and channel.uploads):
            advice += ", in place of any that set the same option"
        if not any(each.uploads or each.deletes for each in own):
            advice = f"{ONE_WAY_ADVICE}\n{advice}"
        return Obstacle(_NO_UPLOAD, f"{advice}:", tuple(lines), True)

    def bar_to_making(self, target: Path, name: str) -> Obstacle | None:
        if self.layout.prefix and not is_folder(target):
            return replace(_PREFIX, folders=(name,))
        return super().bar_to_making(target, name)

    def _missing_channel(self, like: Channel, box: str) -> Obstacle:
        """Patterns would turn the one box of a channel into a prefix, so a second channel is needed."""
        lines = [
            f"Channel {like.name}-{re.sub('[^A-Za-z0-9]+', '-', box.replace('*', 'folders'))}",
            f"Far :{like.far_store}:",
            f"Near :{like.near_store}:",
            f'Patterns "{box}"',
            "Create Both",
            "Sync All",
            *(["Expunge Both"] if like.expunges else []),
            *(["CopyArrivalDate yes"] if like.copies_dates else []),
            *(["SyncState *"] if like.own_state == "*" else []),
        ]
        advice = f"Add this channel to {self.config_path}, after an empty line, and sync it with the others:"
        return Obstacle(_NO_UPLOAD, advice, tuple(lines), True)

    def _is_listed(self, folder: Path, channels: Sequence[Channel]) -> bool:
        """A wildcard does not reach into an Inbox that lies outside Path."""
        inbox = self.layout.inbox
        in_path = inbox.is_relative_to(self.layout.base) and not self.layout.all_in_inbox
        if in_path or inbox not in folder.parents:
            return True
        return any(
            (c.near_box + pattern).startswith(INBOX) for c in channels for pattern in c.patterns or [""]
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
        if self._limits_size:
            size = os.lstat(path).st_size
            if any(0 < channel.max_upload < size for channel in self._channels_of(target)):
                return "larger than mbsync's MaxSize lets it upload"
        return None

    def is_running(self, folders: Sequence[Path]) -> bool:
        locks = [str(lock) for folder in folders for lock in self._state_files(folder, ".lock")]
        for start in {start for channel in self.channels for start in self._state_prefixes(channel)}:
            locks += _files_between(start, ".lock")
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
        if any(channel.keeps_trash for channel in channels):
            notes.append("mbsync's `Trash` setting will put a copy of each moved message in the trash.")
        return notes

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
                or (not channel.patterns and self.layout.path((channel.near_box or INBOX,)) == folder)
            ]
        return self._matching[folder]

    def _state_prefixes(self, channel: Channel | None) -> list[str]:
        chosen = channel and (channel.own_state or channel.shared_state)
        if chosen:
            return [] if chosen == "*" else [chosen]
        return [f"{Path.home()}/.mbsync/", f"{xdg_directory('XDG_STATE_HOME', '.local/state')}/isync/"]

    def _state_files(self, folder: Path, suffix: str) -> list[Path]:
        found = [folder / f".mbsyncstate{suffix}"]
        channels: Sequence[Channel | None] = self._channels_of(folder) if self.channels else [None]
        for channel in channels:
            box = (channel.near_box if channel and not channel.patterns else "") or self._box(folder)
            box = box.replace("/", self.layout.separator if self.layout.style == "dotted" else "!") + suffix
            stores = (
                (re.escape(channel.far_store), re.escape(channel.near_store)) if channel else (".+", ".+")
            )
            for start in self._state_prefixes(channel):
                if channel and channel.own_state:
                    found.append(Path(start + box))
                    continue
                middle = re.compile(rf"(\W){stores[0]}\1.*_\1{stores[1]}\1")
                paths = _files_between(start, box)
                found += [Path(path) for path in paths if middle.fullmatch(path[len(start) : -len(box)])]
        # Without a configuration, a state file of that name may be another account's.
        return [path for path in found if path.exists() and (self.channels or is_folder(folder))]


def _files_between(start: str, end: str) -> list[str]:
    """The paths that begin with `start`, and whose last part ends with `end`."""
    directory, prefix = os.path.split(start)
    names = os.listdir(directory) if os.path.isdir(directory) else []
    return [start + name[len(prefix) :] for name in names if name.endswith(end) and name.startswith(prefix)]


def has_marks(folder: Path) -> bool:
    return any(os.path.lexists(folder / mark) for mark in MARKS)


def configured_mbsync(sync_command: Sequence[str]) -> list[Syncer]:
    """One syncer for each local store in the user's configuration."""
    paths = config_option(sync_command, "mbsync")
    paths += [xdg_directory("XDG_CONFIG_HOME", ".config") / "isyncrc", Path.home() / ".mbsyncrc"]
    return [
        Mbsync(layout, path, channels)
        for path in paths
        for layout, channels in read_mbsync_config(path).items()
    ]
