"""A Maildir at a glance. Cheap enough to ask for every second."""

import time
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from mailsort.errors import MailsortError
from mailsort.filing.suggestions import count_leftovers
from mailsort.mailbox.opening import Mailbox
from mailsort.maildir.files import change_times, flags_of, scan_mail
from mailsort.moving.runs import RunSummary
from mailsort.reports.history import Filing, filings, runs
from mailsort.reports.status import Status, status
from mailsort.store import drafts

RECENT = 50
# A directory that has just changed may change again without its time doing so.
_SETTLED_NS = 2 * 10**9


class FolderCount(NamedTuple):
    name: str
    total: int | None
    """None if it has not been counted, or cannot be read."""
    unread: int = 0
    only_parent: bool = False
    """It is a level in the names of other folders, and no folder itself."""


class Overview(NamedTuple):
    folders: list[FolderCount]
    status: Status
    drafts: dict[str, float]
    """When each folder's was saved."""
    activity: list[RunSummary | Filing]
    """Newest first."""
    leftovers: int
    """How many messages filing has left in the inboxes."""


class OverviewPoller:
    """Counts a folder again only when it has changed, and looks for filed mail only when any has."""

    def __init__(self, mailbox: Mailbox) -> None:
        self._mailbox = mailbox
        self._counted: dict[str, tuple[list[int], FolderCount]] = {}
        self._filed: list[Filing] | None = None

    def look(self) -> Overview:
        mailbox = self._mailbox.refreshed()
        tree = mailbox.tree
        with mailbox.state() as state:
            saved = drafts.saved_times(state)
        folders: dict[str, FolderCount] = {}
        for name in tree.folders():
            for parent in accumulate(name.split("/")[:-1], "{}/{}".format):
                folders.setdefault(parent, FolderCount(parent, None, only_parent=True))
            folders[name] = self._count(name, tree.path(name))
        filed = self._filed = filings(mailbox, limit=RECENT) if self._filed is None else self._filed
        activity: list[RunSummary | Filing] = [*runs(mailbox, limit=RECENT, with_filings=False), *filed]
        kept = {name: when for name, when in saved.items() if name in folders}
        return Overview(
            [*folders.values()],
            status(mailbox),
            kept,
            sorted(activity, key=time_of, reverse=True),
            count_leftovers(mailbox),
        )

    def _count(self, name: str, path: Path) -> FolderCount:
        try:
            times = change_times(path)
            if name in self._counted and self._counted[name][0] == times:
                return self._counted[name][1]
            self._filed = None
            settled = time.time_ns() - max(times, default=0) > _SETTLED_NS
            unread = ["S" not in flags_of(entry.name) for _, entry in scan_mail(path)]
        except (OSError, MailsortError):
            return FolderCount(name, None)
        self._counted[name] = times if settled else [], FolderCount(name, len(unread), sum(unread))
        return self._counted[name][1]


def time_of(event: RunSummary | Filing) -> float:
    return event.time if isinstance(event, Filing) else event.started
