"""Finds and reads the files in which mbsync remembers what it has synced."""

import os
import re
from pathlib import Path

from mailsort.maildir.layouts import Layout
from mailsort.maildir.syncers.mbsync_config import Channel
from mailsort.maildir.syncers.syncer import Pair, read_text, xdg_directory

_IN_FOLDER = ".mbsyncstate"
_VALIDITY = re.compile(r"^(?:Far|Master)UidValidity (\d+)\n(?:Near|Slave)UidValidity (\d+)$", re.MULTILINE)
_ENTRY = re.compile(r"^([1-9]\d*) ([1-9]\d*) ([^A-Z\n]*)([A-Z]*)$", re.MULTILINE)
_MAX_BYTES = 1 << 28


def state_prefixes(channel: Channel | None) -> list[str]:
    """What the paths of a channel's state files start with, unless they lie in the folders."""
    chosen = channel and (channel.own_state or channel.shared_state)
    if chosen:
        return [] if chosen == "*" else [chosen]
    return [f"{Path.home()}/.mbsync/", f"{xdg_directory('XDG_STATE_HOME', '.local/state')}/isync/"]


def find_state_files(channel: Channel | None, layout: Layout, folder: Path) -> list[Path]:
    """The existing state files of `folder`. Without a channel, those of any channel."""
    box = "/".join(layout.levels(folder))
    if channel and not channel.patterns:
        box = channel.local_box or box
    starts, found = state_prefixes(channel), []
    local = box.replace("/", layout.separator if layout.style == "dotted" else "!")
    if channel is None:
        found.append(folder / _IN_FOLDER)
        name = rf"(\W).+\1.*_\1.+\1{re.escape(local)}"
    else:
        remote, other_box = channel.remote, channel.remote_name(box)
        if not starts:
            # The file lies on the near side.
            near = remote.layout and remote.layout.path(tuple(other_box.split("/")))
            found.append((near if channel.swapped and near else folder) / _IN_FOLDER)
        other = other_box.replace("/", remote.flatten or "!")
        if channel.own_state:
            name = re.escape(other if channel.swapped else local)
        else:
            ends = [(remote.name, ".*"), (channel.local_store, re.escape(local))]
            if channel.swapped:
                ends = [ends[1], (remote.name, re.escape(other))]
            (far_store, far_box), (near_store, near_box) = ends
            name = rf"(\W){re.escape(far_store)}\1{far_box}_\1{re.escape(near_store)}\1{near_box}"
    for start in starts:
        found += [Path(path) for path in paths_from(start) if re.fullmatch(name, path[len(start) :])]
    return [path for path in found if path.exists()]


def paths_from(start: str) -> list[str]:
    """The paths in one directory that begin with `start`."""
    directory, prefix = os.path.split(start)
    names = os.listdir(directory) if os.path.isdir(directory) else []
    return [start + name[len(prefix) :] for name in names if name.startswith(prefix)]


def read_validities(path: Path, *, swapped: bool) -> tuple[int, int]:
    """The UIDVALIDITY of the remote and of the local folder, or zeros."""
    found = _VALIDITY.search(read_text(path, 512))
    far, near = map(int, found.groups()) if found else (0, 0)
    return (near, far) if swapped else (far, near)


def read_pairs(path: Path, *, swapped: bool) -> dict[int, Pair]:
    """The messages that both sides have, by the UID in the local file's name."""
    pairs = {}
    for far, near, marks, flags in _ENTRY.findall(read_text(path, _MAX_BYTES)):
        local, remote = (far, near) if swapped else (near, far)
        # A marked entry is a placeholder or has expired. mbsync keeps the flags of those apart.
        pairs[int(local)] = (int(remote), None if marks else flags)
    return pairs
