"""What OfflineIMAP will do with a move."""

import hashlib
import os
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from mailsort.errors import MailsortError
from mailsort.maildir.files import arrival_of, is_folder, scan_mail
from mailsort.maildir.layouts import Layout
from mailsort.maildir.names import INBOX
from mailsort.maildir.syncers.folder_filter import rejects
from mailsort.maildir.syncers.locks import is_locked
from mailsort.maildir.syncers.syncer import (
    ONE_WAY_ADVICE,
    Obstacle,
    Syncer,
    config_option,
    read_text,
    xdg_directory,
)

Settings = Mapping[str, str]

_METADATA = "~/.offlineimap"
_DAY = 86400
_NAMES_SAMPLED = 200
_WANTED = (
    *(
        "metadata",
        "localrepository",
        "remoterepository",
        "localfolders",
        "sep",
        "maxsize",
        "maxage",
        "startdate",
    ),
    *(
        "readonly",
        "createfolders",
        "subscribedonly",
        "sync_deletes",
        "folderfilter",
        "folderincludes",
        "nametrans",
    ),
)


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
        self.subscribed_only = _is_on(self.remote, "subscribedonly", False)

    def covers(self, folder: Path) -> bool:
        return True

    def has_synced(self, folder: Path) -> bool:
        if self.metadata:
            return bool(self.state_files(folder)) and folder.is_dir()
        name = os.fsencode(os.path.relpath(folder, self.layout.base))
        mark = f",FMD5={hashlib.md5(name, usedforsecurity=False).hexdigest()}"
        return any(mark in entry.name for _, entry in islice(scan_mail(folder), _NAMES_SAMPLED))

    def state_files(self, folder: Path) -> list[Path]:
        if not self.metadata:
            return []
        name = os.path.relpath(folder, self.layout.base).replace("/", ".").replace(self.layout.separator, ".")
        account = self.metadata / f"Account-{self.account}"
        return [
            path for kind in ("LocalStatus-sqlite", "LocalStatus") if (path := account / kind / name).exists()
        ]

    def misconfiguration(self, source: Path, target: Path) -> Obstacle | None:
        name = "/".join(self.layout.levels(target))
        reason = "As it is configured, offlineimap would not upload mail in"
        advice, lines = f"{self._where('remote')} set:", []
        if _is_on(self.remote, "readonly", False):
            advice = f"{ONE_WAY_ADVICE}\n{advice}"
            lines.append("readonly = False")
        if not (_is_on(self.remote, "createfolders", True) or self.has_synced(target)):
            lines.append("createfolders = True")
        if lines:
            return Obstacle(reason, advice, tuple(lines), True)
        # A filter sees the names of its own side, and `nametrans` hides what the server's are.
        sides = {"local": self.local} | ({} if "nametrans" in self.remote else {"remote": self.remote})
        for side, section in sides.items():
            if "folderincludes" not in section and rejects(section.get("folderfilter", ""), name):
                return Obstacle(
                    reason, f"{self._where(side)} make `folderfilter` accept these folders.", (), True
                )
        return None

    def _where(self, side: str) -> str:
        return f"In {self.config_path}, under [Repository {self.settings.get(f'{side}repository')}],"

    def bar_to_making(self, target: Path, name: str) -> Obstacle | None:
        if "nametrans" in self.remote and "nametrans" not in self.local and not is_folder(target):
            advice = (
                "A `nametrans` with no inverse can make offlineimap stop the whole account. Add the "
                f"inverse under [Repository {self.settings.get('localrepository')}], or make the folders "
                "in a mail client."
            )
            return Obstacle("offlineimap may be unable to name", advice, (), True, (name,))
        return super().bar_to_making(target, name)

    def refusal(self, target: Path, path: str) -> str | None:
        size = self.settings.get("maxsize", "")
        if size.isdecimal() and 0 < int(size) < os.lstat(path).st_size:
            return "larger than offlineimap's maxsize lets it upload"
        limit = self.settings.get("maxage") or self.local.get("startdate") or self.remote.get("startdate")
        if limit and int(arrival_of(os.path.basename(path))) < _earliest(limit) + _DAY:
            return "older than offlineimap's maxage or startdate lets it upload"
        return None

    def is_running(self, folders: Sequence[Path]) -> bool:
        if self.metadata:
            return is_locked(self.metadata / f"{self.account}.lock")
        return any(map(is_locked, _place(_METADATA).glob("*.lock")))

    def notes(self, source: Path) -> list[str]:
        notes = []
        if not _is_on(self.local, "sync_deletes", True):
            notes.append("With `sync_deletes = no`, the old copies stay on the server.")
        if any(
            key in section for key in ("folderfilter", "nametrans") for section in (self.local, self.remote)
        ):
            notes.append("offlineimap's `folderfilter` and `nametrans` must let the new folders through.")
        return notes


def _is_on(section: Settings, key: str, default: bool) -> bool:
    return section[key].lower() in ("1", "yes", "true", "on") if key in section else default


def _earliest(limit: str) -> float:
    """A limit is a number of days or a date. One that is neither keeps everything in place."""
    with suppress(ValueError):
        if limit.isdecimal():
            return time.time() - int(limit) * _DAY
        return time.mktime(time.strptime(limit, "%Y-%m-%d"))
    return time.time()


def _place(value: str) -> Path:
    return Path(os.path.expandvars(os.path.expanduser(value))).resolve()


def configured_offlineimap(sync_command: Sequence[str]) -> list[Syncer]:
    """One syncer for each account with a local Maildir in the user's configuration."""
    paths = config_option(sync_command, "offlineimap", "offlineimap3")
    paths += [
        xdg_directory("XDG_CONFIG_HOME", ".config") / "offlineimap/config",
        Path.home() / ".offlineimaprc",
    ]
    return [syncer for path in paths if path.exists() for syncer in _accounts(path)]


def _accounts(path: Path) -> list[Syncer]:
    import configparser

    parser = configparser.ConfigParser(strict=False)
    try:
        parser.read_string(read_text(path))
        sections = {name: {key: part[key] for key in _WANTED if key in part} for name, part in parser.items()}
    except configparser.Error:
        # The parser's own message quotes the line, which may hold a password.
        raise MailsortError(f"{path} is not a valid OfflineIMAP configuration.", "Correct it.") from None
    metadata = _place(sections.get("general", {}).get("metadata", _METADATA))
    found: list[Syncer] = []
    for title, account in sections.items():
        local = sections.get(f"Repository {account.get('localrepository')}", {})
        remote = sections.get(f"Repository {account.get('remoterepository')}", {})
        if title.startswith("Account ") and "localfolders" in local:
            base, separator = _place(local["localfolders"]), local.get("sep") or "."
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
