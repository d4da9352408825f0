"""Times as users type them."""

import re
import time
from datetime import datetime, timedelta

from mailsort.errors import UsageError

_DAY = 86400
_UNIT_SECONDS = {
    "m|mins?|minutes?": 60,
    "h|hours?": 3600,
    "d|days?": _DAY,
    "w|weeks?": 7 * _DAY,
    "mo|months?": 30.44 * _DAY,
    "y|years?": 365.25 * _DAY,
}
_SPAN = re.compile(r"(\d{1,6}) ?([a-z]+)(?: ago)?")
_CALENDAR = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")


def parse_moment(text: str) -> float:
    """The moment that a user means by `3d`, `12 hours`, `2y`, `today`, `2031` or `2031-05-17`."""
    return parse_period(text)[0]


def parse_age(text: str) -> float:
    """As `parse_moment`, for mail, where `6m` could as well be months as minutes."""
    if (span := _SPAN.fullmatch(text.strip().lower())) and span[2] == "m":
        raise UsageError(f"{text} could be minutes or months.", f"Write {span[1]}mo or {span[1]}min.")
    return parse_moment(text)


def parse_period(text: str) -> tuple[float, float]:
    """The start and end of a year, a month or a day, or of the time since an age or a moment."""
    words, now = text.strip().lower(), time.time()
    if span := _SPAN.fullmatch(words):
        for spellings, seconds in _UNIT_SECONDS.items():
            if re.fullmatch(spellings, span[2]):
                return now - int(span[1]) * seconds, now
    if words in ("today", "yesterday"):
        words = f"{datetime.now() - timedelta(days=words == 'yesterday'):%Y-%m-%d}"
    try:
        if not (date := _CALENDAR.fullmatch(words)):
            return datetime.fromisoformat(words.upper().replace("/", "-")).timestamp(), now
        start = datetime(int(date[1]), int(date[2] or 1), int(date[3] or 1))
        beyond = start + timedelta(days=1 if date[3] else 31 if date[2] else 366)
        return start.timestamp(), (beyond if date[3] else beyond.replace(day=1)).timestamp()
    except (ValueError, OverflowError):
        advice = "Write an age such as 12h, 3d, 2w, 6mo or 1y, a date as YYYY-MM-DD, today or yesterday."
        raise UsageError(f"Cannot tell what time {text!r} is.", advice) from None
