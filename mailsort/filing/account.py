"""One account while filing works on it: its folders, and what is on record about them."""

import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from sqlite3 import Connection

from msgspec.structs import replace

from mailsort.classifier.decision import Example, Standing
from mailsort.mailbox.loading import load_messages
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import Roles
from mailsort.maildir.files import MailFile, flags_of
from mailsort.progress import Progress, silently
from mailsort.reading.message import Message
from mailsort.store import choices
from mailsort.store.ledger import Ledger, Placed
from mailsort.store.listings import Listings
from mailsort.store.locking import USUAL_WAIT_SECONDS, locked

_LOADED_AT_ONCE = 10_000


class FilingAccount:
    def __init__(self, mailbox: Mailbox, state: Connection, roles: Roles) -> None:
        self.mailbox, self.state, self.roles, self.inbox = mailbox, state, roles, roles.inbox
        self.ledger, self.listings = Ledger(state, roles.inbox), Listings(state, roles.inbox)
        self.unreadable: dict[str, str] = {}
        """The path of each file that `read` has had to pass over, and why."""

    def destinations(self) -> dict[str, float]:
        """The folders that were accepted or learned and still exist, and since when."""
        chosen = choices.chosen_folders(self.state)
        return {folder: chosen[folder] for folder in self.roles.ordinary if folder in chosen}

    def is_on(self) -> bool:
        """Whether there is a rule or a destination. One that is gone counts, as it may only be renamed."""
        tree = self.mailbox.tree
        chosen = map(tree.account, choices.chosen_folders(self.state))
        return bool(self.mailbox.config.rules) or any(each is tree.account(self.inbox) for each in chosen)

    def file(self, folder: str, side: str, name: str) -> MailFile | None:
        """The file with its size and times, or None if it has gone."""
        directory = str(self.roles.paths[folder])
        try:
            status = os.lstat(f"{directory}/{side}/{name}")
        except (FileNotFoundError, NotADirectoryError):
            return None
        return MailFile(directory, side, name, status.st_size, status.st_mtime_ns, status.st_ino)

    def read(
        self, files: list[MailFile], progress: Progress = silently
    ) -> Iterator[tuple[MailFile, Message]]:
        """The readable files with their messages, in no particular order."""
        for start in range(0, len(files), _LOADED_AT_ONCE):

            def report(stage: str, done: int, _: int, start: int = start) -> None:
                progress(stage, start + done, len(files))

            loaded = load_messages(self.mailbox, files[start : start + _LOADED_AT_ONCE], report)
            self.unreadable |= {each.path: each.reason for each in loaded.unreadable}
            yield from zip(loaded.files, loaded.messages, strict=True)

    def read_placed(
        self, placed: Iterable[Placed], progress: Progress = silently
    ) -> Iterator[tuple[Placed, MailFile, Message]]:
        found = {
            file: each
            for each in placed
            if each.entry.folder in self.roles.paths
            and (file := self.file(each.entry.folder, each.side, each.name))
        }
        return ((found[file], file, message) for file, message in self.read(list(found), progress))

    def teaching(self, placed: Iterable[Placed]) -> list[Placed]:
        """The messages to learn from: all but those in special folders, and unchecked filings.

        A filing is unchecked while it is unread and the user has moved no mail since. Learning from it
        would make one mistake cause more.
        """
        special, checked = self.roles.special, self.ledger.latest([Standing.MOVED])

        def unchecked(each: Placed) -> bool:
            entry = each.entry
            return (
                entry.standing == Standing.FILED
                and entry.revision > checked
                and "S" not in flags_of(each.name)
            )

        return [each for each in placed if each.entry.folder not in special and not unchecked(each)]

    def example(self, placed: Placed, message: Message) -> Example:
        entry, unfiled = placed.entry, (self.inbox, *self.roles.bins)
        former = entry.former and self.roles.renamed.get(entry.former, entry.former)
        folder = None if entry.folder in unfiled else entry.folder
        return Example(message, folder, entry.standing, None if former in (*unfiled, folder) else former)

    def examples(self, placed: Iterable[Placed]) -> list[Example]:
        """Oldest move first. A correction counts as newer than all the mail that was in place before it."""
        read = sorted(self.read_placed(self.teaching(placed)), key=lambda x: (x[0].entry.revision, x[2].date))
        examples, newest = [], 0
        for _, group in groupby(read, lambda x: x[0].entry.revision):
            after = min(newest + 1, int(time.time()))
            for each, _, message in group:
                example = self.example(each, message)
                if example.standing == Standing.MOVED and example.former and message.date < after:
                    example = replace(example, message=replace(message, date=after))
                examples.append(example)
                newest = max(newest, example.message.date)
        return examples


@contextmanager
def filing_lock(
    mailbox: Mailbox, progress: Progress = silently, *, seconds: float = USUAL_WAIT_SECONDS
) -> Iterator[Connection]:
    """The state, for one mailsort at a time to update the ledger and file mail."""
    path = mailbox.state_path.with_name("filing.lock")
    with mailbox.state() as state, locked(path, progress, seconds=seconds), state:
        yield state
