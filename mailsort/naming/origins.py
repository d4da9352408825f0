"""Names from where mail comes from: a list, an organisation or a person."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from mailsort.naming.owner import Owner, surname_of
from mailsort.reading.message import Message
from mailsort.reading.words import words_of

MOST = 0.6
"""Of a folder's mail must come from one origin for that to name it."""
EXCLUSIVE = 0.7
"""Of an origin's mail must lie in the folder for the name to need no second word."""
TEAM = 3
WORKPLACE_SHARE = 0.4
WORKPLACE_STAFF = 50
SECOND_LEVELS = {"ac", "co", "com", "edu", "gov", "ne", "net", "or", "org"}
_MAIL_PROVIDERS = """aol att btinternet comcast earthlink fastmail free gmail gmx googlemail hey hotmail
icloud libero live mac mail mailbox me msn naver orange outlook pm posteo proton
protonmail qq t-online tutanota verizon web yahoo yandex zoho 126 163"""
MAIL_PROVIDERS = set(_MAIL_PROVIDERS.split())
_ROLE = re.compile(
    r"\b(?:the|team|no-?reply|do not reply|info|news|newsletter|notifications?|alerts?|support|customer|"
    r"service|services|kundenservice|inc|ltd|llc|gmbh|ag|com)\b\.?",
    re.IGNORECASE,
)
_TAG = re.compile(r"\[([^\W\d][\w -]{1,30})\]")


class Origin(NamedTuple):
    name: str
    exclusive: bool
    team: bool = False
    """Several people of one organisation, whose common subject would make a better name."""


class Origins:
    def __init__(self, messages: Sequence[Message], owner: Owner) -> None:
        self._owner = owner
        self._lists = Counter(message.list_id for message in messages)
        self._senders = Counter(message.sender for message in messages)
        self._organisations: Counter[str] = Counter()
        for sender, count in self._senders.items():
            self._organisations[organisation_of(sender)] += count
        staff = Counter(map(organisation_of, self._senders))
        own = set(map(organisation_of, owner.addresses))
        self.everywhere = {
            name
            for name, count in self._organisations.most_common(1)
            if count > WORKPLACE_SHARE * len(messages) and (name in own or staff[name] >= WORKPLACE_STAFF)
        }
        """The user's workplace, if much of the mail is from there."""

    def of(self, sample: Sequence[Message], size: int) -> list[Origin]:
        """Best first, for a folder of `size` messages."""
        found = []
        sender, sent = _commonest([message.sender for message in sample])
        list_id, posted = _commonest([message.list_id for message in sample])
        organisation, issued = _commonest([organisation_of(message.sender) for message in sample])
        if self._is_family(sample):
            found.append(Origin("Family", exclusive=True))
        if list_id and posted >= MOST:
            posts = [message for message in sample if message.list_id == list_id]
            exclusive = posted * size >= EXCLUSIVE * self._lists[list_id]
            found += [Origin(name, exclusive) for name in _list_names(list_id, posts)]
        if organisation and issued >= MOST and organisation not in MAIL_PROVIDERS | self.everywhere:
            letters = [message for message in sample if organisation_of(message.sender) == organisation]
            exclusive = issued * size >= EXCLUSIVE * self._organisations[organisation]
            people = {letter.sender for letter in letters if not letter.automated}
            origin = Origin(_organisation_name(organisation, letters), exclusive, len(people) >= TEAM)
            # A newsletter's list is called whatever its mailing service chose.
            one_voice = min(sent, _commonest([letter.sender_name for letter in letters])[1]) >= MOST
            found.insert(0 if one_voice else len(found), origin)
        if sender and sent >= MOST and sender not in self._owner.addresses:
            name, share = _commonest([message.sender_name for message in sample if message.sender == sender])
            if share >= MOST and "@" not in name:
                name = " ".join(reversed(name.split(", ", 1)))
                found.append(Origin(name, sent * size >= EXCLUSIVE * self._senders[sender]))
        return [origin for origin in found if self._owner.words.isdisjoint(words_of(origin.name))]

    def _is_family(self, sample: Sequence[Message]) -> bool:
        owner = self._owner
        kin = [
            message.sender
            for message in sample
            if surname_of(message.sender_name) == owner.surname and message.sender not in owner.addresses
        ]
        return bool(owner.surname) and len(set(kin)) > 1 and len(kin) >= MOST * len(sample)


def organisation_of(address: str) -> str:
    """`bahn` for `noreply@mail.bahn.de`, and `bbc` for `news@bbc.co.uk`."""
    labels = address.partition("@")[2].split(".")[:-1]
    if len(labels) > 1 and labels[-1] in SECOND_LEVELS:
        labels.pop()
    return labels[-1] if labels else ""


def _list_names(list_id: str, posts: Sequence[Message]) -> list[str]:
    tag, tagged = _commonest([found[1] if (found := _TAG.search(post.subject)) else "" for post in posts])
    label = re.split(r"[.@]", list_id)[0]
    names = [tag] if tagged >= MOST else []
    if not re.search(r"\d.*\d.*\d", label):
        if label in ("announce", "dev", "devel", "discuss", "general", "list", "social", "user", "users"):
            label = f"{organisation_of('@' + list_id.replace('@', '.'))}-{label}".lstrip("-")
        names.insert(int(tag.lower() == label), label)
    title = _commonest([post.list_name for post in posts])[0]
    return [*names, title] if len(title.split()) <= 4 else names


def _organisation_name(organisation: str, letters: Sequence[Message]) -> str:
    """The words of the senders' names that spell the domain, or that all of them start with."""
    wanted = organisation.replace("-", "")
    names = Counter(letter.sender_name for letter in letters if "@" not in letter.sender_name)
    for name, _ in names.most_common(20):
        words = re.findall(r"[^\W_][\w'&]*|&", name)
        for start in range(len(words)):
            for end in range(len(words), start, -1):
                if "".join(words_of(" ".join(words[start:end]))) == wanted and end - start > 1:
                    return " ".join(words[start:end])
    for name, count in names.most_common(1):
        bare = " ".join(_ROLE.sub(" ", name).split())
        if count >= MOST * len(letters) and any(word in wanted for word in words_of(bare) if len(word) > 2):
            return bare
    spellings = (word for name in names for word in re.findall(r"\w+", name) if word.lower() == wanted)
    return next(
        spellings, organisation.upper() if len(organisation) <= 3 else organisation.replace("-", " ").title()
    )


def _commonest(values: Sequence[str]) -> tuple[str, float]:
    value, count = Counter(values).most_common(1)[0]
    return value, count / len(values)
