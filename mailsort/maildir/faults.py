"""What looks like mail in a tree but is left out, and why."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path

import msgspec

from mailsort.maildir.files import SIDES, is_directory, is_folder
from mailsort.maildir.layouts import walk_folders
from mailsort.maildir.names import is_usable


class Fault(msgspec.Struct, frozen=True):
    path: Path
    text: str
    advice: str


def find_faults(root: Path, depth: int = 6) -> list[Fault]:
    """The linked, incomplete and misnamed folders in or at `root`."""
    return list(_faults(root, root, depth))


def _faults(root: Path, directory: Path, depth: int) -> Iterator[Fault]:
    try:
        with os.scandir(directory) as listing:
            entries = {entry.name: entry.is_symlink() for entry in listing if entry.is_dir()}
    except OSError:
        return
    if "new" in entries and "cur" not in entries and not is_folder(directory / "new"):
        missing = shlex.join(str(directory / side) for side in ("cur", "tmp") if side not in entries)
        text = f"{directory} has new/ but no cur/, so it is not a Maildir folder."
        yield Fault(directory, text, f"Make it one: mkdir {missing}")
    for name, linked in sorted(entries.items()):
        if not linked and name in (*SIDES, "tmp"):
            continue
        path = directory / name
        if name in SIDES:
            text = f"{path} is a link, which mailsort does not follow."
            yield Fault(directory, text, "Put the directory itself there.")
        elif linked:
            yield from _linked(root, path)
        elif is_usable(name):
            yield from _faults(root, path, depth - 1) if depth else ()
        elif any(walk_folders(path)):
            text = f"The name of {path} is not UTF-8 text on one line, so its mail is left out."
            yield Fault(path, text, "Rename the directory.")


def _linked(root: Path, link: Path) -> Iterator[Fault]:
    real = Path(os.path.realpath(link))
    # A link within the tree is a second name for mail that is not left out.
    if is_directory(real) and not real.is_relative_to(root) and any(walk_folders(real, 2)):
        yield Fault(
            link,
            f"{link} is a link to {real}, which mailsort does not follow: mail must not leave its Maildir.",
            f"Sort it as a Maildir of its own, with --maildir {shlex.quote(str(real))}",
        )
