"""What a person reads of an iCalendar part (RFC 5545)."""

import re

CALENDAR_TYPES = ("text/calendar", "text/x-vcalendar", "application/ics")

_METHOD = re.compile(r"^METHOD:(\w++)", re.MULTILINE | re.IGNORECASE)
_FOLD = re.compile(r"\n[ \t]")
_ALARM = re.compile(r"^BEGIN:VALARM$.*?(?:^END:VALARM$|\Z)", re.MULTILINE | re.DOTALL | re.IGNORECASE)
_SHOWN = re.compile(
    r'^(?:SUMMARY|DESCRIPTION|LOCATION|COMMENT)(?:;(?:"[^"\n]*+"|[^":\n])*)?:(.+)',
    re.MULTILINE | re.IGNORECASE,
)
_ESCAPE = re.compile(r"\\(.)")


def method_of(calendar: str) -> str:
    """What the part is for, such as "request" or "cancel", or "" if it does not say."""
    return match[1].lower() if (match := _METHOD.search(calendar)) else ""


def invitation_texts(calendar: str) -> list[str]:
    """The summary, description, place and comment of each event, without repeats."""
    values = _SHOWN.findall(_ALARM.sub("", _FOLD.sub("", calendar)))
    texts = (_ESCAPE.sub(lambda escape: "\n" if escape[1] in "nN" else escape[1], value) for value in values)
    return list(dict.fromkeys(text.strip() for text in texts))
