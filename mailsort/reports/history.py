"""Past runs, and what was filed where."""

import os
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from mailsort.classifier.decision import Decision
from mailsort.mailbox.opening import Mailbox
from mailsort.maildir.files import flags_of
from mailsort.maildir.finder import Finder
from mailsort.moving.lookup import CLOCK_SLACK_SECONDS, finder_for
from mailsort.moving.plan import FILING
from mailsort.moving.runs import RunSummary, summarise
from mailsort.reading.message import Message
from mailsort.reading.parse import read_message
from mailsort.reading.source import UnreadableMessageError
from mailsort.store import journal
from mailsort.store.choices import Renames
from mailsort.store.decisions import decision_on
from mailsort.store.placements import Placement, moves_made, time_before_last
from mailsort.times import parse_moment

_MAX_DIGITS = 18


class Filing(msgspec.Struct, frozen=True):
    """A message that mailsort filed and that is still there. `undo(mailbox, run, keys=[key])` returns it."""

    run: int
    key: str
    time: float
    folder: str
    path: str
    unread: bool
    subject: str = ""
    sender: str = ""
    reason: str = ""


def runs(
    mailbox: Mailbox, *, since: float = 0, limit: int | None = 20, with_filings: bool = True
) -> list[RunSummary]:
    """Newest first."""
    with mailbox.state() as state:
        found = journal.recent_runs(state, since, limit, without="" if with_filings else FILING)
        return [summarise(state, run) for run in found]


def filings(mailbox: Mailbox, *, since: float = 0, limit: int | None = 20) -> list[Filing]:
    """The last `limit` messages that `sort` or the watcher filed: unread first, then newest first."""
    with mailbox.state() as state:
        if limit:
            since = max(since, time_before_last(state, FILING, limit))
        placed = list(moves_made(state, since=since, kind=FILING))[-(limit or 0) :]
        follow = Renames(state).follow
        placed = [replace(each, folder=follow(each.folder, each.time)) for each in placed]
        decided = {placement.key: decision_on(state, placement.key) for placement in placed}
    finders: dict[str, Finder] = {}
    found = []
    for placement in placed:
        if placement.folder not in finders:
            finders[placement.folder] = finder_for(mailbox.tree.path(placement.folder), list)
        if path := _locate(finders[placement.folder], placement):
            found.append(_describe(placement, path, decided[placement.key]))
    return sorted(found, key=lambda filing: (not filing.unread, -filing.time))


def point_in_history(mailbox: Mailbox, text: str) -> float:
    """The moment that a user means by a time, or by the number of a run."""
    if text.strip().isdecimal() and len(text) < _MAX_DIGITS:
        with mailbox.state() as state:
            if run := journal.find_run(state, int(text)):
                return run.started
    return parse_moment(text)


def _locate(finder: Finder, placement: Placement) -> str | None:
    # Most files are as they were filed, or only read, and those are found without listing the folder.
    name = placement.file.partition("/")[2].partition(":")[0]
    for file in (placement.file, f"cur/{name}:2,S", f"cur/{name}:2,"):
        if os.path.lexists(f"{finder.folder}/{file}"):
            return f"{finder.folder}/{file}"
    since = placement.time - CLOCK_SLACK_SECONDS
    found = finder.by_name(placement.file) or finder.by_content(placement.key, since)
    return found and f"{finder.folder}/{found}"


def _describe(placement: Placement, path: str, decision: Decision | None) -> Filing:
    message = Message(placement.key)
    with suppress(OSError, UnreadableMessageError):
        message = read_message(path)
    return Filing(
        placement.run,
        placement.key,
        placement.time,
        placement.folder,
        path,
        unread="S" not in flags_of(os.path.basename(path)),
        subject=message.subject,
        sender=message.sender_name or message.sender,
        reason=decision.reason if decision else "",
    )
