"""Finds files by their content, which takes the reader that `maildir` must not import."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path

from mailsort.maildir.files import flags_of, scan_mail, unique_part
from mailsort.maildir.finder import Finder
from mailsort.reading.identity import content_key
from mailsort.reading.source import UnreadableMessageError

# Filesystems round times, and a file server's clock is not ours.
CLOCK_SLACK_SECONDS = 60


def finder_for(folder: Path, claimed: Callable[[], Iterable[str]]) -> Finder:
    return Finder(folder, _key_if_readable, claimed)


def recent_keys(folder: Path, since: float, without: Collection[str]) -> set[str]:
    """The keys of the undeleted files that have come or changed `since`, `without` some unique names."""
    keys = set()
    for side, entry in scan_mail(folder):
        with suppress(FileNotFoundError):
            if (
                entry.stat().st_ctime >= since
                and "T" not in flags_of(entry.name)
                and unique_part(entry.name) not in without
            ):
                keys.add(_key_if_readable(f"{folder}/{side}/{entry.name}"))
    return set(filter(None, keys))


def _key_if_readable(path: str) -> str | None:
    try:
        return content_key(path)
    except (OSError, UnreadableMessageError):
        return None
