"""What OfflineIMAP will do with a move."""

import hashlib
import os
import re
import time
from collections.abc import Collection, Sequence
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from mailsort.maildir.files import arrival_of, is_folder, scan_mail
from mailsort.maildir.layouts import Layout
from mailsort.maildir.names import INBOX, from_imap
from mailsort.maildir.syncers.access import Namespace
from mailsort.maildir.syncers.folder_filter import rejects
from mailsort.maildir.syncers.locks import UNKNOWN_PROCESS, ancestors, is_locked, lock_holder
from mailsort.maildir.syncers.offlineimap_config import (
    METADATA,
    Settings,
    access_of,
    is_on,
    place,
    read_sections,
)
from mailsort.maildir.syncers.syncer import (
    ONE_WAY_ADVICE,
    Encoding,
    Obstacle,
    Pair,
    Synced,
    Syncer,
    config_option,
    read_text,
    reading_config,
    xdg_directory,
)

_PROGRAMS = ("offlineimap", "offlineimap3", "offlineimap.py")
_DAY = 86400
_NAMES_SAMPLED = 200
_NO_UPLOAD = "As it is configured, offlineimap would not upload mail in"
_NO_DOWNLOAD = "As it is configured, offlineimap would not bring down mail moved to"


class OfflineImap(Syncer):
    name = "offlineimap"

    def __init__(
        self,
        layout: Layout,
        config_path: Path | None = None,
        metadata: Path | None = None,
        account: str = "",
        sections: Sequence[Settings] = ({}, {}, {}),
    ) -> None:
        super().__init__(layout)
        self.config_path, self.metadata, self.account = config_path, metadata, account
        self.settings, self.local, self.remote = sections
        self.subscribed_only = is_on(self.remote, "subscribedonly", False)
        self.keywords = {
            key[-1]: name for key, name in self.local.items() if key.startswith("customflag_") and name
        }
        if self.remote.get("type", "").lower() == "maildir":
            self.has_server = False
        elif self.remote:
            self.access = access_of((account, self.settings["remoterepository"]), self.remote)

    @property
    def folder_encoding(self) -> Encoding | None:
        # `decodefoldernames` works in one direction only.
        if not self.config_path or is_on(self.remote, "decodefoldernames", False):
            return None
        return "utf-8" if is_on(self.settings, "utf8foldernames", False) else "imap"

    def covers(self, folder: Path) -> bool:
        return True

    def spreads_deletions(self, folder: Path) -> bool:
        return is_on(self.local, "sync_deletes", True) and not is_on(self.remote, "readonly", False)

    def has_synced(self, folder: Path) -> bool:
        if self.metadata:
            return bool(self.state_files(folder)) and folder.is_dir()
        mark = self.uid_mark(folder)
        return any(mark in entry.name for _, entry in islice(scan_mail(folder), _NAMES_SAMPLED))

    def uid_mark(self, folder: Path) -> str:
        return f",FMD5={hashlib.md5(os.fsencode(self._name(folder)), usedforsecurity=False).hexdigest()}"

    def state_files(self, folder: Path) -> list[Path]:
        if not self.metadata:
            return []
        name = self._name(folder).replace("/", ".").replace(self.layout.separator, ".") or "dot"
        account = self.metadata / f"Account-{self.account}"
        return [
            path for kind in ("LocalStatus-sqlite", "LocalStatus") if (path := account / kind / name).exists()
        ]

    def synced(self, folder: Path, server_name: str) -> Synced:
        import sqlite3

        pairs: dict[int, Pair] = {}
        for path in self.state_files(folder)[:1]:
            address = f"{path.as_uri()}?mode=ro"
            with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as status:
                pairs = {uid: (uid, flags) for uid, flags in status.execute("SELECT id, flags FROM status")}
        known = Path(f"{self.metadata}/Repository-{self.settings.get('remoterepository')}/FolderValidity")
        files = (path for path in known.glob("*") if from_imap(path.name) == server_name.replace("/", "."))
        validity = next((read_text(path, 20).strip() for path in files), "")
        return Synced(int(validity) if validity.isdecimal() else 0, pairs)

    def server_name(self, folder: Path, namespace: Namespace, listed: Collection[str]) -> str | None:
        if folder == self.layout.inbox:
            return INBOX
        name, separator = from_imap(self._name(folder)), self.layout.separator
        if "nametrans" in self.remote:
            return _translated(name, listed)
        # A server's name may itself hold the local separator, so the plain inverse comes last.
        same = (each for each in listed if each.replace(namespace.delimiter, separator) == name)
        return next(same, name.replace(separator, namespace.delimiter))

    def command(self, folders: Sequence[Path]) -> list[str]:
        return [self.name, "-c", str(self.config_path), "-a", self.account, "-o", "-u", "quiet"]

    def hook_command(self, scratch: Path) -> list[str] | None:
        if not (self.metadata and self._is_waiting_for_us(self.metadata / f"{self.account}.lock")):
            return None
        # The waiting OfflineIMAP keeps its lock, so the second gets the same state under another roof.
        scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
        for path in filter(Path.is_dir, self.metadata.iterdir()):
            (scratch / path.name).unlink(missing_ok=True)
            (scratch / path.name).symlink_to(path)
        settings = [f"metadata={str(scratch).replace('%', '%%')}"]
        # `-k` reads an underscore as a space, so it cannot name every account.
        if "_" not in self.account:
            settings += [f"Account_{self.account}:{when}synchook=" for when in ("pre", "post")]
        return [*self.command(()), *(word for setting in settings for word in ("-k", setting))]

    def _is_waiting_for_us(self, lock: Path) -> bool:
        holder = lock_holder(lock)
        # One process can sync several accounts at once, and the hook may be another account's.
        if holder is None or any(is_locked(other) for other in lock.parent.glob("*.lock") if other != lock):
            return False
        if holder != UNKNOWN_PROCESS:
            return any(process == holder for process, _ in ancestors())
        return any(os.path.basename(word) in _PROGRAMS for _, words in ancestors() for word in words[:3])

    def misconfiguration(self, source: Path, target: Path) -> Obstacle | None:
        advice, lines = f"{self._where('remote')} set:", []
        if is_on(self.remote, "readonly", False):
            advice = f"{ONE_WAY_ADVICE}\n{advice}"
            lines.append("readonly = False")
        if not (is_on(self.remote, "createfolders", True) or self.has_synced(target)):
            lines.append("createfolders = True")
        return Obstacle(_NO_UPLOAD, advice, tuple(lines), True) if lines else self._filter(target, _NO_UPLOAD)

    def download_obstacle(self, source: Path, target: Path) -> Obstacle | None:
        if is_on(self.local, "readonly", False):
            return Obstacle(_NO_DOWNLOAD, f"{self._where('local')} set:", ("readonly = False",), True)
        if not all(is_on(side, "sync_deletes", True) for side in (self.local, self.remote)):
            advice = (
                f"In {self.config_path}, remove `sync_deletes`, or the Maildir would hold the mail twice."
            )
            return Obstacle(_NO_DOWNLOAD, advice, (), True)
        return self._filter(target, _NO_DOWNLOAD)

    def _filter(self, target: Path, reason: str) -> Obstacle | None:
        name = "/".join(self.layout.levels(target))
        # A filter sees the names of its own side, and `nametrans` hides what the server's are.
        sides = {"local": self.local} | ({} if "nametrans" in self.remote else {"remote": self.remote})
        for side, section in sides.items():
            if "folderincludes" not in section and rejects(section.get("folderfilter", ""), name):
                advice = f"{self._where(side)} make `folderfilter` accept these folders."
                return Obstacle(reason, advice, (), True)
        return None

    def _name(self, folder: Path) -> str:
        return "" if folder == self.layout.base else os.path.relpath(folder, self.layout.base)

    def _where(self, side: str) -> str:
        return f"In {self.config_path}, under [Repository {self.settings.get(f'{side}repository')}],"

    def bar_to_making(self, target: Path, name: str, *, subscribed: bool = False) -> Obstacle | None:
        if "nametrans" in self.remote and "nametrans" not in self.local and not is_folder(target):
            advice = (
                "A `nametrans` with no inverse can make offlineimap stop the whole account. Add the "
                f"inverse under [Repository {self.settings.get('localrepository')}], or make the folders "
                "in a mail client."
            )
            return Obstacle("offlineimap may be unable to name", advice, (), True, (name,))
        return super().bar_to_making(target, name, subscribed=subscribed and "nametrans" not in self.remote)

    def refusal(self, target: Path, path: str) -> str | None:
        return self.download_refusal(path)

    def download_refusal(self, path: str) -> str | None:
        size = self.settings.get("maxsize", "")
        if size.isdecimal() and 0 < float(size) < os.lstat(path).st_size:
            return "larger than offlineimap's maxsize lets it sync"
        limit = self.settings.get("maxage") or self.local.get("startdate") or self.remote.get("startdate")
        if limit and int(arrival_of(os.path.basename(path))) < _earliest(limit) + _DAY:
            return "older than offlineimap's maxage or startdate lets it sync"
        return None

    def is_running(self, folders: Sequence[Path]) -> bool:
        locks = [self.metadata / f"{self.account}.lock"] if self.metadata else place(METADATA).glob("*.lock")
        return any(is_locked(lock) and not self._is_waiting_for_us(lock) for lock in locks)

    def notes(self, source: Path) -> list[str]:
        notes = []
        if not is_on(self.local, "sync_deletes", True):
            notes.append("With `sync_deletes = no`, the old copies stay on the server.")
        if any(
            key in section for key in ("folderfilter", "nametrans") for section in (self.local, self.remote)
        ):
            notes.append("offlineimap's `folderfilter` and `nametrans` must let the new folders through.")
        return notes


def _translated(name: str, listed: Collection[str]) -> str | None:
    """The one server folder that `nametrans` can have turned into `name`, by changing its start or case."""

    def levels(text: str) -> list[str]:
        return re.split(r"[./]", re.sub(r"[\s_]", "", text.casefold()).strip("."))[::-1]

    own = levels(name)
    # One name has to be the end of the other. Of several, the one with the fewest other levels counts.
    distances = {
        each: abs(len(theirs) - len(own))
        for each in listed
        if (theirs := levels(each))[: len(own)] == own[: len(theirs)]
    }
    best = [each for each, distance in distances.items() if distance == min(distances.values())]
    return best[0] if len(best) == 1 else None


def _earliest(limit: str) -> float:
    """A limit is a number of days or a date. One that is neither keeps everything in place."""
    with suppress(ValueError, OverflowError):
        if limit.isdecimal():
            return time.time() - int(limit) * _DAY
        return time.mktime(time.strptime(limit, "%Y-%m-%d"))
    return time.time()


def configured_offlineimap(sync_command: Sequence[str]) -> list[Syncer]:
    """One syncer for each account with a local Maildir in the user's configuration."""
    paths = config_option(sync_command, *_PROGRAMS)
    paths += [
        xdg_directory("XDG_CONFIG_HOME", ".config") / "offlineimap/config",
        Path.home() / ".offlineimaprc",
    ]
    found: list[Syncer] = []
    for path in filter(Path.exists, dict.fromkeys(paths)):
        with reading_config(path, "OfflineIMAP") as text:
            found += _accounts(path, read_sections(text))
    return found


def _accounts(path: Path, sections: dict[str, Settings]) -> list[Syncer]:
    metadata = place(sections.get("general", {}).get("metadata", METADATA))
    found: list[Syncer] = []
    for title, account in sections.items():
        local = sections.get(f"Repository {account.get('localrepository')}", {})
        remote = sections.get(f"Repository {account.get('remoterepository')}", {})
        if title.startswith("Account ") and "localfolders" in local:
            base, separator = place(local["localfolders"]), local.get("sep") or "."
            inbox = next(
                (base / name for name in (INBOX, "Inbox", "inbox", "") if (base / name / "cur").is_dir()),
                base / INBOX,
            )
            style = "nested" if separator == "/" else "maildir++" if inbox == base else "dotted"
            layout = Layout(style, base, inbox, separator, inbox_has_children=inbox == base / INBOX)
            found.append(
                OfflineImap(layout, path, metadata, title.removeprefix("Account "), (account, local, remote))
            )
    return found
