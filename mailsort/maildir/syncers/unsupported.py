"""Recognises the syncers under which renaming a file loses mail, or its link to the server."""

import os
import re
from pathlib import Path

from mailsort.errors import MailsortError
from mailsort.maildir.syncers.syncer import read_text, xdg_directory

_MARKS = {"lieer": (".gmailieer.json",), "mujmap": ("mujmap.toml", "mujmap.state.json")}
_TAG = "Tag the mail instead: `mailsort export notmuch` prints the tags, and {} sends them to the server."
_RESYNC = (
    "Sync the account to another Maildir with mbsync, and run mailsort on that: the server then moves the "
    "mail. If {} does not sync this Maildir, set `unsynced = true` in mailsort's config file."
)


def refuse_unsupported_syncer(folder: Path, *, served: bool) -> None:
    """Raises if such a program syncs `folder`. `served` says that Dovecot works in it."""
    for name, marks in _MARKS.items():
        if any(os.path.lexists(top / mark) for top in (folder, folder.parent) for mark in marks):
            raise MailsortError(
                f"{name} syncs {folder}, and knows a message by its file name. mailsort moves nothing there.",
                _TAG.format(name),
            )
    configured = {"neverest": _neverest_syncs(folder), "interimap": served and _interimap_syncs(folder)}
    for name, syncs in configured.items():
        if syncs:
            message = f"{name} syncs {folder}, and may delete moved mail from the server."
            raise MailsortError(f"{message} mailsort moves nothing there.", _RESYNC.format(name))


def _neverest_syncs(folder: Path) -> bool:
    paths = [xdg_directory("XDG_CONFIG_HOME", ".config") / "neverest/config.toml"]
    paths += [Path.home() / ".neverestrc", Path.home() / "Library/Application Support/neverest/config.toml"]
    tops = re.findall(r"""root[-_]dir[ \t]*=[ \t]*["']([^"'\n\0]+)""", "\n".join(map(read_text, paths)))
    return _lies_in(folder, tops)


def _interimap_syncs(folder: Path) -> bool:
    """It syncs through the local Dovecot, so its configuration need not name the Maildir."""
    texts = filter(None, map(read_text, xdg_directory("XDG_CONFIG_HOME", ".config").glob("interimap/*")))
    named = [re.findall(r"""maildir:([^\s:"'\0]+)""", text) for text in texts]
    return any(not tops or _lies_in(folder, tops) for tops in named)


def _lies_in(folder: Path, tops: list[str]) -> bool:
    return any(
        folder.is_relative_to(os.path.realpath(os.path.expandvars(os.path.expanduser(t)))) for t in tops
    )
