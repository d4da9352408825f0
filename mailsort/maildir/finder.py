"""Finds a message again after a client or a syncer has renamed its file."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from mailsort.maildir.files import change_times, scan_mail, unique_part

ContentKey = Callable[[str], str | None]
"""The key of the message at a path, or None if it cannot be read."""

_MOST_LISTINGS = 5


class Finder:
    """Files are written `side/name`. The folder is not listed until something is looked for."""

    def __init__(self, folder: Path, content_key: ContentKey, claimed: Callable[[], Iterable[str]]) -> None:
        """`claimed` gives the files that are known to be other messages, and so are never read."""
        self.folder, self._content_key, self._claimed = folder, content_key, claimed
        self._files: dict[str, str] = {}
        self._listings = 0
        self._steady = False
        self._taken: set[str] | None = None
        self._by_key: dict[str, list[str]] = {}
        self._read: set[str] = set()
        self._read_since = float("inf")

    def forget(self) -> None:
        """Call it when a file was not where the last listing had it."""
        self._files, self._listings, self._read_since = {}, 0, float("inf")

    def by_name(self, file: str) -> str | None:
        return self.by_unique(_unique(file))

    def listing(self) -> list[str]:
        self.by_unique("")
        return list(self._files.values())

    def by_unique(self, unique: str) -> str | None:
        # A listing can miss a file that is being renamed, so one miss proves nothing.
        while unique not in self._files and self._listings < (2 if self._steady else _MOST_LISTINGS):
            before = change_times(self.folder)
            for side, entry in scan_mail(self.folder):
                self._files[unique_part(entry.name)] = f"{side}/{entry.name}"
            self._listings += 1
            self._steady = change_times(self.folder) == before
        return self._files.get(unique)

    def by_content(self, key: str, since: float) -> str | None:
        """After `by_name` has failed: a file with that key, changed after `since`. Each is given once."""
        if self._taken is None:
            self._taken = set(map(_unique, self._claimed()))
        if since < self._read_since:
            self._read_since = since
            for unique in sorted(self._files.keys() - self._taken - self._read):
                path = f"{self.folder}/{self._files[unique]}"
                with suppress(FileNotFoundError):
                    if os.lstat(path).st_ctime >= since and (found := self._content_key(path)):
                        self._by_key.setdefault(found, []).append(unique)
                        self._read.add(unique)
        copies = self._by_key.get(key, [])
        while copies:
            if file := self._files.get(copies.pop()):
                return file
        return None


def _unique(file: str) -> str:
    return unique_part(file.partition("/")[2])
