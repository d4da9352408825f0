"""Copies the mail of other programs into a Maildir, leaving out what is there already."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

import msgspec

from mailsort.importing.delivery import Delivery
from mailsort.importing.marks import ARCHIVE, is_inbox_name, marks_of
from mailsort.importing.splitting import Original, originals_in
from mailsort.mailbox.sources import MailSource
from mailsort.maildir.files import list_mail
from mailsort.maildir.folders import make_folder
from mailsort.maildir.layouts import Levels
from mailsort.maildir.names import INBOX, legal_name, spelling_problem
from mailsort.maildir.purposes import Purpose, is_special_name, may_name_view, purposes_by_name
from mailsort.maildir.tree import Tree
from mailsort.progress import Progress, silently
from mailsort.reading.dates import date_of, seconds_of
from mailsort.reading.identity import content_key, key_of
from mailsort.reading.source import MAX_BYTES, UnreadableMessageError, source_of
from mailsort.store.locking import locked

_GMAIL = re.compile(r"\[(?:gmail|google mail)\]", re.IGNORECASE)
_MAX_LEVELS = 8
_REPORTED_EVERY = 200


class Imported(msgspec.Struct):
    folders: Counter[str] = msgspec.field(default_factory=Counter)
    """How many messages each has gained."""
    already_there: int = 0
    deleted: int = 0
    """Messages that their program had deleted, but not yet removed from the file."""
    unreadable: list[str] = []
    """What is not mail, each with its place and the reason."""


def folder_levels(source: MailSource) -> Levels:
    """Where a source's mail belongs, unless its labels say otherwise. Empty for the inbox."""
    if _is_view(source):
        return ARCHIVE
    if not source.levels and source.is_mbox and is_special_name(source.path.stem):
        return (source.path.stem,)
    return tuple(level for level in source.levels if not _GMAIL.fullmatch(level))


def import_mail(
    tree: Tree, sources: Sequence[MailSource], into: str | None = None, progress: Progress = silently
) -> Imported:
    """Copies the mail, below the folder `into` if one is given. Only one import may run at a time."""
    with locked(tree.root, progress):  # Mail that is being moved could be overlooked.
        present = _Present(tree, progress)
    total, done = sum(source.size for source in sources), 0
    with Delivery() as delivery:
        copier = _Copier(tree, into, present, delivery)
        # A view comes last, to add only the mail that is in no folder.
        for source in sorted(sources, key=_is_view):
            is_view, levels = _is_view(source), folder_levels(source)
            for number, original in enumerate(originals_in(source), 1):
                try:
                    copier.copy(source, original, levels, is_view=is_view)
                except UnreadableMessageError as error:
                    place = f"{source.path}, message {number}" if source.is_mbox else source.path
                    copier.imported.unreadable.append(f"{place}: {error}")
                progress("Importing", done + original.end, total)
            done += source.size
    return copier.imported


class _Present:
    """The mail of the Maildir by content key, wherever it has been moved since it was imported.

    Each message there stands for one in the sources, so that mail which they hold twice is copied twice.
    """

    def __init__(self, tree: Tree, progress: Progress) -> None:
        self._anywhere: Counter[str] = Counter()
        self._in_folder: Counter[tuple[Path, str]] = Counter()
        folders = tree.paths().values()
        for number, folder in enumerate(folders):
            for count, file in enumerate(list_mail(folder)):
                if count % _REPORTED_EVERY == 0:
                    progress("Looking at the mail that is there", number, len(folders))
                with suppress(OSError, UnreadableMessageError):
                    self._anywhere[key := content_key(file.path)] += 1
                    self._in_folder[folder, key] += 1

    def has_met(self, key: str) -> bool:
        """Whether it was there before, or has been claimed since."""
        return key in self._anywhere

    def claim(self, folder: Path, key: str) -> bool:
        """Says whether there is a copy that no other message has claimed."""
        self._anywhere[key] -= 1
        if self._in_folder[folder, key] > 0:
            self._in_folder[folder, key] -= 1
            return True
        return self._anywhere[key] >= 0


class _Copier:
    def __init__(self, tree: Tree, into: str | None, present: _Present, delivery: Delivery) -> None:
        self._tree, self._into, self._present, self._delivery = tree, into, present, delivery
        self._folders: dict[Levels, tuple[str, Path]] = {}
        self.imported = Imported()

    def copy(self, source: MailSource, original: Original, levels: Levels, *, is_view: bool) -> None:
        message = source_of(original.start[:MAX_BYTES])
        # In an mbox, mail without marks is new. A message that was saved as a file has been seen.
        marks = marks_of(message.headers, unmarked="" if source.is_mbox else "S")
        if marks.deleted:
            self.imported.deleted += 1
            return
        # Single files that were sorted into directories stay so.
        keeps_folder = marks.levels is None or (levels and not source.is_mbox)
        name, path = self._folder(levels if keeps_folder else marks.levels or ())
        key = key_of(message)
        if (is_view and self._present.has_met(key)) or self._present.claim(path, key):
            self.imported.already_there += 1
            return
        if name not in self.imported.folders:
            self._tree.require_layout(name)
            make_folder(self._tree.account(name), path)
        envelope_date = b" ".join(original.envelope.split()[2:])
        date = date_of(message.headers) or seconds_of(envelope_date) or int(source.path.stat().st_mtime)
        self._delivery.add(
            path, chain([original.start], original.rest), marks.flags, min(date, int(time.time()))
        )
        self.imported.folders[name] += 1

    def _folder(self, levels: Levels) -> tuple[str, Path]:
        if levels not in self._folders:
            name = self._tree.destination(folder_name(levels, self._into))
            self._folders[levels] = name, self._tree.path(name)
        return self._folders[levels]


def folder_name(levels: Levels, into: str | None) -> str:
    """The name that a folder of the source asks for, as far as a Maildir can spell it."""
    first, *rest = [level for level in levels[:_MAX_LEVELS] if level.strip()] or [INBOX]
    top = [into or INBOX] if is_inbox_name(first) else [into, _legal(first)] if into else [_legal(first)]
    return "/".join([*top, *map(_legal, rest)])


def _legal(level: str) -> str:
    return (legal_name(level) or "Unnamed") if spelling_problem(level) else level


def _is_view(source: MailSource) -> bool:
    """Thunderbird's copy of Gmail's All Mail, Important or Starred."""
    if len(source.levels) != 2 or not _GMAIL.fullmatch(source.levels[0]):
        return False
    name = source.levels[1]
    return purposes_by_name([name]).get(name) == Purpose.VIEW or may_name_view(name)
