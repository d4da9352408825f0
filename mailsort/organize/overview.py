"""A Maildir at a glance. Cheap enough to ask for every second."""

import time
from pathlib import Path
from typing import NamedTuple

from mailsort.errors import MailsortError
from mailsort.maildir.files import change_times, flags_of, scan_mail
from mailsort.organize.filing.destinations import destinations
from mailsort.organize.filing.presence import WatcherState, watcher_state
from mailsort.organize.filing.reports import Suggestion, stored_decision, suggestions
from mailsort.organize.history import Filing, RunSummary, filings, runs
from mailsort.organize.mailbox import Mailbox
from mailsort.organize.status import PendingPlan, pending_plans
from mailsort.store import drafts

RECENT = 50
# A directory that has just changed may change again without its time doing so.
_SETTLED_NS = 2 * 10**9


class FolderCount(NamedTuple):
    name: str
    total: int | None
    """None if it has not been counted, or cannot be read."""
    unread: int = 0


class Overview(NamedTuple):
    folders: list[FolderCount]
    destinations: list[str]
    watcher: WatcherState | None
    drafts: dict[str, float]
    """When each folder's was saved."""
    pending: list[PendingPlan]
    suggestions: list[Suggestion]
    activity: list[RunSummary | Filing]
    """Newest first."""
    reasons: dict[str, str]
    """For the filings, by key."""


class Lookout:
    """Counts a folder again only when it has changed."""

    def __init__(self, mailbox: Mailbox) -> None:
        self._mailbox = mailbox
        self._counted: dict[str, tuple[list[int], FolderCount]] = {}
        self._reasons: dict[str, str] = {}

    def look(self) -> Overview:
        mailbox = self._mailbox
        with mailbox.state() as state:
            saved = drafts.saved_times(state)
        filed = filings(mailbox, limit=RECENT)
        activity: list[RunSummary | Filing] = [*runs(mailbox, limit=RECENT, with_filings=False), *filed]
        folders = [
            self._count(name, mailbox.tree.path(name))
            for name in mailbox.tree.folders()
            if name.isprintable()
        ]
        self._reasons = {each.key: self._reasons.get(each.key) or self._reason(each) for each in filed}
        return Overview(
            folders,
            destinations(mailbox),
            watcher_state(mailbox),
            {folder.name: saved[folder.name] for folder in folders if folder.name in saved},
            pending_plans(mailbox),
            suggestions(mailbox),
            sorted(activity, key=time_of, reverse=True),
            self._reasons,
        )

    def _reason(self, filing: Filing) -> str:
        decision = stored_decision(self._mailbox, filing.key)
        return decision.reason if decision else ""

    def _count(self, name: str, path: Path) -> FolderCount:
        try:
            times = change_times(path)
            if name in self._counted and self._counted[name][0] == times:
                return self._counted[name][1]
            settled = time.time_ns() - max(times, default=0) > _SETTLED_NS
            unread = ["S" not in flags_of(entry.name) for _, entry in scan_mail(path)]
        except (OSError, MailsortError):
            return FolderCount(name, None)
        self._counted[name] = times if settled else [], FolderCount(name, len(unread), sum(unread))
        return self._counted[name][1]


def time_of(event: RunSummary | Filing) -> float:
    return event.time if isinstance(event, Filing) else event.started
