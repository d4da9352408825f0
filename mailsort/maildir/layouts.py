"""How the levels of a folder's name become a directory, and back."""

import os
from collections.abc import Iterator
from pathlib import Path

import msgspec

from mailsort.config import LAYOUTS
from mailsort.errors import MailsortError
from mailsort.maildir.files import is_folder
from mailsort.maildir.names import INBOX, is_usable

Levels = tuple[str, ...]
"""A folder's name within its account, spelled as on disk: `("INBOX", "B&APw-ro")`."""

MAILDIR_PLUS_PLUS = ("maildir++", "maildir++-flat", "maildir++-mbsync")
_MAX_DEPTH = 20
_NO_FOLDERS = ("cur", "new", "tmp", ".notmuch", ".git")


class LayoutUnknownError(MailsortError):
    """Front ends catch this, offer `choices` (layout to example) and call `remember_layout`."""

    def __init__(self, root: Path) -> None:
        self.choices = LAYOUTS
        listed = "".join(f'\n  layout = "{name}": {example}' for name, example in LAYOUTS.items())
        super().__init__(
            f"Cannot tell how new folders must be named in {root}.",
            f"Set `layout` in mailsort's config file to one of:{listed}",
        )


class Layout(msgspec.Struct, frozen=True):
    """Where one account keeps its folders."""

    style: str
    """A key of `LAYOUTS`."""
    base: Path
    inbox: Path
    separator: str = "."
    """Between the levels of the `dotted` style."""
    prefix: str = ""
    """What mbsync's `Path` has after its last slash."""
    inbox_has_children: bool = True
    all_in_inbox: bool = False
    """An mbsync store with no `Path` has nothing but INBOX and its children."""

    def allows_children(self, parent: Levels) -> bool:
        if parent == (INBOX,) and (self.style == "maildir++-flat" or not self.inbox_has_children):
            return False
        return self.style != "flat"

    def path(self, levels: Levels) -> Path:
        if levels == (INBOX,):
            return self.inbox
        first, *rest = levels
        if self.style in MAILDIR_PLUS_PLUS:
            unnamed = self.style == "maildir++-mbsync" and first == INBOX
            return self.base / ".".join(["", "" if unnamed else first, *rest])
        if self.style == "dotted":
            return self.base / (self.prefix + self.separator.join(levels))
        in_inbox = first == INBOX and (self.inbox != self.base or self.all_in_inbox)
        top = self.inbox if in_inbox else self.base / (self.prefix + first)
        if self.style == "kmail":
            *parents, last = top.name, *rest
            return top.parent.joinpath(*(f".{parent}.directory" for parent in parents), last)
        return top.joinpath(*(f".{level}" if self.style == "legacy" else level for level in rest))

    def levels(self, path: Path) -> Levels:
        """The inverse of `path`."""
        if path == self.inbox:
            return (INBOX,)
        in_base, in_inbox = _below(self.base, path), _below(self.inbox, path)
        if in_inbox and (self.all_in_inbox or not 0 < len(in_base) <= len(in_inbox)):
            parts = [INBOX, *in_inbox]
        else:
            parts = list(in_base)
            parts[0] = parts[0].removeprefix(self.prefix)
        if self.style == "kmail":
            parts = [part.removesuffix(".directory").removeprefix(".") for part in parts]
            parts[0] = INBOX if parts[0] == self.inbox.name else parts[0]
        elif self.style in MAILDIR_PLUS_PLUS and parts[0].startswith("."):
            first, *rest = parts[0][1:].split(".")
            parts[:1] = [first or INBOX, *rest]
        elif self.style == "dotted":
            parts[:1] = parts[0].split(self.separator)
        elif self.style == "legacy":
            parts[1:] = [part.removeprefix(".") for part in parts[1:]]
        return tuple(parts)

    def holds(self, path: Path) -> bool:
        if path == self.inbox or (self.inbox != self.base and _below(self.inbox, path)):
            return True
        return any(top.startswith(self.prefix) for top in _below(self.base, path)[:1])


def _below(top: Path, path: Path) -> tuple[str, ...]:
    """The parts that lead from `top` down to `path`, if any. Many times faster than `relative_to`."""
    depth = len(top.parts)
    return path.parts[depth:] if path.parts[:depth] == top.parts else ()


def subdirectories(directory: Path) -> list[Path]:
    """Those that could be, or hold, folders. Links are not followed."""
    return _children(directory, _directories_in(directory))


def walk_folders(directory: Path, depth: int = _MAX_DEPTH) -> Iterator[Path]:
    """Every folder in or at `directory`, parents first."""
    names = _directories_in(directory)
    # A directory that cannot be listed may still be a folder.
    if "cur" in names or (not names and is_folder(directory)):
        yield directory
    for child in _children(directory, names) if depth else ():
        yield from walk_folders(child, depth - 1)


def _directories_in(directory: Path) -> list[str]:
    try:
        with os.scandir(directory) as entries:
            return [entry.name for entry in entries if entry.is_dir(follow_symlinks=False)]
    except OSError:
        return []


def _children(directory: Path, names: list[str]) -> list[Path]:
    return [directory / name for name in sorted(names) if name not in _NO_FOLDERS and is_usable(name)]
