"""Mail whose folders are known: the user's own, or that of any labelled directory."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import numpy as np

from mailsort.arrays import UNASSIGNED, Labels
from mailsort.errors import MailsortError
from mailsort.filing.destinations import learnable, resolve_learnable
from mailsort.mailbox.loading import load_messages
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.skipped import Skipped
from mailsort.maildir.files import SIDES, is_folder, list_mail
from mailsort.maildir.names import BIN, INBOX, from_imap
from mailsort.maildir.purposes import purposes_by_name
from mailsort.progress import Progress, silently
from mailsort.reading.batches import read_batches
from mailsort.reading.message import Message

UNLABELLED = "_unlabelled"


@dataclass(frozen=True)
class Pool:
    messages: list[Message]
    """In the order of their content keys, as `reorganize` would meet them."""
    homes: list[str | None]
    """The folder of each. Mail without one is clustered with the rest, but not scored."""
    unreadable: list[Skipped] = field(default_factory=list)

    @property
    def folders(self) -> list[str]:
        return sorted({home for home in self.homes if home})

    @property
    def truth(self) -> Labels:
        """The position of each message's home in `folders`."""
        numbers: dict[str | None, int] = {folder: number for number, folder in enumerate(self.folders)}
        return np.array([numbers.get(home, UNASSIGNED) for home in self.homes], np.int32)

    def only(self, folders: Collection[str]) -> "Pool":
        rows = [row for row, home in enumerate(self.homes) if home in folders]
        return Pool([self.messages[row] for row in rows], [self.homes[row] for row in rows])


def pool_folders(mailbox: Mailbox, named: Sequence[str] = (), progress: Progress = silently) -> Pool:
    """The mail of the named folders, or of all ordinary ones."""
    progress("Listing mail", 0, 0)
    folders = resolve_learnable(mailbox, named) if named else learnable(mailbox)
    names = {str(mailbox.tree.path(folder)): folder for folder in folders}
    loaded = load_messages(mailbox, [file for path in names for file in list_mail(Path(path))], progress)
    return Pool(list(loaded.messages), [names[file.directory] for file in loaded.files], loaded.unreadable)


def pool_directory(root: Path, named: Sequence[str] = (), progress: Progress = silently) -> Pool:
    """The mail below `root`, labelled by its directories. Nothing is cached, so nothing is left behind."""
    found = list(_labelled_files(root))
    if named:
        wanted = _resolve(named, {label for label, _ in found if label}, root)
        found = [(label, path) for label, path in found if label in wanted]
    results: list[bytes | str] = []
    # Collections are often put together from links, which the reader refuses to follow.
    for batch in read_batches([os.path.realpath(path) for _, path in found]):
        results += batch
        progress("Reading mail", len(results), len(found))
    pairs = list(zip(results, found, strict=True))
    unreadable = [Skipped("", path, reason) for reason, (_, path) in pairs if isinstance(reason, str)]
    readable = [(encoded, label) for encoded, (label, _) in pairs if isinstance(encoded, bytes)]
    readable.sort(key=lambda pair: pair[0])
    messages = [msgspec.msgpack.decode(encoded, type=Message) for encoded, _ in readable]
    return Pool(messages, [label for _, label in readable], unreadable)


def _labelled_files(root: Path, levels: tuple[str, ...] = ()) -> Iterator[tuple[str | None, str]]:
    directory = root.joinpath(*levels)
    name = "/".join(from_imap(level.removeprefix(".")) for level in levels)
    label = None if name.casefold() in ("", INBOX.casefold(), UNLABELLED) else name
    with os.scandir(directory) as listing:
        entries = sorted(listing, key=lambda entry: entry.name)
    if is_folder(directory):
        if not (purposes_by_name([name]) or name.casefold().endswith(BIN)):
            yield from ((label, file.path) for file in list_mail(directory))
        entries = [entry for entry in entries if entry.is_dir() and entry.name not in (*SIDES, "tmp")]
    for entry in entries:
        if entry.name.startswith(".") and not is_folder(entry.path):
            continue
        if not entry.is_dir():
            yield label, entry.path
        # A link to a directory above would never end.
        elif not any(os.path.samefile(entry, root.joinpath(*levels[:up])) for up in range(len(levels) + 1)):
            yield from _labelled_files(root, (*levels, entry.name))


def _resolve(named: Sequence[str], labels: set[str], root: Path) -> set[str]:
    wanted = set()
    for typed in (name.rstrip("/") for name in named):
        matches = {typed} & labels or {label for label in labels if label.casefold() == typed.casefold()}
        if not matches:
            advice = f"It has: {', '.join(sorted(labels)[:20]) or 'none'}"
            raise MailsortError(f"There is no label {typed} in {root}.", advice)
        wanted |= matches
    return wanted
