"""The message files of one folder, and what their names mean."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from mailsort.errors import MailsortError

SIDES = ("new", "cur")
# The delimiter is usually a colon, but mbsync and neomutt let the user choose it.
INFO = re.compile(r"[^A-Za-z0-9]2,([A-Za-z]*)(?:,.*)?\Z")
_ANNOTATIONS = re.compile(r",(?:U|FMD5|S|W)=\w+")
_SIZES = re.compile(r",[SW]=\d+")
_ARRIVAL = re.compile(r"[0-9]{1,20}")
_SIGNATURE = ".mailsort"
_EML = re.compile(r"\.eml\Z", re.IGNORECASE)
_LISTINGS = 3


class MailFile(msgspec.Struct, frozen=True, gc=False):
    """One message file, as it was when its folder was listed."""

    directory: str
    """The folder, which holds `new` and `cur`."""
    side: str
    name: str
    size: int
    mtime_ns: int
    inode: int

    @property
    def path(self) -> str:
        return f"{self.directory}/{self.side}/{self.name}"

    @property
    def flags(self) -> str:
        return flags_of(self.name)

    @property
    def flagged(self) -> bool:
        return "F" in self.flags

    @property
    def trashed(self) -> bool:
        """A client has marked it as deleted."""
        return "T" in self.flags

    @property
    def unread(self) -> bool:
        return "S" not in self.flags


def flags_of(name: str) -> str:
    info = INFO.search(name)
    return info[1] if info else ""


def unique_part(name: str) -> str:
    """What is left of a file name when clients change its flags and syncers add their numbers."""
    info = INFO.search(name)
    base = name[: info.start()] if info else name
    return _ANNOTATIONS.sub("", base) if "=" in base else base


def fresh_name(name: str, token: str) -> str:
    """A name for a message in another folder. A syncer would take the old one for a message it knows."""
    ending = _EML.search(unique_part(name))
    return renamed(name, f"{arrival_of(name)}.{token}{_SIGNATURE}{ending[0] if ending else ''}")


def is_exported(name: str) -> bool:
    """Whether it ends in `.eml`, by which a desktop opens it. A person has chosen such a name."""
    return bool(_EML.search(name))


def arrival_of(name: str) -> str:
    """The time that a name starts with. Syncers order and limit their uploads by it."""
    found = _ARRIVAL.match(name)
    return found[0] if found else "0"


def is_signed(name: str) -> bool:
    """Whether mailsort gave the name."""
    return _SIGNATURE in name


def awaits_upload(name: str) -> bool:
    """Whether mailsort gave the name, and no syncer has added its number since."""
    return is_signed(name) and ",U=" not in name and "T" not in flags_of(name)


def renamed(name: str, unique: str) -> str:
    """`unique`, followed by the sizes and flags of `name`."""
    info = INFO.search(name)
    sizes = "".join(_SIZES.findall(name, 0, info.start() if info else len(name))) if "=" in name else ""
    if sizes and is_exported(unique):
        return f"{unique[:-4]}{sizes}{unique[-4:]}{info[0] if info else ''}"
    return f"{unique}{sizes}{info[0] if info else ''}"


def is_directory(path: str | Path) -> bool:
    """A link to a directory does not count: it could lead out of the Maildir."""
    try:
        return stat.S_ISDIR(os.lstat(path).st_mode)
    except OSError:
        return False


def is_folder(path: str | Path) -> bool:
    return is_directory(f"{path}/cur")


def refuse_link(folder: Path) -> None:
    if os.path.realpath(folder) != str(folder):
        raise MailsortError(f"{folder} is reached through a link.", "Choose another name for the folder.")


@contextmanager
def open_side(folder: Path, side: str) -> Iterator[int]:
    """A descriptor of a folder's `new` or `cur`."""
    descriptor = os.open(folder / side, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def scan_mail(folder: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """The side and entry of each regular file. `new` comes first, as clients move mail from there."""
    for side in SIDES:
        if not is_directory(folder / side):
            continue
        try:
            with open_side(folder, side) as descriptor, os.scandir(descriptor) as entries:
                for entry in entries:
                    if entry.name[0] != "." and entry.is_file(follow_symlinks=False):
                        yield side, entry
        except PermissionError as error:
            raise MailsortError(
                f"Cannot read {folder / side}: {error.strerror}.", "Run mailsort as the owner of the Maildir."
            ) from error


def scan_live_mail(folder: Path) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Like `scan_mail`, without what is marked as deleted. A folder that cannot be read has none."""
    with suppress(OSError, MailsortError):
        for side, entry in scan_mail(folder):
            if "T" not in entry.name or "T" not in flags_of(entry.name):
                yield side, entry


def irregular_files(folder: Path) -> list[str]:
    """The `side/name` of each link, pipe and directory that lies among a folder's mail."""
    found = []
    for side in SIDES:
        if is_directory(folder / side):
            with os.scandir(folder / side) as entries:
                found += [f"{side}/{e.name}" for e in entries if not e.is_file(follow_symlinks=False)]
    return found


def list_mail(folder: Path) -> list[MailFile]:
    """The regular files in a folder's `new` and `cur`, each once even while a client renames them."""
    directory = str(folder)
    files: dict[int | tuple[int, str], MailFile] = {}
    for _ in range(_LISTINGS):
        before, files = change_times(folder), {}
        for side, entry in scan_mail(folder):
            try:
                status = entry.stat(follow_symlinks=False)
            except FileNotFoundError:
                continue
            inode = status.st_ino
            file = MailFile(directory, side, entry.name, status.st_size, status.st_mtime_ns, inode)
            # An inode met twice is one file that was renamed, or hard links that are two messages.
            if inode in files and unique_part(files[inode].name) != unique_part(file.name):
                files[inode, unique_part(file.name)] = file
            else:
                files[inode] = file
        if change_times(folder) == before:
            break
    return list(files.values())


def change_times(folder: Path) -> list[int]:
    """When `new` and `cur` last gained or lost a name."""
    sides = (f"{folder}/{side}" for side in SIDES)
    return [os.lstat(side).st_mtime_ns for side in sides if is_directory(side)]
