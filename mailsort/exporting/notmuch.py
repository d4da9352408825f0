"""Lines for `notmuch tag --batch` that tag each message with its folder. No mail moves."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from urllib.parse import quote_from_bytes

from mailsort.classifier.decision import Standing
from mailsort.filing.account import FilingAccount, filing_lock
from mailsort.filing.deciding import decide
from mailsort.filing.tracking import update_ledger
from mailsort.filing.training import trained
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import account_roles
from mailsort.maildir.files import MailFile
from mailsort.maildir.names import INBOX
from mailsort.progress import Progress
from mailsort.proposing.editing.drafts import restore_draft
from mailsort.proposing.propose import propose
from mailsort.proposing.settings import Settings
from mailsort.reading.message import Message

MAX_TAG_BYTES = 200
MAX_ID_BYTES = 196
"""notmuch knows a message with a longer Message-ID by a digest of that, as a C string."""
_ACTIVE_TAGS = {
    *("inbox", "unread", "new", "draft", "flagged", "passed", "replied", "attachment", "signed", "encrypted"),
    *("sent", "deleted", "trash", "spam", "junk", "killed", "muted", "mute", "important", "starred"),
}
"""notmuch, its clients or lieer act on these: they change flags, or hide or delete mail."""

Sorting = Iterable[tuple[str, MailFile, Message]]
"""Each message with the folder that it belongs in."""


def proposed(mailbox: Mailbox, folders: Sequence[str], settings: Settings, progress: Progress) -> Sorting:
    """The proposal, with any edits that the user has made to it in the UI."""
    proposal = propose(mailbox, folders, settings, progress)
    proposal = restore_draft(mailbox, proposal) or proposal
    messages = {message.key: message for message in proposal.survey.messages}
    plan = proposal.plan(mailbox.tree)
    return [(to.folder, each.file, messages[each.key]) for to in plan.destinations for each in to.messages]


def decided(mailbox: Mailbox, progress: Progress) -> Sorting:
    """What filing has moved and is still there, and what `sort` would move now."""
    for roles in account_roles(mailbox):
        with filing_lock(mailbox, progress) as state:
            if not (account := FilingAccount(mailbox, state, roles)).is_on():
                continue
            update_ledger(account, progress)
        with mailbox.state() as state:
            account = FilingAccount(mailbox, state, roles)
            for placed, file, message in account.read_placed(
                account.ledger.placed([Standing.FILED]), progress
            ):
                yield placed.entry.folder, file, message
            new = account.read_placed(account.ledger.placed([Standing.DUE, Standing.HELD]), progress)
            if mail := [(file, message) for _, file, message in new]:
                classifier = trained(mailbox, roles, progress) if account.destinations() else None
                for pair, ruling in zip(mail, decide(account, classifier, mail), strict=True):
                    if ruling.decision.folder:
                        yield ruling.decision.folder, *pair


def tag_lines(mailbox: Mailbox, sorting: Sorting, prefix: str = "") -> tuple[list[str], list[str]]:
    """The lines, and the paths of the messages that no line can name."""
    lines, unnamed, tags = set(), [], {}
    for folder, file, message in sorting:
        if folder not in tags:
            tags[folder] = _tag(mailbox, folder, prefix)
        if ids := list(_ids(file, message)):
            query = " or ".join('id:"{}"'.format(each.replace('"', '""')) for each in ids)
            lines.add(f"+{tags[folder]} -- {query}")
        else:
            unnamed.append(file.path)
    return sorted(lines), unnamed


def _tag(mailbox: Mailbox, folder: str, prefix: str) -> str:
    """Percent-encoded, as notmuch-tag(1) has it."""
    account = mailbox.tree.account(folder).name
    tag = prefix + folder.removeprefix(f"{account}/").removeprefix(f"{INBOX}/")
    if tag.lower() in _ACTIVE_TAGS or tag.startswith("-"):
        tag = f"mailsort/{tag}"
    return quote_from_bytes(os.fsencode(tag)[:MAX_TAG_BYTES].decode(errors="ignore").encode(), safe="/@=+,:")


def _ids(file: MailFile, message: Message) -> Iterator[str]:
    """What notmuch may call the message. It drops the blanks in a Message-ID that has brackets."""
    if not message.message_id:
        with suppress(OSError), open(file.path, "rb") as content:
            yield f"notmuch-sha1-{hashlib.file_digest(content, 'sha1').hexdigest()}"
        return
    raw = message.message_id.encode("latin-1")
    for form in dict.fromkeys((raw, b"".join(raw.split()))):
        if len(form) > MAX_ID_BYTES:
            yield "notmuch-sha1-" + hashlib.sha1(form + b"\0").hexdigest()
        elif (text := form.decode(errors="surrogateescape")).isprintable():
            yield text
