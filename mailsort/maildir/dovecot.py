"""Dovecot's files in a Maildir: locks, keywords and subscriptions."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from string import ascii_lowercase

from mailsort.errors import MailsortError
from mailsort.maildir.disk import adopt, replace_text
from mailsort.maildir.layouts import MAILDIR_PLUS_PLUS, Layout
from mailsort.maildir.syncers.syncer import read_text

UIDLIST_LOCK = "dovecot-uidlist.lock"
_KEYWORDS = "dovecot-keywords"
_STALE_SECONDS = 120
_UNSIGNED_SECONDS = 5
_PAUSE_SECONDS = 0.02
_VERSION_2 = "V\t2\n\n"


class KeywordError(Exception):
    """A message's keywords cannot follow it. The argument says why."""


@contextmanager
def dot_lock(path: Path) -> Iterator[None]:
    """Holds a lock as Dovecot does: a file that names its process."""
    deadline = time.monotonic() + _STALE_SECONDS + _UNSIGNED_SECONDS
    while True:
        try:
            descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
            break
        except FileExistsError:
            if time.monotonic() > deadline:
                raise MailsortError(f"Dovecot is holding {path}.", "Try again later.") from None
            _remove_if_stale(path)
            time.sleep(_PAUSE_SECONDS)
    try:
        with open(descriptor, "w", encoding="utf-8") as file:
            file.write(f"{os.getpid()}:{os.uname().nodename}")
        adopt(path, path.parent)
        yield
    finally:
        path.unlink(missing_ok=True)


def _remove_if_stale(path: Path) -> None:
    with suppress(FileNotFoundError):
        before = path.lstat()
        process, _, host = read_text(path, 256).strip().partition(":")
        age = time.time() - before.st_mtime
        ended = host == os.uname().nodename and process.isdecimal() and not _is_alive(int(process))
        stale = ended or age > (_STALE_SECONDS if process else _UNSIGNED_SECONDS)
        if stale and path.lstat().st_ctime_ns == before.st_ctime_ns:
            path.unlink()


def _is_alive(process: int) -> bool:
    try:
        os.kill(process, 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:
        pass
    return True


def read_keywords(folder: Path) -> dict[str, str]:
    """The keyword that each lower-case flag stands for in `folder`."""
    lines = re.findall(r"^(\d{1,2}) (.+)$", read_text(folder / _KEYWORDS), re.MULTILINE)
    return {ascii_lowercase[int(number)]: name for number, name in lines if int(number) < 26}


def index_only_flags(folder: Path) -> str | None:
    """Why Dovecot may know flags in `folder` that the file names do not show."""
    if (folder / "dovecot-shared").exists() and not (folder / "dovecot.index.log").exists():
        return "Dovecot keeps each user's read marks for a shared folder in an index"
    if len(read_keywords(folder)) == len(ascii_lowercase):
        return "Dovecot keeps a folder's keywords past the 26th in its index"
    return None


class Keywords:
    """Translates flags from one folder's keyword letters to another's. Hold the target's lock."""

    def __init__(self, source: Path, target: Path, fixed_letters: str = "") -> None:
        self._fixed = set(fixed_letters)
        self._meanings, self._known = read_keywords(source), read_keywords(target)
        self._path = target / _KEYWORDS

    def translate(self, flags: str) -> str:
        """Also adds to the target's list the keywords that it lacks."""
        letters = set(filter(str.islower, flags)) - self._fixed
        if not letters <= self._meanings.keys():
            raise KeywordError("has a keyword that its folder's dovecot-keywords does not name")
        # IMAP keywords ignore case.
        wanted = {self._meanings[letter].lower(): self._meanings[letter] for letter in sorted(letters)}
        known = {name.lower() for name in self._known.values()}
        if missing := [name for folded, name in wanted.items() if folded not in known]:
            self._add(missing)
        letter_of = {name.lower(): letter for letter, name in self._known.items()}
        return "".join(sorted([*(set(flags) - letters), *(letter_of[name] for name in wanted)]))

    def _add(self, names: list[str]) -> None:
        free = [letter for letter in ascii_lowercase if letter not in self._known]
        if len(free) < len(names):
            raise KeywordError("has a keyword for which the destination has no letter left")
        self._known.update(zip(free, names, strict=False))
        text = "".join(f"{ascii_lowercase.index(key)} {name}\n" for key, name in sorted(self._known.items()))
        # Dovecot notices a new list only by a later whole second.
        previous = self._path.stat().st_mtime if self._path.exists() else 0
        replace_text(self._path, text, max(time.time(), int(previous) + 1))


def subscribe(layout: Layout, folder: Path) -> None:
    """Many clients hide a folder that is not subscribed."""
    path = layout.base / "subscriptions"
    with dot_lock(layout.base / "subscriptions.lock"):
        text = path.read_text("utf-8", "surrogateescape") if path.is_file() else ""
        text = text or _VERSION_2
        if layout.style in MAILDIR_PLUS_PLUS:
            levels, separator = folder.name[1:].split("."), "."
        else:
            levels, separator = os.path.relpath(folder, layout.base).split("/"), "/"
        line = ("\t" if text.startswith(_VERSION_2) else separator).join(levels)
        if line not in text.split("\n"):
            replace_text(path, text + ("" if text.endswith("\n") else "\n") + f"{line}\n")
