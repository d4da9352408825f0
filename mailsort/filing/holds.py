"""Which mail must stay in the inbox for now, and why. Filing and proposals both go by this."""

import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache

from mailsort.config import FolderSettings, Rule
from mailsort.filing.account import FilingAccount
from mailsort.filing.rules import Rules
from mailsort.filing.unusual import HISTORY, is_unusual
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import Purpose, named_levels, roles_of
from mailsort.maildir.files import MailFile, list_mail
from mailsort.reading.kinds import Kind
from mailsort.reading.message import Message
from mailsort.reading.urgency import Urgency
from mailsort.store.correspondence import Correspondence
from mailsort.store.holds import Cause, HeldMail, Hold

DAY = 86400
URGENT_MAIL: dict[str, tuple[str, int]] = {
    Urgency.CODE: ("one-time code", 1),
    Urgency.LINK: ("message about signing in", 3),
    Urgency.BOUNCE: ("bounce", 7),
    Urgency.INVITATION: ("invitation", 14),
    Urgency.ALERT: ("security or payment alert", 14),
}
"""What each kind is called, and after how many days it is stale."""
UNUSUAL_DAYS = 7
READ_DAYS = 3
"""How long mail from a correspondent stays once it is read."""
RECENT_DAYS = 14

_STRENGTH = {cause: rank for rank, cause in enumerate(Cause)}

Mail = Sequence[tuple[MailFile, Message]]


def arrival(file: MailFile, message: Message) -> float:
    """The file's time, or the message's own if that is earlier, as after a first sync."""
    written = file.mtime_ns / 1e9
    return min(written, message.date or written)


def recent_and_unread(files: Sequence[MailFile], messages: Sequence[Message]) -> list[bool]:
    """The mail that a proposal leaves in sight rather than put in the bin."""
    recent = time.time() - RECENT_DAYS * DAY
    return [arrival(f, m) > recent and f.unread for f, m in zip(files, messages, strict=True)]


def must_stay(
    mailbox: Mailbox,
    files: Sequence[MailFile],
    messages: Sequence[Message],
    threads: Sequence[int],
    folder_of: Callable[[int], str | None] = lambda row: None,
) -> dict[int, Hold]:
    """The rows of a proposal that must stay where they are, in whole threads.

    `folder_of` gives the existing folder that a row would go to, whose settings then count too.
    """
    if not files:
        return {}
    roles = roles_of(mailbox, mailbox.tree.name_of(files[0].directory))
    mail, rules = list(zip(files, messages, strict=True)), Rules(mailbox.config.rules, roles)
    with mailbox.state() as state:
        account = FilingAccount(mailbox, state, roles)
        holds = HoldFinder(account, _histories(messages), lambda: correspondence_in(account, mail))
        found = holds.own(mail)
    binding = {}
    for row in range(len(mail)) if mailbox.config.folders else found:
        file, message = mail[row]
        rule = rules.match(message, file.path) if row in found else None
        if hold := holds.binding(found.get(row), file, message, folder_of(row), rule):
            binding[row] = hold
    return through_threads(binding, threads)


def through_threads(holds: dict[int, Hold], threads: Sequence[int]) -> dict[int, Hold]:
    """Gives every message the strongest hold of its thread, or its own if that is a flag or as strong."""
    weakest_first = sorted(holds, key=lambda row: -_STRENGTH[holds[row].cause])
    strongest = {threads[row]: holds[row] for row in weakest_first}
    spread = {
        row: strongest[thread] for row, thread in enumerate(threads if holds else ()) if thread in strongest
    }
    return spread | {
        row: own for row, own in holds.items() if own.cause in (Cause.FLAGGED, spread[row].cause)
    }


class HoldFinder:
    """Finds the reasons to stay, in one account and at one moment."""

    def __init__(
        self,
        account: FilingAccount,
        history: Callable[[str], Sequence[Message]],
        unsaved: Callable[[], Correspondence] = Correspondence,
    ) -> None:
        """`history` gives a sender's latest mail, and `unsaved` what the state may lack."""
        self._account, self._history, self._unsaved, self._now = account, cache(history), unsaved, time.time()
        self._inbox = str(account.roles.paths.get(account.inbox))
        self._settings_of = cache(self._settings)

    def own(self, mail: Mail) -> dict[int, Hold]:
        """By row, the messages that have a reason of their own. Outside the inbox, only a flag is one."""
        once_unread = HeldMail(self._account.state, self._account.inbox).once_unread()
        holds, personal, lately = {}, {}, self._now - READ_DAYS * DAY
        for row, (file, message) in enumerate(mail):
            flags = file.flags
            if "F" in flags:
                holds[row] = Hold(Cause.FLAGGED, file, message, "is flagged", "once the flag is cleared")
            elif file.directory == self._inbox and "R" not in flags:
                read = _read_at(file, message, message.key in once_unread) if "S" in flags else None
                if read is None and (hold := self._urgent(file, message) or self._unusual(file, message)):
                    holds[row] = hold
                if (read is None or read > lately) and message.kind == Kind.PERSON:
                    personal[row] = read
        for row in self._unanswered(mail, personal):
            if row not in holds or holds[row].cause == Cause.UNUSUAL:
                holds[row] = _from_correspondent(*mail[row], personal[row])
        return holds

    def binding(
        self, hold: Hold | None, file: MailFile, message: Message, folder: str | None, rule: Rule | None
    ) -> Hold | None:
        """What keeps a message from `folder`: its `hold` unless the user has overruled that, or a setting."""
        settings = self._settings_of(folder)
        if hold and hold.cause == Cause.FLAGGED and hold.file == file:
            return hold
        wanted = self._account.mailbox.config.hold if settings.hold is None else settings.hold
        # A rule on a whole sender was hardly written with its sign-in codes in mind. One on the subject was.
        if (
            hold
            and wanted
            and (not rule or (hold.cause == Cause.URGENT and not (rule.subject or rule.header)))
        ):
            return hold
        if file.directory != self._inbox:
            return None
        if settings.once_read and file.unread:
            return Hold(Cause.FOLDER, file, message, "is unread", "once it is read, as you have set")
        if settings.after_days and (until := arrival(file, message) + settings.after_days * DAY) > self._now:
            state = f"is less than {_days(settings.after_days)} old"
            return Hold(Cause.FOLDER, file, message, state, f"on {_moment(until)}, as you have set", until)
        return None

    def _urgent(self, file: MailFile, message: Message) -> Hold | None:
        if not message.urgency:
            return None
        name, days = URGENT_MAIL[message.urgency]
        return self._while_unread(Cause.URGENT, file, message, f"looks like an unread {name}", days)

    def _unusual(self, file: MailFile, message: Message) -> Hold | None:
        if arrival(file, message) + UNUSUAL_DAYS * DAY <= self._now or not is_unusual(message, self._history):
            return None
        state = f"is unread, and unlike the usual mail from {message.sender}"
        return self._while_unread(Cause.UNUSUAL, file, message, state, UNUSUAL_DAYS)

    def _while_unread(
        self, cause: Cause, file: MailFile, message: Message, state: str, days: int
    ) -> Hold | None:
        if (until := arrival(file, message) + days * DAY) <= self._now:
            return None
        return Hold(cause, file, message, state, f"once it is read, or on {_moment(until)}", until)

    def _unanswered(self, mail: Mail, rows: Iterable[int]) -> list[int]:
        """Those of the rows whose sender the user has written to, but not in answer to them."""
        if not (messages := {row: mail[row][1] for row in rows}):
            return []
        known, state = self._unsaved(), self._account.state
        senders = known.written_to(state, {message.sender for message in messages.values()})
        answered = known.answered_among(
            state, {m.message_id for m in messages.values() if m.sender in senders}
        )
        return [row for row, m in messages.items() if m.sender in senders and m.message_id not in answered]

    def _settings(self, folder: str | None) -> FolderSettings:
        return settings_of(self._account, folder) if folder else FolderSettings()


def settings_of(account: FilingAccount, folder: str) -> FolderSettings:
    """Those of the folder, or else of its nearest parent that has any. A parent need not hold mail itself."""
    roles = account.roles
    named = {
        roles.renamed.get(level, level): settings
        for typed, settings in account.mailbox.config.folders.items()
        for level in named_levels(typed, (*roles.paths, *roles.renamed))
    }
    while folder and folder not in named:
        folder = folder.rpartition("/")[0]
    return named.get(folder, FolderSettings())


def _read_at(file: MailFile, message: Message, seen_unread: bool) -> float:
    """Reading renames a file, but so does a sync. So its ctime counts only if it was seen unread before."""
    if seen_unread:
        with suppress(OSError):
            return os.lstat(file.path).st_ctime
    return arrival(file, message)


def _from_correspondent(file: MailFile, message: Message, read: float | None) -> Hold:
    state = f"is from {message.sender}, whom you have written to"
    if read is None:
        release = f"once it is answered, or has been read for {_days(READ_DAYS)}"
        return Hold(Cause.CORRESPONDENT, file, message, state, release)
    until = read + READ_DAYS * DAY
    return Hold(
        Cause.CORRESPONDENT, file, message, state, f"once it is answered, or on {_moment(until)}", until
    )


def _histories(messages: Sequence[Message]) -> Callable[[str], Sequence[Message]]:
    by_sender: dict[str, list[Message]] = defaultdict(list)

    def history(sender: str) -> Sequence[Message]:
        if not by_sender:
            for message in messages:
                by_sender[message.sender].append(message)
        return sorted(by_sender[sender], key=lambda message: message.date)[-HISTORY - 1 :]

    return history


def correspondence_in(account: FilingAccount, mail: Mail) -> Correspondence:
    """What Sent and the mail itself show, as a first proposal comes before filing has seen either."""
    found, roles = Correspondence(), account.roles
    folders = (name for name, purpose in roles.special.items() if purpose == Purpose.SENT)
    sent = [file for name in folders for file in list_mail(roles.paths[name])]
    for file, message in account.read(sent):
        found.add(file, message, sent=True)
    for file, message in mail:
        found.add(file, message, sent=False)
    return found


def _days(count: float) -> str:
    return f"{count:g} day{'' if count == 1 else 's'}"


def _moment(seconds: float) -> str:
    return time.strftime("%Y-%m-%d at %H:%M", time.localtime(seconds))
