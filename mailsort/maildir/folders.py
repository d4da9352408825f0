"""Making and removing folders."""

import os
from contextlib import suppress
from pathlib import Path

from mailsort.maildir.accounts import Account
from mailsort.maildir.disk import adopt, flush_path, replace_text
from mailsort.maildir.dovecot import subscribe
from mailsort.maildir.files import is_directory, is_folder, refuse_link
from mailsort.maildir.layouts import MAILDIR_PLUS_PLUS
from mailsort.maildir.syncers.syncer import read_text

_MARKER = "maildirfolder"
_INHERITED = ("dovecot-acl", "dovecot-shared")


def make_folder(account: Account, path: Path) -> None:
    """Makes the folder, or finishes one that a crash left half made."""
    refuse_link(path)
    for side in ("tmp", "new"):
        _make_directory(path / side)
    if is_folder(path):
        return
    adopt(path, path.parent)
    layout = account.layout
    if layout.style in MAILDIR_PLUS_PLUS:
        replace_text(path / _MARKER, "")
    if account.served:
        above = layout.levels(path)[:-1]
        for name in _INHERITED:
            if (model := (layout.path(above) if above else layout.base) / name).is_file():
                replace_text(path / name, read_text(model))
        subscribe(layout, path)
    # To mbsync and to mailsort, `cur` means that the folder is ready, so it appears last and complete.
    _make_directory(path / "tmp/cur")
    for part in ("tmp", "new", "tmp/cur"):
        adopt(path / part, path)
    (path / "tmp/cur").rename(path / "cur")
    flush_path(path)
    flush_path(path.parent)


def _make_directory(path: Path) -> None:
    if not is_directory(path):
        _make_directory(path.parent)
        path.mkdir(mode=0o700)
        adopt(path, path.parent)


def remove_empty_folder(account: Account, path: Path) -> bool:
    """Removes a folder that holds nothing but what `make_folder` put there. Says whether it did."""
    parts = ("new", "tmp", "cur")
    if not is_folder(path) or not set(os.listdir(path)) <= {*parts, _MARKER}:
        return False
    if any(os.listdir(path / part) for part in parts if is_directory(path / part)):
        return False
    try:
        for part in parts:
            with suppress(FileNotFoundError):
                (path / part).rmdir()
    except OSError:
        # Mail arrived just now, or the folder is read-only.
        make_folder(account, path)
        return False
    with suppress(OSError):
        (path / _MARKER).unlink(missing_ok=True)
        # The directories above it that held nothing else go too, such as KMail's `.Parent.directory`.
        for directory in (path, *path.parents):
            if directory in (account.layout.base, account.layout.inbox):
                break
            directory.rmdir()
    return True
