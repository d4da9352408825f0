"""The lines that an mbsync configuration lacks for mail to be moved to a folder."""

import re
from pathlib import Path

from mailsort.maildir.syncers.mbsync_config import Channel
from mailsort.maildir.syncers.syncer import ONE_WAY_ADVICE, Obstacle

_NO_UPLOAD = "As it is configured, mbsync would not upload mail in"
_NO_DOWNLOAD = "As it is configured, mbsync would not bring down mail moved to"
PATH_IS_PREFIX = Obstacle(
    "As it is configured, mbsync would not sync",
    "mbsync 1.4 cannot list the folders of a `Path` that does not end in a slash. End it with one, or give "
    "each folder a channel without `Patterns`, and sync.",
    needs_user=True,
)


def to_upload(
    config: Path | None, channel: Channel, box: str, *, listed: bool, synced: bool, one_way: bool
) -> Obstacle:
    """For a local move to `box`, which `channel` may have `listed` and `synced` before."""
    settings = [] if channel.creates or synced else ["Create Both"]
    if not channel.uploads:
        settings.append("Sync All")
    preface = f"{ONE_WAY_ADVICE}\n" if one_way else ""
    return _additions(_NO_UPLOAD, config, channel, None if listed else box, settings, preface)


def to_download(config: Path | None, channel: Channel, box: str, *, listed: bool) -> Obstacle:
    """For a move on the server, to or from `box`."""
    settings = [] if channel.follows else ["Sync All"]
    preface = "" if channel.uploads or channel.deletes else f"{ONE_WAY_ADVICE}\n"
    return _additions(_NO_DOWNLOAD, config, channel, None if listed else box, settings, preface)


def _additions(
    reason: str,
    config: Path | None,
    channel: Channel,
    unlisted: str | None,
    settings: list[str],
    preface: str,
) -> Obstacle:
    patterns = []
    if box := unlisted:
        # One pattern for all the siblings, unless it could overrule an exclusion.
        excludes = any(pattern.startswith("!") for pattern in channel.patterns)
        if "/" in box.removeprefix(channel.local_box) and not excludes:
            box = f"{box.rpartition('/')[0]}/*"
        if not channel.patterns or not box.startswith(channel.local_box):
            advice = f"Add this channel to {config}, after an empty line, and sync it with the others:"
            return Obstacle(reason, advice, _second_channel(channel, box), True)
        patterns = [f'Patterns "{box.removeprefix(channel.local_box)}"']
    advice = f"{preface}In {config}, end Channel {channel.name} with these lines"
    if settings:
        advice += ", in place of any that set the same option"
    return Obstacle(reason, f"{advice}:", (*patterns, *settings), True)


def _second_channel(like: Channel, pattern: str) -> tuple[str, ...]:
    """Patterns would turn the one box of a channel into a prefix, so they need a channel of their own."""
    stores = [like.remote.name, like.local_store]
    far, near = reversed(stores) if like.swapped else stores
    return (
        f"Channel {like.name}-{re.sub('[^A-Za-z0-9]+', '-', pattern.replace('*', 'folders'))}",
        f"Far :{far}:",
        f"Near :{near}:",
        f'Patterns "{pattern}"',
        "Create Both",
        "Sync All",
        *(["Expunge Both"] if like.expunges else []),
        *(["CopyArrivalDate yes"] if like.copies_dates else []),
        *(["SyncState *"] if like.own_state == "*" else []),
    )
