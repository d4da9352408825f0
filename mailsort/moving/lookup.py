"""Gives the finder of renamed files a way to read them, which `maildir` must not know."""

from collections.abc import Callable, Iterable
from pathlib import Path

from mailsort.maildir.finder import Finder
from mailsort.reading.identity import content_key
from mailsort.reading.source import UnreadableMessageError

# Filesystems round times, and a file server's clock is not ours.
CLOCK_SLACK_SECONDS = 60


def finder_for(folder: Path, claimed: Callable[[], Iterable[str]]) -> Finder:
    return Finder(folder, _key_if_readable, claimed)


def _key_if_readable(path: str) -> str | None:
    try:
        return content_key(path)
    except (OSError, UnreadableMessageError):
        return None
