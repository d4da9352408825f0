"""Which kind of mail one message is. `naming.sources` corrects that by the sender's other mail."""

import re
from enum import StrEnum
from functools import lru_cache

from mailsort.reading.kinds import cues
from mailsort.reading.message import Clues, Message

SUBJECT_CHARACTERS = 200
OPENING_CHARACTERS = 400
FOOTER_CHARACTERS = 600
HTML_FOOTER_CHARACTERS = 8000
MANY_PRICES = 3
LAYOUT_TABLES = 4
"""Templates lay a page out in tables. A signature seldom has so many."""
_PREFIX = re.compile(r"\w{1,4}\s?[:：]")
"""`Re:` or `Fwd:`, in whatever language."""


class Kind(StrEnum):
    PERSON = "person"
    LIST = "list"
    NEWSLETTER = "newsletter"
    PROMOTION = "promotion"
    NOTIFICATION = "notification"
    RECEIPT = "receipt"
    TRAVEL = "travel"
    BOUNCE = "bounce"


class _Role(StrEnum):
    """What an address says of itself, where that is not a kind."""

    UNATTENDED = "unattended"
    FRONT_DESK = "front desk"


_ROLES: tuple[tuple[re.Pattern[str], Kind | _Role], ...] = (
    (cues.BOUNCER, Kind.BOUNCE),
    (cues.SELLER, Kind.RECEIPT),
    (cues.CARRIER, Kind.TRAVEL),
    (cues.NOTIFIER, Kind.NOTIFICATION),
    (cues.ADVERTISER, Kind.PROMOTION),
    (cues.PUBLISHER, Kind.NEWSLETTER),
    (cues.UNATTENDED, _Role.UNATTENDED),
    (cues.FRONT_DESK, _Role.FRONT_DESK),
)


def kind_of(message: Message, clues: Clues) -> Kind:
    """A message counts as a person's unless something shows that it is not."""
    role = _role_of(message.sender.partition("@")[0])
    marks = cues.MARKED_HEADERS.intersection(clues.headers)
    if not (marks or role or clues.html or "multipart/report" in clues.media_types):
        return Kind.PERSON
    if _is_discussion(clues, marks):
        return Kind.LIST
    if _is_bounce(clues, marks, role):
        return Kind.BOUNCE
    if not marks.isdisjoint(cues.TOOL_HEADERS):
        return Kind.NOTIFICATION
    robot = role in (Kind.NOTIFICATION, _Role.UNATTENDED) or _is_generated(clues)
    bulk = _is_bulk(clues, marks)
    if not robot and message.list_id and _is_reply(message):
        return Kind.LIST
    if not (robot or bulk) and _is_passed_on(message, role):
        return Kind.PERSON
    bulk = bulk or _offers_opt_out(clues, thorough=bool(marks or role))
    if robot or bulk or isinstance(role, Kind) or _is_from_template(clues, marks, role):
        return _purpose(message, clues, role, bulk=bulk)
    return _markup(clues) or Kind.PERSON


@lru_cache(maxsize=8192)
def _role_of(local_part: str) -> Kind | _Role | None:
    words = re.sub(r"[\W\d_]+", " ", local_part[:64])
    return next((role for pattern, role in _ROLES if pattern.search(words)), None)


def _is_reply(message: Message) -> bool:
    """References alone do not tell, as newsletter platforms put them on every issue."""
    return bool(message.references and _PREFIX.match(message.subject))


def _is_passed_on(message: Message, role: Kind | _Role | None) -> bool:
    """A reply or a forward keeps the footer and the markup of the mail inside it."""
    if isinstance(role, Kind):
        return _is_reply(message)
    return bool(_PREFIX.match(message.subject) or (message.references and not message.lacks_in_reply_to))


def _is_discussion(clues: Clues, marks: frozenset[bytes]) -> bool:
    """Whether it came through a list to which its readers can post."""
    if not marks.isdisjoint(cues.LIST_SERVER_HEADERS):
        return True
    # A code host gives an address for replies here, and a newsletter platform a web page.
    posting = clues.headers.get(b"list-post", b"").lower()
    if b"mailto:" in posting and b"reply" not in posting:
        return marks.isdisjoint(cues.TOOL_HEADERS)
    return not clues.html and bool(cues.LIST_OWNER.search(clues.headers.get(b"sender", b"")[:200]))


def _is_bounce(clues: Clues, marks: frozenset[bytes], role: Kind | _Role | None) -> bool:
    if "multipart/report" in clues.media_types[:1]:
        return "message/disposition-notification" not in clues.media_types
    from_mail_server = role is Kind.BOUNCE and b"list-unsubscribe" not in marks
    return from_mail_server or not marks.isdisjoint(cues.BOUNCE_HEADERS)


def _is_generated(clues: Clues) -> bool:
    """A calendar says so of invitations too, but those are a person's."""
    automatic = clues.headers.get(b"auto-submitted", b"no").strip().lower() != b"no"
    return automatic and not any(each.startswith("text/calendar;method=re") for each in clues.media_types)


def _is_bulk(clues: Clues, marks: frozenset[bytes]) -> bool:
    """Whether the headers say that it went to many subscribers."""
    precedence = clues.headers.get(b"precedence", b"").strip().lower()
    return not marks.isdisjoint(cues.CAMPAIGN_HEADERS) or (
        precedence in (b"bulk", b"list") and b"auto-submitted" not in marks
    )


def _offers_opt_out(clues: Clues, *, thorough: bool) -> bool:
    """The plain part of a mailing often lacks the footer, but searching everyone's HTML would be slow."""
    footer = clues.text[-FOOTER_CHARACTERS:] + (clues.html[-HTML_FOOTER_CHARACTERS:] if thorough else "")
    return any(map(footer.lower().__contains__, cues.OPT_OUT))


def _is_from_template(clues: Clues, marks: frozenset[bytes], role: Kind | _Role | None) -> bool:
    """HTML that a delivery service sent, or that is laid out like a page and comes from no mail client."""
    if not clues.html or cues.PERSONAL_FEEDBACK.search(clues.headers.get(b"feedback-id", b"")):
        return False
    if not marks.isdisjoint(cues.SERVICE_HEADERS):
        return True
    least = LAYOUT_TABLES if role else 3 * LAYOUT_TABLES
    return cues.CLIENT_HEADERS.isdisjoint(clues.headers) and clues.html.count("<table") >= least


def _markup(clues: Clues) -> Kind | None:
    if "schema.org" not in clues.html:
        return None
    if cues.TRAVEL_MARKUP.search(clues.html):
        return Kind.TRAVEL
    return Kind.RECEIPT if cues.ORDER_MARKUP.search(clues.html) else None


def _purpose(message: Message, clues: Clues, role: Kind | _Role | None, *, bulk: bool) -> Kind:
    """The kind of a message that a machine sent, in `bulk` or to the user alone."""
    if marked_up := _markup(clues):
        return marked_up
    if _is_reply(message):
        return Kind.NOTIFICATION
    subject = message.subject[:SUBJECT_CHARACTERS]
    lowered = subject.lower()
    if role is Kind.PROMOTION or (bulk and role is not Kind.NOTIFICATION and cues.OFFER.search(lowered)):
        return Kind.PROMOTION
    # Adverts and news speak of orders and flights too, but give no number for them.
    if role is not Kind.NEWSLETTER and (not bulk or isinstance(role, Kind) or cues.REFERENCE.search(subject)):
        if cues.JOURNEY.search(lowered):
            return Kind.TRAVEL
        if cues.ORDER.search(lowered):
            return Kind.RECEIPT
    if role in (Kind.RECEIPT, Kind.TRAVEL, Kind.NOTIFICATION):
        return Kind(role)
    notice = not bulk or "notif" in message.sender or "alert" in message.sender or _is_generated(clues)
    return Kind.NOTIFICATION if notice and role is not Kind.NEWSLETTER else _mailing(message, clues)


def _mailing(message: Message, clues: Clues) -> Kind:
    """An advert opens with an offer, or is full of prices."""
    offer = cues.OFFER.search(message.words, 0, OPENING_CHARACTERS)
    return Kind.PROMOTION if offer or len(cues.PRICE.findall(clues.text)) >= MANY_PRICES else Kind.NEWSLETTER
