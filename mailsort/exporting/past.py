"""What past mail says about the user's rules, and which lists and senders it shows to be settled."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from mailsort.classifier.decision import Standing
from mailsort.config import Rule
from mailsort.filing.account import FilingAccount
from mailsort.filing.holds import arrival, correspondence_in, settings_of
from mailsort.filing.rulebook import received_mail
from mailsort.filing.rules import Rules, by_precedence
from mailsort.maildir.files import list_mail
from mailsort.maildir.purposes import DISCARDED
from mailsort.progress import Progress
from mailsort.reading import urgency_cues as cues
from mailsort.reading.kinds import Kind
from mailsort.reading.message import Message

MIN_MESSAGES = 10
LATEST = 200
"""A list or sender is judged by so many of its latest messages."""
UNBROKEN = 3
"""The very latest must all be in the folder, or the user may have changed their mind."""
URGENT_ON_A_LIST = 0.02
"""The share of a discussion list's mail that may be invitations and the like."""
ABOUT_ACCOUNTS = 0.25
"""A sender with this share of subjects on accounts or payments will send an alert one day."""


@dataclass
class RuleRecord:
    rule: Rule
    folder: str | None
    """None if its folder does not exist, or cannot take mail."""
    delayed: bool
    """Whether that folder takes mail only once it is read or old enough."""
    total: int = 0
    right: int = 0
    urgent: int = 0


class Settled(NamedTuple):
    is_list: bool
    name: str
    """The id of the list, or the address in From."""
    folder: str
    total: int
    right: int


class Past(NamedTuple):
    rules: list[RuleRecord]
    """By precedence."""
    settled: list[Settled]
    """Largest first."""
    left_out: list[str]
    """The lists and senders that are settled, but whose mail may have to wait in the inbox."""


@dataclass
class _Origin:
    """The mail of one list or sender."""

    places: list[tuple[float, str]] = field(default_factory=list)
    people: set[str] = field(default_factory=set)
    signs: Counter[str] = field(default_factory=Counter)

    def add(self, message: Message) -> None:
        self.signs["all"] += 1
        self.signs["urgent"] += bool(message.urgency)
        if message.kind == Kind.LIST:
            self.signs["discussion"] += 1
        elif message.kind not in (Kind.NEWSLETTER, Kind.PROMOTION):
            self.signs["accounts"] += any(
                cue & (cues.ACCOUNT | cues.MONEY) for cue in cues.cues_in(message.subject)
            )
        if message.kind == Kind.PERSON:
            self.people.add(message.sender)
            self.signs["replies"] += bool(message.references)

    def may_have_to_wait(self, correspondents: set[str]) -> bool:
        signs = self.signs
        return (
            signs["urgent"] > URGENT_ON_A_LIST * signs["discussion"]
            or signs["accounts"] >= ABOUT_ACCOUNTS * signs["all"]
            or signs["replies"] > 0
            or not self.people.isdisjoint(correspondents)
        )


def survey_past(account: FilingAccount, progress: Progress) -> Past:
    """A message counts for the first rule that fits, or else for its list or sender."""
    config, roles = account.mailbox.config, account.roles
    rules, records = Rules(config.rules, roles), {}
    for rule in by_precedence(config.rules):
        folder = rules.folder_of(rule)
        records[id(rule)] = RuleRecord(rule, folder, bool(folder and _is_delayed(account, folder)))
    undecided = {each.entry.key for each in account.ledger.placed([Standing.DUE, Standing.HELD])}
    origins: dict[tuple[bool, str], _Origin] = defaultdict(_Origin)
    known = correspondence_in(account, [])
    for folder, file, message in received_mail(account.mailbox, roles, progress):
        known.add(file, message, sent=False)
        if ruling := rules.match(message, file.path):
            record = records[id(ruling)]
            record.total += 1
            record.right += folder == record.folder
            record.urgent += bool(message.urgency)
        else:
            (origin := origins[_origin_of(message)]).add(message)
            if message.key not in undecided:
                origin.places.append((arrival(file, message), folder))
    # A code is deleted once it is used, so the trash may be the only sign that a sender sends any.
    bins = (name for name, purpose in roles.special.items() if purpose in DISCARDED)
    thrown_away = [file for name in bins for file in list_mail(roles.paths[name])]
    for _, message in account.read(thrown_away, progress):
        if message.urgency and _origin_of(message) in origins:
            origins[_origin_of(message)].add(message)
    correspondents = known.written_to(
        account.state, {one for each in origins.values() for one in each.people}
    )
    return Past(list(records.values()), *_settled(account, origins, correspondents))


def _settled(
    account: FilingAccount, origins: dict[tuple[bool, str], _Origin], correspondents: set[str]
) -> tuple[list[Settled], list[str]]:
    allowed = set(account.destinations() or account.roles.attracting)
    settled, left_out = [], []
    for (is_list, name), origin in origins.items():
        places = [folder for _, folder in sorted(origin.places)[-LATEST:]]
        if not name or len(places) < MIN_MESSAGES or len(set(places[-UNBROKEN:])) > 1:
            continue
        folder, right = places[-1], places.count(places[-1])
        if folder in allowed and right >= account.mailbox.config.precision * len(places):
            if origin.may_have_to_wait(correspondents) or _is_delayed(account, folder):
                left_out.append(name)
            else:
                settled.append(Settled(is_list, name, folder, len(places), right))
    return sorted(settled, key=lambda each: (-each.total, each.name)), sorted(left_out)


def _origin_of(message: Message) -> tuple[bool, str]:
    """As a server sees it, which knows nothing of the author behind a relay."""
    return bool(message.list_id), message.list_id or message.via or message.sender


def _is_delayed(account: FilingAccount, folder: str) -> bool:
    settings = settings_of(account, folder)
    return settings.once_read or settings.after_days > 0
