"""The rules as front ends show them: what each would match, which a message suggests, and adding one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import msgspec

from mailsort.config import Rule
from mailsort.features.subjects import topic_of
from mailsort.filing.rules import Rules, wording
from mailsort.mailbox.loading import load_messages
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import Roles, account_roles
from mailsort.maildir.files import MailFile, list_mail
from mailsort.progress import Progress, silently
from mailsort.reading.message import Message

_MAX_SUBJECT = 60
_RECENT = 1000


class RuleMatches(msgspec.Struct):
    rule: Rule
    conditions: str
    """Such as `sender *@shop.example and subject "receipt"`."""
    usable: bool = False
    """Whether its folder exists, and can take mail."""
    folders: Counter[str] = msgspec.field(default_factory=Counter)
    """How much of the past mail that it matches lies in each folder."""

    @property
    def count(self) -> int:
        return self.folders.total()


def count_matches(
    mailbox: Mailbox, rules: Sequence[Rule], progress: Progress = silently
) -> list[RuleMatches]:
    """What each rule would match by itself, among the mail of the inboxes and the folders that take mail."""
    found = {id(rule): RuleMatches(rule, wording(rule)) for rule in rules}
    for roles in account_roles(mailbox) if rules else ():
        matcher = Rules([each.rule for each in found.values()], roles)
        for each in found.values():
            each.usable |= matcher.folder_of(each.rule) is not None
        for folder, file, message in received_mail(mailbox, roles, progress):
            for rule in matcher.matches(message, file.path):
                found[id(rule)].folders[folder] += 1
    return [found[id(rule)] for rule in rules]


def received_mail(
    mailbox: Mailbox, roles: Roles, progress: Progress
) -> Iterator[tuple[str, MailFile, Message]]:
    """The mail of an account with its folder, apart from Sent, Drafts, Trash, Junk and views."""
    folders = [name for name in roles.paths if name not in roles.special or roles.find(name) == name]
    for done, folder in enumerate(folders):
        progress("Looking through past mail", done, len(folders))
        loaded = load_messages(mailbox, list_mail(roles.paths[folder]), progress)
        for file, message in zip(loaded.files, loaded.messages, strict=True):
            if not file.trashed:
                yield folder, file, message


def recent_mail(mailbox: Mailbox, progress: Progress = silently) -> list[Message]:
    """The newest received mail, newest first, to make a rule from. It may have been filed already."""
    paths = (
        path
        for roles in account_roles(mailbox)
        for name, path in roles.paths.items()
        if name not in roles.special
    )
    files = [file for path in paths for file in list_mail(path)]
    newest = sorted((file for file in files if not file.trashed), key=lambda file: file.mtime_ns)[-_RECENT:]
    return sorted(load_messages(mailbox, newest, progress).messages, key=lambda message: -message.date)


def suggest_rules(message: Message, folder: str) -> list[Rule]:
    """Rules that would send the message to `folder`, the likeliest to be wanted first."""
    rules = []
    addresses = (*message.delivered_to, *message.recipients)
    if message.list_id:
        rules.append(Rule(folder, list=message.list_id))
    if tag := next(filter(None, (each.partition("@")[0].partition("+")[2] for each in addresses)), None):
        rules.append(Rule(folder, plus=tag))
    if message.sender:
        rules.append(Rule(folder, sender=message.sender))
    if domain := message.sender.partition("@")[2]:
        rules.append(Rule(folder, domain=domain))
    # Numbers differ from one message of a series to the next.
    subject = re.sub(r"\S*[\d*]\S*", "*", topic_of(message.subject)[0][:_MAX_SUBJECT]).strip("* ")
    if subject.strip() and message.sender:
        rules.append(Rule(folder, sender=message.sender, subject=subject))
    if subject.strip():
        rules.append(Rule(folder, subject=subject))
    if addresses:
        rules.append(Rule(folder, recipient=addresses[0]))
    return rules
