"""One Maildir with its settings and state: what every use case starts from."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from mailsort import locations
from mailsort.config import LAYOUTS, Config, load_config
from mailsort.errors import MailsortError
from mailsort.mailbox.relocation import adopt_state, note_root
from mailsort.mailbox.ways_in import advice_without_maildir
from mailsort.maildir.accounts import account_root, configured_syncers, find_accounts
from mailsort.maildir.faults import find_faults
from mailsort.maildir.layouts import LayoutUnknownError, walk_folders
from mailsort.maildir.syncers.syncer import read_text
from mailsort.maildir.tree import Tree
from mailsort.store.database import open_state

__all__ = [
    "LayoutUnknownError",
    "Mailbox",
    "NoMaildirError",
    "open_mailbox",
    "remember_layout",
    "remember_maildir",
]

_SEARCH_DEPTH = 3


class NoMaildirError(MailsortError):
    """Front ends catch this, ask for a path and call `remember_maildir`."""

    def __init__(self, searched: list[Path]) -> None:
        places = " or ".join(map(str, searched))
        message, advice = f"There is no Maildir at {places}.", advice_without_maildir(searched)
        if faults := [fault for path in searched for fault in find_faults(path, _SEARCH_DEPTH)]:
            message, advice = f"{message} {faults[0].text}", faults[0].advice
        super().__init__(message, advice)
        self.path = searched[0]


class Mailbox(msgspec.Struct, frozen=True):
    root: Path
    config: Config
    tree: Tree
    cache_path: Path
    state_path: Path

    @contextmanager
    def state(self) -> Iterator[sqlite3.Connection]:
        """A new connection, so any thread or process can ask for one. Leaving the block commits."""
        with open_state(self.state_path) as state:
            note_root(self.state_path, self.root)
            yield state

    def refreshed(self) -> "Mailbox":
        """The same Maildir, by what the syncers' configuration says now."""
        return _open(self.root, self.config)


def open_mailbox(maildir: Path | None = None) -> Mailbox:
    """The given Maildir, else $MAILDIR, the one in the config file, ~/Maildir or ~/Mail.

    A layout that cannot be told is no error yet. Making a folder then raises LayoutUnknownError.
    """
    config = load_config(locations.config_file())
    # The config file means the same in whichever directory the command is run.
    configured = config.maildir and _absolute(
        Path.home() / os.path.expanduser(os.path.expandvars(config.maildir))
    )
    named = maildir or os.environ.get("MAILDIR") or configured
    candidates = [_absolute(path) for path in ([named] if named else ["~/Maildir", "~/Mail"])]
    root = next((path for path in candidates if any(walk_folders(path, _SEARCH_DEPTH))), None)
    if root is None:
        raise NoMaildirError(candidates)
    syncers = configured_syncers(config.sync_command)
    root = account_root(root, syncers)
    if configured and account_root(configured, syncers) != root:
        # These describe the Maildir of the config file, and could do harm to another.
        config = msgspec.structs.replace(config, layout=None, unsynced=False, sync_command=(), after_move=())
        config = msgspec.structs.replace(config, moves=Config().moves, servers=())
    mailbox = _open(root, config)
    # The state includes the user's answer about the layout.
    return mailbox.refreshed() if adopt_state(mailbox.tree) else mailbox


def remember_layout(mailbox: Mailbox, layout: str) -> Mailbox:
    """Keeps the user's answer to a LayoutUnknownError, for this Maildir alone."""
    path = _layout_file(mailbox.root)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.write_text(layout, encoding="utf-8")
    return mailbox.refreshed()


def remember_maildir(maildir: Path) -> Mailbox:
    """Opens `maildir` and, unless the config file names one already, makes it the default."""
    mailbox = open_mailbox(maildir)
    if mailbox.config.maildir is None:
        path = locations.config_file()
        path.parent.mkdir(parents=True, exist_ok=True)
        # A JSON string is a TOML string too, and a key at the very top is outside every table.
        setting = f"maildir = {msgspec.json.encode(str(mailbox.root)).decode()}\n"
        path.write_text(setting + read_text(path), encoding="utf-8")
    return mailbox


def _open(root: Path, config: Config) -> Mailbox:
    answer = read_text(_layout_file(root))
    style = config.layout or (answer if answer in LAYOUTS else None)
    accounts = find_accounts(root, configured_syncers(config.sync_command), style, unsynced=config.unsynced)
    tree = Tree(root, accounts, unsynced=config.unsynced)
    return Mailbox(root, config, tree, locations.cache_file(root), locations.state_file(root))


def _absolute(path: str | Path) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))


def _layout_file(root: Path) -> Path:
    return locations.state_file(root).with_name("layout")
