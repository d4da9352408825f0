"""How the programs that work in an account spell `&` and letters beyond ASCII in a directory's name."""

import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path

from mailsort.maildir.accounts import Account, has_dovecot_marks
from mailsort.maildir.names import from_imap
from mailsort.maildir.syncers.syncer import Encoding, Syncer


def name_encoding(account: Account, syncers: Iterable[Syncer], folders: Collection[Path]) -> Encoding | None:
    """The encoding that all of them read. None if there is none, or no telling: only ASCII is safe then."""
    shown = _shown_by(folders)
    needed = {syncer.folder_encoding or shown for syncer in syncers}
    if account.served:
        # Dovecot also lists a directory that it cannot open, so only those that it has worked in count.
        needed.add(_shown_by(filter(has_dovecot_marks, folders)) or "imap")
    if not needed:
        return shown or "utf-8"
    return needed.pop() if len(needed) == 1 else None


def _shown_by(folders: Iterable[Path]) -> Encoding | None:
    names = (unicodedata.normalize("NFC", path.name) for path in folders if not is_plain(path.name))
    shown: set[Encoding] = {"utf-8" if from_imap(name) == name else "imap" for name in names}
    return shown.pop() if len(shown) == 1 else None


def is_plain(name: str) -> bool:
    """Whether every encoding spells it alike."""
    return name.isascii() and "&" not in name
