"""Finds the accounts under a root: from the syncers' configuration, else from what is on disk."""

import os
import shlex
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import msgspec

from mailsort.errors import MailsortError
from mailsort.maildir.files import is_folder, scan_mail
from mailsort.maildir.layouts import Layout, subdirectories, walk_folders
from mailsort.maildir.names import INBOX
from mailsort.maildir.syncers.mbsync import Mbsync, configured_mbsync, has_marks
from mailsort.maildir.syncers.offlineimap import OfflineImap, configured_offlineimap
from mailsort.maildir.syncers.syncer import Syncer

_DOVECOT_MARKS = (
    "dovecot-uidlist",
    "dovecot-uidvalidity",
    "dovecot.index.log",
    "dovecot-keywords",
    "subscriptions",
)
_NAMES_SAMPLED = 200


class Account(msgspec.Struct, frozen=True):
    name: str
    """What the names of its folders start with. Empty for the account at the root."""
    layout: Layout
    layout_known: bool = True
    syncers: tuple[Syncer, ...] = ()
    """Those that a configuration describes: servers first, and of these the one that was last used."""

    @property
    def syncer(self) -> Syncer | None:
        return self.syncers[0] if self.syncers else None

    @property
    def served(self) -> bool:
        """Whether Dovecot works in this account."""
        return has_dovecot_marks(self.layout.base) or has_dovecot_marks(self.layout.inbox)


def has_dovecot_marks(directory: Path) -> bool:
    return any(os.path.lexists(directory / mark) for mark in _DOVECOT_MARKS)


def syncer_by_marks(folder: Path, layout: Layout) -> Syncer | None:
    """The syncer that has left its traces in `folder`."""
    if has_marks(folder):
        return Mbsync(layout)
    return syncer_by_names([entry.name for _, entry in islice(scan_mail(folder), _NAMES_SAMPLED)], layout)


def syncer_by_names(names: Sequence[str], layout: Layout) -> Syncer | None:
    joined = "/".join(names)
    if ",FMD5=" in joined:
        return OfflineImap(layout)
    return Mbsync(layout) if ",U=" in joined else None


def configured_syncers(sync_command: Sequence[str]) -> list[Syncer]:
    return configured_mbsync(sync_command) + configured_offlineimap(sync_command)


def account_root(path: Path, syncers: Sequence[Syncer]) -> Path:
    """`path`, or the top of its account if it is a synced inbox. Any other single folder is refused."""
    layouts = [syncer.layout for syncer in syncers]
    if any(layout.base.is_relative_to(path) for layout in layouts):
        return path
    for layout in layouts:
        if layout.inbox == path:
            return layout.base
    tops = [layout.base for layout in layouts if layout.holds(path) and is_folder(path)]
    if (path / "maildirfolder").exists() and is_folder(path.parent):
        tops.append(path.parent)
    if tops:
        raise MailsortError(f"{path} is one folder of the Maildir {tops[0]}.", f"Use --maildir {tops[0]}")
    return path


def find_accounts(
    root: Path, syncers: Sequence[Syncer], style: str | None, *, unsynced: bool
) -> list[Account]:
    """The accounts, innermost first. The last one takes whatever the others leave."""
    _refuse_thunderbird(root)
    accounts: dict[tuple[Path, str], Account] = {}
    sharing: dict[tuple[Path, str], list[Syncer]] = {}
    for syncer in syncers:
        if syncer.layout.base.is_relative_to(root):
            sharing.setdefault((syncer.layout.base, syncer.layout.prefix), []).append(syncer)
    for place, group in sharing.items():
        if len(group) > 1:
            group.sort(key=lambda syncer: (not syncer.has_server, -syncer.last_sync(syncer.layout.inbox)))
        layout = group[0].layout
        if layout.style == "maildir++-mbsync" and has_dovecot_marks(layout.base):
            # Dovecot cannot open mbsync's `..Kid`, and mbsync ignores Dovecot's `.INBOX.Kid`.
            layout = msgspec.structs.replace(layout, inbox_has_children=False)
        top = layout.inbox if layout.inbox == root else layout.base / layout.prefix.strip(".-_")
        accounts[place] = Account("/".join(top.relative_to(root).parts), layout, True, tuple(group))
    bases = [root]
    if _inbox_of(root) is None:
        bases += [child for child in subdirectories(root) if _looks_like_account(child)]
    for base in bases:
        if (base, "") not in accounts:
            name = "/".join(base.relative_to(root).parts)
            accounts[base, ""] = _guess_account(name, base, style, unsynced)
    return [accounts[key] for key in sorted(accounts, reverse=True)]


def _refuse_thunderbird(root: Path) -> None:
    indexed = (os.path.exists(f"{folder}.msf") for folder in walk_folders(root, 3))
    if any(indexed) or any((root / mark).exists() for mark in ("ImapMail", "prefs.js")):
        raise MailsortError(
            f"{root} belongs to Thunderbird, which keeps flags and the list of messages in an index of its "
            "own. Moving its files would lose them.",
            f"Copy its mail into a Maildir with `mailsort import {shlex.quote(str(root))}`, or fetch the "
            "account with mbsync: `mailsort mbsyncrc ADDRESS`.",
        )


def _inbox_of(base: Path) -> Path | None:
    named = [child for child in subdirectories(base) if child.name.upper() == INBOX and is_folder(child)]
    return named[0] if named else base if is_folder(base) else None


def _looks_like_account(directory: Path) -> bool:
    inbox = _inbox_of(directory)
    if inbox == directory:
        return any(child.name[0] == "." and is_folder(child) for child in subdirectories(directory))
    return inbox is not None


def _guess_account(name: str, base: Path, style: str | None, unsynced: bool) -> Account:
    inbox = _inbox_of(base) or base / INBOX
    plain = Layout("maildir++" if inbox == base else "nested", base, inbox)
    if style is None:
        others = [path.relative_to(base).parts for path in walk_folders(base, 3) if path not in (base, inbox)]
        synced = None if unsynced else syncer_by_marks(inbox, plain)
        style = _style_of(others, plain, synced)
        if style is None and (synced or Account(name, plain).served):
            return Account(name, plain, layout_known=False)
    return Account(name, msgspec.structs.replace(plain, style=style or plain.style))


def _style_of(folders: Sequence[tuple[str, ...]], plain: Layout, synced: Syncer | None) -> str | None:
    """The style that existing folders show, each given as its path below the base."""
    tops = [parts[0] for parts in folders]
    if any(top.startswith(".") and top.endswith(".directory") for top in tops):
        return "kmail"
    if (plain.base / "..maildir++").exists() or any(top.startswith("..") for top in tops):
        return "maildir++-mbsync"
    if plain.inbox == plain.base and any(top.startswith(".") for top in tops):
        unproven = synced and not any(top.startswith(".INBOX.") for top in tops)
        return "maildir++-flat" if unproven else "maildir++"
    if nested := [parts for parts in folders if len(parts) > 1]:
        return "legacy" if all(parts[1].startswith(".") for parts in nested) else "nested"
    if any(top.startswith("INBOX.") or top.rpartition(".")[0] in tops for top in tops):
        return "dotted"
    if not tops:
        return None
    # A sibling of INBOX is the one place that suits every setting of a syncer.
    return "flat" if synced else "nested"
