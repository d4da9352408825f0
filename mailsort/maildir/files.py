"""The message files of one folder."""

import os
import re
from pathlib import Path

import msgspec

SIDES = ("new", "cur")
_INFO = re.compile(r"[:;!]2,([A-Za-z]*)$")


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
        info = _INFO.search(self.name)
        return info[1] if info else ""

    @property
    def flagged(self) -> bool:
        return "F" in self.flags

    @property
    def unread(self) -> bool:
        return "S" not in self.flags


def list_mail(folder: Path) -> list[MailFile]:
    """The regular files in a folder's `new` and `cur`."""
    directory = str(folder)
    files = []
    for side in SIDES:
        with os.scandir(folder / side) as entries:
            for entry in entries:
                if not entry.name.startswith(".") and entry.is_file(follow_symlinks=False):
                    status = entry.stat(follow_symlinks=False)
                    files.append(
                        MailFile(
                            directory, side, entry.name, status.st_size, status.st_mtime_ns, status.st_ino
                        )
                    )
    return files
