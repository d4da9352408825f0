"""Names a sender or a list as it names itself."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from mailsort.naming.addresses import as_in_address, is_token
from mailsort.reading.message import Message
from mailsort.reading.organisations import MAIL_PROVIDERS, organisation_of

SAMPLE = 100
"""Messages that are looked at for a name."""
USUAL = 0.5
"""The share of a sender's mail that a name needs, unless the domain confirms it."""
CONFIRMED = 0.2
"""The share of an address's mail that must name its domain, for it to speak for that organisation."""
MAX_WORDS = 5
ONE_WORD = 10
"""A domain with more letters is probably several words run together."""

_BREAK = re.compile(r"\s[-–—|•·@]+\s|\s(?:via|from|at|on behalf of)\s|[,:;|()\[\]<>!\"]")
_WORD = re.compile(r"[^\W_](?:[\w'’.+&-]*[\w+])?|&")
_SUFFIX = re.compile(r"\.(?:com|org|net|io|co|gov|edu|example|[a-z]{2})(?:\.[a-z]{2})?$", re.IGNORECASE)
_FILLER = re.compile(
    r"\b(?:(?:the|your|das|ihr|dein) (?=.* team$)|(?:account )?team|hq|no[- ]?reply|do[- ]not[- ]reply|info|"
    r"notifications?|(?:job )?alerts?|receipts|support|customer (?:services?|care)|customer|kundenservice|"
    r"inc|ltd|llc|plc|gmbh|ag|dr|prof|rep|representative|senator|congress(?:wo)?man)\b\.?",
    re.IGNORECASE,
)
_ROBOT = re.compile(r"\b(?:bot\d*|robot|daemon)\b")
_FEEDS = re.compile(r"rss|^feeds?$")
_TAG = re.compile(r"\[([^\W\d][\w .-]{1,30})\]")
_GENERIC_LISTS = {"all", "announce", "dev", "devel", "discuss", "general", "list", "social", "user", "users"}
_PLATFORMS = {name.lower(): name for name in ("GitHub", "GitLab", "Jira", "LinkedIn", "YouTube")}
"""Their mail bears their members' names, and seldom their own."""


def identity_of(messages: Sequence[Message]) -> tuple[str, str]:
    """Who is behind this mail of one address: an organisation, and the name of its tenant if it has one.

    A newsletter on a platform, or a robot on a shared host, is a tenant. A shop's order desk is not.
    """
    sample, address = messages[:SAMPLE], messages[0].sender
    organisation = organisation_of(address)
    if _speaks_for(organisation, _display_names(sample), len(sample)):
        return organisation, ""
    anyones = organisation in MAIL_PROVIDERS or not organisation
    return organisation, _tenant(address, sample) or (address if anyones else "")


def sender_names(messages: Sequence[Message], known_words: Collection[str]) -> list[str]:
    """The names of one sender, best first. There are none if it has no readable name.

    `known_words` part a run-together domain that the sender's mail never spells out.
    """
    sample = messages[:SAMPLE]
    address = Counter(message.sender for message in sample).most_common(1)[0][0]
    organisation, names = organisation_of(address), _display_names(sample)
    tenant = "" if _speaks_for(organisation, names, len(sample)) else _tenant(address, sample)
    if organisation in MAIL_PROVIDERS or not organisation:
        return [tenant] if tenant else []
    spelled = _spelled(organisation, names.elements()) or spelled_organisation(organisation, sample)
    if tenant:
        return [tenant, f"{tenant} ({spelled or organisation.title()})"]
    # "Ana Ruiz" is better than the "Ruiz" that is left of "Team Ruiz".
    own = max(
        (name for name in names if _mentions(name, organisation)),
        key=lambda name: names[name] * (1.5 if " " in name else 1),
        default="",
    )
    exact = " " in spelled and (spelled in names or own in spelled)
    first = spelled if spelled and (exact or names[own] < USUAL * len(sample)) else own
    return list(dict.fromkeys(filter(None, [first, spelled or _as_words(organisation, known_words), own])))


def spelled_organisation(organisation: str, messages: Sequence[Message]) -> str:
    """A domain's label as its mail or its hyphens spell it, or ""."""
    texts = [text for message in messages[:SAMPLE] for text in (message.sender_name, message.subject)]
    hyphenated = (
        organisation.replace("-", " ").title() if "-" in organisation and not is_token(organisation) else ""
    )
    return _PLATFORMS.get(organisation) or _spelled(organisation, texts) or hyphenated


def list_names(posts: Sequence[Message]) -> list[str]:
    """The names of the list that these messages came through, best first. None is a hash."""
    posts = posts[:SAMPLE]
    list_id = Counter(post.list_id for post in posts).most_common(1)[0][0]
    tag = _usual(Counter(found[1] for post in posts if (found := _TAG.search(post.subject))), len(posts))
    title = _usual(Counter(post.list_name for post in posts), len(posts))
    label, host = re.split(r"[.@]", list_id)[0], organisation_of("@" + list_id.replace("@", "."))
    if label in _GENERIC_LISTS:
        # Such lists are often told apart by a subdomain: dev.kafka.apache.org.
        inner = [part for part in list_id.split(".")[1:-1] if part not in ("list", "lists", "groups", "mail")]
        label = f"{next(iter(inner), host)}-{label}".lstrip("-")
    names = [tag if tag.lower() == label else label, tag, title if len(title.split()) <= MAX_WORDS else ""]
    if re.fullmatch(r"[\w-]+\.\d+\.[\w.-]+", list_id):
        del names[0]  # A mailing service's own name, and a customer's number.
    return list(dict.fromkeys(name for name in names if name and not any(map(is_token, name.split()))))


def project_name(posts: Sequence[Message]) -> str:
    """The repository that a code host's notifications are about, or ""."""
    title = _usual(Counter(post.list_name for post in posts[:SAMPLE]), min(len(posts), SAMPLE))
    return title.rpartition("/")[2] if "/" in title else next(iter(list_names(posts)), "")


def person_name(display_name: str) -> str:
    """ "Jo Marsh" for "Marsh, Jo"."""
    return " ".join(reversed(display_name.split(", ", 1)))


def _speaks_for(organisation: str, names: Counter[str], count: int) -> bool:
    """Whether an address is the organisation's own, going by the `names` on `count` of its messages."""
    confirming = sum(uses for name, uses in names.items() if _mentions(name, organisation))
    return organisation in _PLATFORMS or (
        organisation not in MAIL_PROVIDERS and confirming >= CONFIRMED * count
    )


def _tenant(address: str, messages: Sequence[Message]) -> str:
    """The name that an address usually has. Of several, the one that it is made from."""
    local_part = as_in_address(address.partition("@")[0])
    usual = [name for name, uses in _display_names(messages).most_common(3) if uses >= USUAL * len(messages)]
    usual.sort(key=lambda name: local_part not in as_in_address(name))
    return _PLATFORMS.get(local_part) or next(iter(usual), "") or _robot_name(address)


def _display_names(messages: Sequence[Message]) -> Counter[str]:
    return Counter(name for message in messages for name in _names_in(message.sender_name))


@lru_cache(maxsize=4096)
def _names_in(display_name: str) -> tuple[str, ...]:
    """ "Ana" and "Tidepool" for "Ana from the Tidepool Team"."""
    if re.fullmatch(r"[^\W\d]+, [^\W\d]+", display_name) and display_name.istitle():
        display_name = person_name(display_name)
    names = []
    for part in _BREAK.split(display_name[:120]):
        words = [_SUFFIX.sub("", word) for word in _WORD.findall(_FILLER.sub(" ", part.strip()))]
        if words and len(words) <= MAX_WORDS and "@" not in part and any(map(str.isalpha, part)):
            names.append(" ".join(words).replace("’", "'"))
    return tuple(dict.fromkeys(names))


def _usual(names: Counter[str], count: int) -> str:
    return next((name for name, uses in names.most_common(1) if uses >= USUAL * count), "")


@lru_cache(maxsize=4096)
def _mentions(name: str, organisation: str) -> bool:
    """Whether the domain is made from the name: from all of it, from a word of it, or from its initials."""
    label, words = as_in_address(organisation), [as_in_address(word) for word in name.split()]
    initials = "".join(word[:1] for word in words if word not in ("the", "of", "for", "and"))
    whole = "".join(words)
    return (len(whole) > 3 and whole in label) or any(
        word == label or (len(word) > 3 and label.startswith(word)) for word in (*words, initials)
    )


def _spelled(organisation: str, texts: Iterable[str]) -> str:
    """The commonest run of words that makes the domain's label. Several words are better than one."""
    label = as_in_address(organisation)
    runs: Counter[str] = Counter()
    for text, uses in Counter(texts).items():
        if label in as_in_address(text) or "&" in text:
            runs.update({run: uses for run in _runs(text) if label in _forms(run) and not run.islower()})
    return max(runs, key=lambda run: (" " in run, runs[run]), default="")


def _forms(run: str) -> tuple[str, str]:
    return as_in_address(run), as_in_address(run.replace("&", ""))


def _runs(text: str) -> Iterator[str]:
    words = [_SUFFIX.sub("", word) for word in _WORD.findall(text[:200].replace("’", "'"))]
    for start in range(len(words)):
        for end in range(start + 1, min(start + MAX_WORDS, len(words)) + 1):
            if "&" not in (words[start], words[end - 1]):
                yield " ".join(words[start:end])


def _as_words(label: str, known_words: Collection[str]) -> str:
    """A domain's label as one word or two, or "" if it is probably more."""
    if is_token(label):
        return ""
    if len(label) <= ONE_WORD:
        return label.upper() if len(label) <= 3 else label.title()
    for cut in sorted(range(3, len(label) - 2), key=lambda cut: abs(2 * cut - len(label))):
        if label[:cut] in known_words and label[cut:] in known_words:
            return f"{label[:cut]} {label[cut:]}".title()
    return ""


def _robot_name(address: str) -> str:
    """ "Bugzilla" for `bugzilla-daemon@`. Empty for an address that is no robot's, or names no job."""
    local_part = " ".join(re.split(r"[._-]", re.split(r"[+@]", address)[0]))
    if _FEEDS.search(local_part):
        return "Feeds"
    job = _ROBOT.sub("", local_part).strip()
    if job == local_part or job in ("", "mailer"):
        return ""
    return (job if len(job) > 3 else f"{job} bot").capitalize()
