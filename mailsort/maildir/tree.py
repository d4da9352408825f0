"""The folders under one root, by names such as `INBOX/Receipts` whatever the layout."""

import os
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from mailsort.errors import MailsortError
from mailsort.maildir.accounts import Account, syncer_by_marks, syncer_by_names
from mailsort.maildir.files import is_folder, refuse_link
from mailsort.maildir.layouts import LayoutUnknownError, Levels, walk_folders
from mailsort.maildir.names import INBOX, from_imap, is_special_folder, legal_name, name_problem
from mailsort.maildir.syncers.syncer import Syncer

_MAX_LEVELS = 10


class NoSuchFolderError(MailsortError):
    """The user named a folder that is not there."""


class Tree:
    """Asks the disk whether a folder exists, so one tree can serve a daemon for months."""

    def __init__(self, root: Path, accounts: Sequence[Account], *, unsynced: bool = False) -> None:
        self.root, self.accounts, self.unsynced = root, accounts, unsynced
        self._names: dict[str | Path, str] = {}
        self._last_listing: dict[str, Path] | None = None

    def folders(self) -> list[str]:
        """Every folder: inboxes first, and children after their parent."""
        return sorted(
            self.paths(), key=lambda name: [(level != INBOX, _fold(level)) for level in name.split("/")]
        )

    def paths(self) -> dict[str, Path]:
        """The directory of every folder."""
        outside = [a.layout.inbox for a in self.accounts if not a.layout.inbox.is_relative_to(self.root)]
        found: dict[str, Path] = {}
        for top in (self.root, *outside):
            for path in walk_folders(top):
                name = self.name_of(path)
                if name not in found or path == self._spelled(name):
                    found[name] = path
        self._last_listing = dict(found)
        return found

    def inboxes(self) -> list[str]:
        """The inbox of each account that has one."""
        return sorted({self.name_of(a.layout.inbox) for a in self.accounts if is_folder(a.layout.inbox)})

    def exists(self, folder: str) -> bool:
        return self._existing(folder) is not None

    def resolve(self, typed: str) -> str:
        """The existing folder that the user means by a name in any case, or by its directory."""
        paths = self.paths()
        wanted = (typed if typed in paths else typed.strip()).rstrip("/")
        spellings = {_fold(wanted), _fold(from_imap(wanted))}
        places = {self.root / wanted, Path(wanted).absolute()} if wanted else set()
        for matches in (
            [name for name in paths if name == wanted],
            [name for name in paths if _fold(name) in spellings],
            [
                name
                for name, path in paths.items()
                if path in places or _fold(name.replace("/", ".")) in spellings
            ],
            [name for name in paths if _fold(name).endswith(f"/{_fold(wanted)}")],
        ):
            if len(matches) == 1:
                return matches[0]
            if matches:
                raise NoSuchFolderError(
                    f"Several folders are called {typed}.", f"Name one of: {', '.join(matches)}"
                )
        import difflib

        folded = {_fold(name): name for name in paths}
        near = [folded[name] for name in difflib.get_close_matches(_fold(wanted), folded, 5)]
        advice = f"Did you mean {' or '.join(near)}?" if near else f"It has: {', '.join(self.folders()[:20])}"
        raise NoSuchFolderError(f"There is no folder {typed} in {self.root}.", advice)

    def path(self, folder: str) -> Path:
        """The directory of a folder, or where it would be made."""
        if existing := self._existing(folder):
            return existing
        account, levels = self._split(folder)
        for depth in range(len(levels) - 1, 0, -1):
            # An ancestor may be spelled in modified UTF-7.
            if ancestor := self._existing(_join(account, levels[:depth])):
                return account.layout.path((*account.layout.levels(ancestor), *levels[depth:]))
        return account.layout.path(levels)

    def name_of(self, path: str | Path) -> str:
        """The folder whose directory is `path`."""
        if path not in self._names:
            account = self._holder(Path(path))
            self._names[path] = _join(account, tuple(map(from_imap, account.layout.levels(Path(path)))))
        return self._names[path]

    def child(self, parent: str, name: str) -> str:
        """What a new folder in `parent` is called. Where the layout has no children, it is a sibling."""
        account, levels = self._split(parent)
        if account.layout.allows_children(levels):
            return f"{parent}/{name}"
        return _join(account, (name if levels == (INBOX,) else legal_name(f"{levels[-1][:20]}-{name}"),))

    def destination(self, folder: str) -> str:
        """The existing folder of that name in any case, else the name under which it can be made."""
        if folder in (self._last_listing or self.paths()) and self.exists(folder):
            return folder
        known = {_fold(name): name for name in self.paths()}
        for name in list(known.values()):
            # A level can exist without being a folder, such as `Lists` in `Lists/python`.
            while name := name.rpartition("/")[0]:
                known.setdefault(_fold(name), name)
        placed = ""
        for level in folder.split("/", _MAX_LEVELS):
            wanted = f"{placed}/{level}" if placed else level
            if _fold(wanted) not in known:
                if problem := name_problem(level):
                    hint = legal_name(level)
                    advice = f"{problem} Try {hint}." if hint else problem
                    raise MailsortError(f"A folder cannot be called {folder!r}.", advice)
                nests = placed and all(placed != account.name for account in self.accounts)
                wanted = self.child(placed, level) if nests else wanted
            placed = known.get(_fold(wanted), wanted)
        refuse_link(self.path(placed))
        return placed

    def is_special(self, folder: str) -> bool:
        """Whether it is Sent, Drafts, Trash, Junk or Archive, in any common language."""
        return is_special_folder("/".join(self._split(folder)[1]))

    def account(self, folder: str) -> Account:
        """Mail never moves from one account to another."""
        return self._split(folder)[0]

    def require_layout(self, folder: str) -> None:
        """Raises LayoutUnknownError if `folder` is new and there is no telling where to make it."""
        if not self.account(folder).layout_known and not self.exists(folder):
            raise LayoutUnknownError(self.root)

    def syncer(self, folder: str, file_names: Sequence[str] = ()) -> Syncer | None:
        """What syncs `folder`: by its configuration, else by its traces there or in the inbox."""
        if self.unsynced:
            return None
        account = self.account(folder)
        if account.syncer:
            return account.syncer
        layout = account.layout
        marked = (syncer_by_marks(path, layout) for path in dict.fromkeys((self.path(folder), layout.inbox)))
        return next(filter(None, marked), None) or self.syncer_by_names(folder, file_names)

    def syncer_by_names(self, folder: str, file_names: Sequence[str]) -> Syncer | None:
        """What has named these files of `folder`, which may be its only trace."""
        return None if self.unsynced else syncer_by_names(file_names, self.account(folder).layout)

    def _holder(self, path: Path) -> Account:
        inboxes = [account for account in self.accounts if account.layout.inbox == path]
        for account in inboxes or self.accounts:
            if account.layout.holds(path):
                return account
        raise MailsortError(
            f"{path} is not a folder of {self.root}.", "Name the right Maildir with --maildir."
        )

    def _split(self, folder: str) -> tuple[Account, Levels]:
        if not self._is_safe(folder):
            raise MailsortError(f"{folder!r} is not a folder name.", "Use a name such as INBOX/Receipts.")
        named = [a for a in self.accounts if not a.name or folder.startswith(f"{a.name}/")]
        account = max(named, key=lambda account: len(account.name))
        return account, tuple(folder.removeprefix(f"{account.name}/").split("/"))

    @staticmethod
    def _is_safe(folder: str) -> bool:
        return folder.isprintable() and all(level.strip(".") for level in folder.split("/"))

    def _spelled(self, folder: str) -> Path | None:
        if not self._is_safe(folder):
            return None
        account, levels = self._split(folder)
        return account.layout.path(levels)

    def _existing(self, folder: str) -> Path | None:
        path = self._spelled(folder)
        if path and is_folder(path) and os.path.realpath(path) == str(path) and self.name_of(path) == folder:
            return path
        # Only a listing finds a directory that is encoded, or spelled for another layout.
        plain = folder.isascii() and "&" not in folder
        path = ((plain and self._last_listing) or self.paths()).get(folder)
        return path if path and is_folder(path) else None


def _join(account: Account, levels: Levels) -> str:
    return "/".join((account.name, *levels) if account.name else levels)


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
