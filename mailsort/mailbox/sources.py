"""Finds the mbox and .eml files in what the user names, and the folder that each stands for."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mailsort.errors import MailsortError
from mailsort.maildir.layouts import Levels, walk_folders
from mailsort.maildir.names import from_imap

_SNIFFED_BYTES = 512
_NOT_PLAIN = {
    b"PK\x03\x04": "is a zip archive. Unpack it first",
    b"\x1f\x8b": "is compressed. Unpack it first",
    b"\xff\xfe": "is in UTF-16. Save it as UTF-8 first",
    b"!BDN": "is an Outlook file. Convert it first, with `readpst -r`",
}
_CONTAINER_ENDING = re.compile(r"\.(?:sbd|mbox|mbx|mbs)$", re.IGNORECASE)
_THUNDERBIRD_STORES = ("Mail", "ImapMail")
_PROFILE_DEPTH = 3


class MailSource(NamedTuple):
    path: Path
    size: int
    is_mbox: bool
    """Otherwise it is one message."""
    levels: Levels
    """The folder that it was in, or stands for. Empty if it has none."""


def find_sources(top: Path) -> list[MailSource]:
    """Raises MailsortError, with the cause, if there are none."""
    if sources := list(filter(None, search(top))):
        return sources
    if any(walk_folders(top, _PROFILE_DEPTH)):
        raise MailsortError(f"{top} is a Maildir already.", f"Use it where it is, with --maildir {top}")
    start = _start_of(top) if top.is_file() else b""
    cause = next(
        (text for mark, text in _NOT_PLAIN.items() if start.startswith(mark)), "has no mail to import"
    )
    raise MailsortError(
        f"{top} {cause}.", "Name an mbox file, a Thunderbird profile or a folder of .eml files."
    )


def search(top: Path) -> Iterator[MailSource | None]:
    """Sources by name, with None for any other file. The accounts of a Thunderbird profile give one tree."""
    if not top.is_dir():
        is_folder = top.with_name(f"{top.name}.msf").exists()
        yield _source(top, (_level(top.name),) if is_folder else ())
        return
    accounts = list(_thunderbird_accounts(top, _PROFILE_DEPTH))
    for directory in accounts or [top]:
        yield from _walk(directory, (), set())


def _thunderbird_accounts(directory: Path, depth: int) -> Iterator[Path]:
    if os.path.exists(directory / "prefs.js") or os.path.isdir(directory / "ImapMail"):
        stores = [directory / name for name in _THUNDERBIRD_STORES if os.path.isdir(directory / name)]
        yield from (path for store in stores for path in _entries(store) if not path.name.startswith("Feeds"))
    elif depth and (depth < _PROFILE_DEPTH or os.path.exists(directory / "profiles.ini")):
        for path in filter(Path.is_dir, _entries(directory)):
            yield from _thunderbird_accounts(path, depth - 1)


def _walk(path: Path, levels: Levels, seen: set[Path]) -> Iterator[MailSource | None]:
    if not path.is_dir():
        yield _source(path, levels)
    elif path.resolve() not in seen:  # A link may lead in a circle.
        seen.add(path.resolve())
        for entry in _entries(path):
            # Apple Mail exports Work.mbox/mbox, and Thunderbird may keep Work/cur/1.eml.
            unnamed = entry.name in ("mbox", "cur") or entry.suffix.lower() == ".eml"
            if not (entry.name == "tmp" and (path / "cur").is_dir()):
                yield from _walk(entry, levels if unnamed else (*levels, _level(entry.name)), seen)


def _entries(directory: Path) -> list[Path]:
    names = sorted(os.listdir(directory)) if directory.is_dir() else []
    return [directory / name for name in names if not name.startswith(".")]


def _source(path: Path, levels: Levels) -> MailSource | None:
    if not path.is_file():
        return None
    is_message = path.suffix.lower() == ".eml"
    if is_message or _start_of(path).removeprefix(BOM_UTF8).lstrip().startswith(b"From "):
        return MailSource(path, path.stat().st_size, not is_message, levels)
    return None


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_SNIFFED_BYTES)


def _level(name: str) -> str:
    return from_imap(_CONTAINER_ENDING.sub("", name))
