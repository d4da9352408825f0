"""Whether a message is one that its reader may be waiting for, by its structure and its words."""

import re
from enum import StrEnum
from functools import reduce
from operator import or_

from mailsort.reading import urgency_cues as cues
from mailsort.reading.kinds import Kind
from mailsort.reading.message import Clues, Message

SUBJECT_CHARACTERS = 200
OPENING_CHARACTERS = 300
SHORT_CHARACTERS = 1200
"""Mail that only delivers a code or a link has little else to say, and half that without a robot's footer."""
NEARBY_WORDS, NEARBY_CHARACTERS = 4, 100

_MAILINGS = (Kind.NEWSLETTER, Kind.PROMOTION)
_RECORDS = (Kind.RECEIPT, Kind.TRAVEL)
_PASSED_ON = re.compile(r"(?i:re|fwd?|aw|wg|sv|tr)\s?:")
# Not a year, nor part of an amount, a date, a telephone number or an address on the web.
_NUMBER = re.compile(
    r"\d(?<![\da-zA-Z#$€£/=+.,_)-]\d)(?<!\d \d)"
    r"(?:\d{4,7}|\d\d[ -]\d{3}|(?<!1)(?<!2)\d{3}|(?![09])\d{3})(?![\da-zA-Z%@/]|[ .,:-]\d)"
)
_SET_APART = re.compile(r"[\n:：]\s{0,9}(?:\d{6,8}|\d{3}[ -]\d{3})[ \t.。]{0,9}(?:\n|\Z)")
_MINUTES = re.compile(r"\d\s?(?:min|мин|хвил|分|분|dakika|perc|λεπτ|phút|menit|นาที|دق|דק|मिनट)")
_SECRET_LINK = re.compile(
    r"/(?:magic|log-?in|sign-?in|verif|confirm|activat|reset|password)[\w/-]{0,40}+[?#]?[^\s\"<>]{0,40}?\w{20}"
)


class Urgency(StrEnum):
    CODE = "code"
    LINK = "link"
    """To sign in, confirm an address or reset a password."""
    INVITATION = "invitation"
    BOUNCE = "bounce"
    ALERT = "alert"
    """About security or a payment."""


def urgency_of(message: Message, clues: Clues) -> str:
    """An `Urgency`, or "" for everyday mail."""
    if message.kind == Kind.BOUNCE:
        return Urgency.BOUNCE
    if message.kind not in (*_MAILINGS, *_RECORDS) and any(map(_asks_to_attend, clues.media_types)):
        return Urgency.INVITATION
    # People discuss passwords and failed payments without anything being at stake for the reader.
    if message.kind == Kind.LIST or b"list-post" in clues.headers or _is_conversation(message):
        return ""
    subject = message.subject[:SUBJECT_CHARACTERS]
    in_subject = reduce(or_, cues.cues_in(subject), 0)
    if urgency := _by_cues(in_subject):
        return urgency
    if message.kind in _MAILINGS:
        return Urgency.LINK if in_subject & cues.SIGN_IN else ""
    short = len(message.words) < SHORT_CHARACTERS // (2 if message.kind == Kind.PERSON else 1)
    if short and _carries_code(message, f"{subject}\n{clues.text[:SHORT_CHARACTERS]}", in_subject):
        return Urgency.CODE
    if in_subject & (cues.SIGN_IN | cues.PASSWORD):
        return Urgency.ALERT if in_subject & (cues.SECURITY | cues.NOTICE) else Urgency.LINK
    if in_subject & cues.INVITE:
        return Urgency.INVITATION
    if short and message.kind not in _RECORDS and _SECRET_LINK.search(clues.html or clues.text):
        return Urgency.LINK
    # A person's mail is not searched further: that would cost much and find little.
    return "" if message.kind == Kind.PERSON and not in_subject else _by_opening(clues.text)


def _asks_to_attend(media_type: str) -> bool:
    calendar = media_type.startswith(("text/calendar", "application/ics"))
    return calendar and not media_type.endswith(("reply", "publish"))


def _is_conversation(message: Message) -> bool:
    return message.kind == Kind.PERSON and bool(message.references or _PASSED_ON.match(message.subject))


def _by_cues(found: int) -> str:
    """What some cues mean when they stand together."""
    if found & cues.CODE and found & (cues.CONFIRM | cues.SIGN_IN | cues.SECURITY):
        return Urgency.CODE
    if found & cues.TROUBLE and found & (cues.ACCOUNT | cues.MONEY | cues.SIGN_IN | cues.PASSWORD):
        return Urgency.ALERT
    if found & cues.SECURITY and found & (cues.NOTICE | cues.ACCOUNT | cues.MONEY | cues.SIGN_IN):
        return Urgency.ALERT
    return Urgency.LINK if found & cues.CONFIRM and found & (cues.ACCOUNT | cues.SIGN_IN) else ""


def _by_opening(text: str) -> str:
    found = cues.cues_in(text[:OPENING_CHARACTERS])
    spans = (found[at : at + NEARBY_WORDS] for at, cue in enumerate(found) if cue)
    return next(filter(None, (_by_cues(reduce(or_, span)) for span in spans)), "")


def _carries_code(message: Message, text: str, in_subject: int) -> bool:
    """Whether it has a number that is called a code, stands apart or lasts for minutes."""
    if not (number := _NUMBER.search(text)):
        return False
    if in_subject & cues.CODE:
        return True
    if message.kind in _RECORDS or not message.lacks_in_reply_to:
        return False
    sentence = text[max(0, number.start() - NEARBY_CHARACTERS) : number.end() + NEARBY_CHARACTERS]
    return bool(_SET_APART.search(text) or (len(number[0]) >= 6 and _MINUTES.search(sentence)))
