"""The folders under one root, by names such as `INBOX/Receipts` whatever the layout."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from mailsort.errors import MailsortError
from mailsort.maildir.accounts import Account, syncer_by_marks, syncer_by_names
from mailsort.maildir.encoding import is_plain, name_encoding
from mailsort.maildir.faults import find_faults
from mailsort.maildir.files import is_folder, refuse_link
from mailsort.maildir.layouts import LayoutUnknownError, Levels, walk_folders
from mailsort.maildir.names import (
    INBOX,
    ascii_name,
    from_imap,
    is_usable,
    is_within,
    legal_name,
    spelling_problem,
    to_imap,
    unreserved,
)
from mailsort.maildir.purposes import Purpose, purposes_by_name
from mailsort.maildir.syncers.syncer import Encoding, Syncer

_MAX_LEVELS = 10


class NoSuchFolderError(MailsortError):
    """The user named a folder that is not there."""


class Tree:
    """Asks the disk whether a folder exists, so one tree can serve a daemon for months."""

    def __init__(self, root: Path, accounts: Sequence[Account], *, unsynced: bool = False) -> None:
        self.root, self.accounts, self.unsynced = root, accounts, unsynced
        self._names: dict[str | Path, str] = {}
        self._last_listing: dict[str, Path] | None = None
        self._accounts: dict[str, Account] = {}
        self._known: dict[str, str] = {}
        self._encodings: dict[str, Encoding | None] = {}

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
                if self._is_safe(name) and (name not in found or path == self._spelled(name)):
                    found[name] = path
        self._last_listing, self._known = dict(found), {}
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
        for fault in find_faults(self.root):
            place = self.name_of(fault.path) if is_usable(str(fault.path)) else None
            if place and is_within(_fold(wanted), _fold(place)):
                raise NoSuchFolderError(fault.text, fault.advice)
        import difflib

        folded = {_fold(name): name for name in paths}
        near = [folded[name] for name in difflib.get_close_matches(_fold(wanted), folded, 5)]
        advice = f"Did you mean {' or '.join(near)}?" if near else f"It has: {', '.join(self.folders()[:20])}"
        raise NoSuchFolderError(f"There is no folder {typed} in {self.root}.", advice)

    def path(self, folder: str) -> Path:
        """The directory of a folder, or where it would be made."""
        if existing := self._existing(folder):
            return existing
        encoded = not is_plain(folder) and self._encoding(self.account(folder)) == "imap"
        return self._place(folder, to_imap if encoded else str)

    def name_of(self, path: str | Path) -> str:
        """The folder whose directory is `path`."""
        if path not in self._names:
            account = self._holder(Path(path))
            self._names[path] = _join(account, tuple(map(from_imap, account.layout.levels(Path(path)))))
        return self._names[path]

    def child(self, parent: str, name: str) -> str:
        """What a new folder in `parent` is called, given a legal name for it.

        Where the layout has no children, it is a sibling. Where the account cannot carry the name's
        letters, they are transliterated.
        """
        return self._ordinary(*self._split(parent), name)

    def top_level(self, folder: str, name: str) -> str:
        """Like `child`, for a new folder at the top of the account that `folder` is in."""
        return self._ordinary(self.account(folder), (), name)

    def destination(self, folder: str) -> str:
        """The existing folder of that name in any case, else the name under which it can be made."""
        if folder in self._listing() and self.exists(folder):
            return folder
        known, placed = self._known_names(), ""
        for level in unicodedata.normalize("NFC", folder).split("/", _MAX_LEVELS):
            wanted = f"{placed}/{level}" if placed else level
            if _fold(wanted) not in known:
                if (problem := spelling_problem(level)) and not self._has_level(wanted, level):
                    hint = legal_name(level)
                    advice = f"{problem} Try {hint}." if hint else problem
                    raise MailsortError(f"A folder cannot be called {folder!r}.", advice)
                account, levels = self._split(wanted)
                wanted = self._new_name(account, levels[:-1], level)
            placed = known.get(_fold(wanted), wanted)
        refuse_link(self.path(placed))
        return placed

    def missing_parents(self, folder: str) -> list[str]:
        """The levels above a new folder that are nowhere yet, outermost first."""
        account, levels = self._split(folder)
        parents = (_join(account, levels[:depth]) for depth in range(1, len(levels)))
        return [name for name in parents if _fold(name) not in self._known_names() and not self.exists(name)]

    def purposes(self, account: Account, folders: Iterable[str]) -> dict[str, Purpose]:
        """Which of an account's folders are Sent, Trash and the like, by their names."""
        names = {folder.removeprefix(f"{account.name}/"): folder for folder in folders}
        return {names[name]: purpose for name, purpose in purposes_by_name(names).items()}

    def account(self, folder: str) -> Account:
        """Mail never moves from one account to another."""
        if folder not in self._accounts:
            self._accounts[folder] = self._split(folder)[0]
        return self._accounts[folder]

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

    def _listing(self) -> dict[str, Path]:
        return self.paths() if self._last_listing is None else self._last_listing

    def _known_names(self) -> dict[str, str]:
        """The listed folders and the levels above them, such as `Lists` in `Lists/python`, by folded name."""
        listing = self._listing()
        if not self._known:
            known = {_fold(name): name for name in listing}
            for name in (*listing, *(f"{account.name}/" for account in self.accounts)):
                while name := name.rpartition("/")[0]:
                    known.setdefault(_fold(name), name)
            self._known = known
        return self._known

    def _has_level(self, folder: str, level: str) -> bool:
        """An account can carry a name that it has already, such as `example.org`."""
        if not self._is_safe(folder) or level.lower() in ("cur", "new", "tmp", "inbox"):
            return False
        account = self.account(folder)
        return any(own is account and level in levels for own, levels in map(self._split, self._listing()))

    def _ordinary(self, account: Account, parent: Levels, name: str) -> str:
        """A name such as Notes or Calendar is a server's in some places, where it would get no mail."""
        folder = self._new_name(account, parent, name)
        above, _, last = folder.rpartition("/")
        if not purposes_by_name([last]):
            return folder
        siblings = (each for each in self._listing() if each.rpartition("/")[0] == above)
        special = self.purposes(account, (*siblings, folder, above))
        taken = folder in special and above not in special
        return self._new_name(account, parent, unreserved(name)) if taken else folder

    def _new_name(self, account: Account, parent: Levels, name: str) -> str:
        layout = account.layout
        if not is_plain(name) and self._encoding(account) is None:
            name = ascii_name(name) or name
        if layout.style == "dotted":
            name = name.replace(layout.separator, " " if layout.separator != " " else "-")
        if not parent and layout.all_in_inbox:
            parent = (INBOX,)
        if not parent or layout.allows_children(parent):
            return _join(account, (*parent, name))
        return _join(account, (name if parent == (INBOX,) else legal_name(f"{parent[-1][:20]}-{name}"),))

    def _encoding(self, account: Account) -> Encoding | None:
        if account.name not in self._encodings:
            folders = [path for name, path in self._listing().items() if self.account(name) is account]
            found = self.syncer(_join(account, (INBOX,)))
            syncers = (account.syncers or [found]) if found else []
            self._encodings[account.name] = name_encoding(account, syncers, folders)
        return self._encodings[account.name]

    def _place(self, folder: str, spell: Callable[[str], str]) -> Path:
        """The directory that `spell` gives a folder. An ancestor that exists keeps its own spelling."""
        account, levels = self._split(folder)
        for depth in range(len(levels) - 1, 0, -1):
            if ancestor := self._listing().get(_join(account, levels[:depth])):
                return account.layout.path((*account.layout.levels(ancestor), *map(spell, levels[depth:])))
        return account.layout.path(tuple(map(spell, levels)))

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
        return is_usable(folder) and all(level.strip(".") for level in folder.split("/"))

    def _spelled(self, folder: str) -> Path:
        account, levels = self._split(folder)
        return account.layout.path(levels)

    def _existing(self, folder: str) -> Path | None:
        if not self._is_safe(folder):
            return None
        if self._is_at(folder, path := self._spelled(folder)):
            return path
        # Only a listing finds a directory that is spelled for another layout.
        if (listed := self._listing().get(folder)) and is_folder(listed):
            return listed
        places = (self._place(folder, spell) for spell in (str, to_imap))
        return next((place for place in places if self._is_at(folder, place)), None)

    def _is_at(self, folder: str, path: Path) -> bool:
        return is_folder(path) and os.path.realpath(path) == str(path) and self.name_of(path) == folder


def _join(account: Account, levels: Levels) -> str:
    return "/".join((account.name, *levels) if account.name else levels)


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
