"""Names from where a folder's mail comes from: a list, a sender, an organisation or a circle of people."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from mailsort.naming.authors import list_names, project_name, sender_names, spelled_organisation
from mailsort.naming.parents import PARENTS
from mailsort.naming.people import Owner, surname_of
from mailsort.reading.kinds import Kind
from mailsort.reading.message import Message
from mailsort.reading.organisations import MAIL_PROVIDERS, organisation_of
from mailsort.reading.words import words_of

MOST = 0.6
"""Of a folder's mail must come from one origin for that to name it."""
EXCLUSIVE = 0.7
"""Of an origin's mail must lie in the folder, or its name would fit other folders as well."""
PRIVATE = 0.4
"""A folder is personal if this share comes from addresses that anyone can have."""
TEAM = 3
WORKPLACE_SHARE = 0.4
WORKPLACE_STAFF = 50


class NamedOrigin(NamedTuple):
    name: str
    voice: bool = True
    """A list, a machine or a family. Or else people, whose common subject makes a better name."""


class Origins:
    def __init__(self, messages: Sequence[Message], owner: Owner, known_words: Collection[str]) -> None:
        self._owner, self._known_words = owner, known_words
        self._lists = Counter(message.list_id for message in messages)
        self._senders = Counter(message.sender for message in messages)
        self._organisations: Counter[str] = Counter()
        for sender, count in self._senders.items():
            self._organisations[organisation_of(sender)] += count
        staff = Counter(map(organisation_of, self._senders))
        own = set(map(organisation_of, owner.addresses))
        letters = Counter(organisation_of(each.sender) for each in messages if each.kind == Kind.PERSON)
        self.letters = letters.total()
        """The number of messages that people wrote."""
        self.workplace = {
            name
            for name, count in letters.most_common(1)
            if count > WORKPLACE_SHARE * self.letters
            and staff[name] >= (TEAM if name in own else WORKPLACE_STAFF)
        } - MAIL_PROVIDERS
        """The user's organisation, if much of people's mail is from there."""

    def of(self, sample: Sequence[Message], size: int) -> list[NamedOrigin]:
        """Best first, for a folder of `size` messages."""
        found = [NamedOrigin("Family")] if self._is_family(sample) else []
        found += map(NamedOrigin, self._of_list(sample, size))
        found += self._of_sender(sample, size)
        return [origin for origin in found if self._owner.words.isdisjoint(words_of(origin.name))]

    def circle(self, sample: Sequence[Message]) -> str:
        """A plain name for the senders as a whole, or ""."""
        kind, share = _commonest([message.kind for message in sample])
        if kind not in (Kind.PERSON, Kind.LIST) and share >= MOST:
            return PARENTS[Kind(kind)]
        letters = [organisation_of(message.sender) for message in sample if message.kind == Kind.PERSON]
        return "Personal" if sum(each in MAIL_PROVIDERS for each in letters) >= PRIVATE * len(sample) else ""

    def is_work(self, sample: Sequence[Message]) -> bool:
        return sum(organisation_of(each.sender) in self.workplace for each in sample) >= MOST * len(sample)

    def _of_list(self, sample: Sequence[Message], size: int) -> list[str]:
        list_id, share = _commonest([message.list_id for message in sample])
        if not list_id or share < MOST or share * size < EXCLUSIVE * self._lists[list_id]:
            return []
        posts = [message for message in sample if message.list_id == list_id]
        match _commonest([post.kind for post in posts])[0]:
            case Kind.LIST:
                return list_names(posts)
            case Kind.NOTIFICATION if share * size < EXCLUSIVE * self._senders[posts[0].sender]:
                return list(filter(None, [project_name(posts)]))
        return sender_names(posts, self._known_words)

    def _of_sender(self, sample: Sequence[Message], size: int) -> list[NamedOrigin]:
        sender, sent = _commonest([message.sender for message in sample])
        organisation, issued = _commonest([organisation_of(message.sender) for message in sample])
        letters = [message for message in sample if organisation_of(message.sender) == organisation]
        kind = _commonest([letter.kind for letter in letters])[0]
        own_address = sent >= MOST and sent * size >= EXCLUSIVE * self._senders[sender]
        own_domain = (
            issued >= MOST
            and issued * size >= EXCLUSIVE * self._organisations[organisation]
            and organisation not in MAIL_PROVIDERS | self.workplace
        )
        if kind not in (Kind.PERSON, Kind.LIST):
            names = sender_names(letters, self._known_words) if own_address or own_domain else []
            return list(map(NamedOrigin, names))
        found = []
        if own_domain and (name := spelled_organisation(organisation, letters)):
            found.append(NamedOrigin(name, voice=len({letter.sender for letter in letters}) < TEAM))
        if own_address and sender not in self._owner.addresses:
            names = sender_names([message for message in sample if message.sender == sender], ())
            # One word from a person is probably a first name.
            found += [
                NamedOrigin(name.title() if name.islower() else name, voice=False)
                for name in names[:1]
                if " " in name
            ]
        return found

    def _is_family(self, sample: Sequence[Message]) -> bool:
        owner = self._owner
        if not owner.surname:
            return False
        senders = Counter((message.sender, message.sender_name) for message in sample)
        kin = [
            count
            for (sender, name), count in senders.items()
            if surname_of(name) == owner.surname and sender not in owner.addresses
        ]
        return len(kin) > 1 and sum(kin) >= MOST * len(sample)


def _commonest(values: Sequence[str]) -> tuple[str, float]:
    value, count = Counter(values).most_common(1)[0]
    return value, count / len(values)
