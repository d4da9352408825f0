"""What OfflineIMAP will do with a move."""

import hashlib
import os
import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from mailsort.errors import MailsortError
from mailsort.maildir.files import is_folder, scan_mail
from mailsort.maildir.layouts import Layout
from mailsort.maildir.names import INBOX
from mailsort.maildir.syncers.locks import is_locked
from mailsort.maildir.syncers.syncer import Obstacle, Syncer, config_option, read_text, xdg_directory

Settings = Mapping[str, str]

_DAY = 86400
_NAMES_SAMPLED = 200
# The one form of `folderfilter` that can be understood without running it: a test against a list.
_LISTED = re.compile(
    r"""lambda\s+(\w+)\s*:\s*\1\s+(not\s+)?in\s*[\[{(]((?:\s*(?:'[^'\\]*'|"[^"\\]*")\s*,?)*)\s*[\]})]"""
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
        where = f"In {self.config_path}, under [Repository {self.settings.get('remoterepository')}],"
        lines = []
        if _is_on(self.remote, "readonly", False):
            lines.append("readonly = False")
        if not (_is_on(self.remote, "createfolders", True) or self.has_synced(target)):
            lines.append("createfolders = True")
        if lines:
            return Obstacle(reason, f"{where} set:", tuple(lines), True)
        if self._is_filtered_out(name):
            advice = f"{where} make `folderfilter` accept the new folders."
            return Obstacle(reason, advice, (), True)
        return None

    def bar_to_making(self, target: Path, name: str) -> Obstacle | None:
        if "nametrans" in self.remote and "nametrans" not in self.local and not is_folder(target):
            advice = (
                "A `nametrans` with no inverse can make offlineimap stop the whole account. Add the "
                f"inverse under [Repository {self.settings.get('localrepository')}], or make the folders "
                "in a mail client."
            )
            return Obstacle("offlineimap may be unable to name", advice, (), True, (name,))
        return super().bar_to_making(target, name)

    def _is_filtered_out(self, name: str) -> bool:
        listed = _LISTED.fullmatch(self.remote.get("folderfilter", "").strip())
        if not listed or "nametrans" in self.remote or "folderincludes" in self.remote:
            return False
        names = {quoted[1:-1].replace(".", "/") for quoted in re.findall(r"""'[^']*'|"[^"]*\"""", listed[3])}
        return (name.replace(".", "/") in names) == bool(listed[2])

    def refusal(self, target: Path, path: str) -> str | None:
        size = self.settings.get("maxsize", "")
        if size.isdecimal() and 0 < int(size) < os.lstat(path).st_size:
            return "larger than offlineimap's maxsize lets it upload"
        if (
            limit := self.settings.get("maxage")
            or self.local.get("startdate")
            or self.remote.get("startdate")
        ):
            arrival = re.match(r"\d+", os.path.basename(path))
            if not arrival or int(arrival[0]) < _earliest(limit) + _DAY:
                return "older than offlineimap's maxage or startdate lets it upload"
        return None

    def is_running(self, folders: Sequence[Path]) -> bool:
        if self.metadata:
            return is_locked(self.metadata / f"{self.account}.lock")
        return any(is_locked(lock) for place in _default_metadata() for lock in place.glob("*.lock"))

    def notes(self, source: Path) -> list[str]:
        notes = []
        if not _is_on(self.remote, "sync_deletes", True):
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


def _default_metadata() -> list[Path]:
    return [xdg_directory("XDG_DATA_HOME", ".local/share") / "offlineimap", Path.home() / ".offlineimap"]


def _place(value: str) -> Path:
    return Path(os.path.expandvars(os.path.expanduser(value))).resolve()


def configured_offlineimap(sync_command: Sequence[str]) -> list[Syncer]:
    """One syncer for each account with a local Maildir in the user's configuration."""
    xdg_metadata, home_metadata = _default_metadata()
    files = dict.fromkeys(config_option(sync_command, "offlineimap", "offlineimap3"), home_metadata)
    files[xdg_directory("XDG_CONFIG_HOME", ".config") / "offlineimap/config"] = xdg_metadata
    files[Path.home() / ".offlineimaprc"] = home_metadata
    return [
        syncer for path, metadata in files.items() if path.exists() for syncer in _accounts(path, metadata)
    ]


def _accounts(path: Path, metadata: Path) -> list[Syncer]:
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(read_text(path))
    except configparser.Error:
        # The parser's own message quotes the line, which may hold a password.
        raise MailsortError(f"{path} is not a valid OfflineIMAP configuration.", "Correct it.") from None
    sections = {name: dict(parser[name]) for name in parser.sections()}
    metadata = _place(sections.get("general", {}).get("metadata", str(metadata)))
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
