"""When a message was written."""

import re
from calendar import timegm
from datetime import datetime
from email.utils import parsedate_tz

_LATEST = timegm((2100, 1, 1, 0, 0, 0))
_MAX_BYTES = 100
_DOTTED = re.compile(r"\b\d\d?\. ?\d\d?\. ?\d\d")
_ZONE_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE_HOURS |= {"BST": 1, "CET": 1, "CEST": 2, "MET": 1, "MEST": 2, "JST": 9}


def date_of(headers: dict[bytes, bytes]) -> int:
    """Seconds since 1970: by the Date header, or by the delivery if that is missing or unclear, or 0."""
    return _seconds(headers.get(b"date", b"")) or _seconds(headers.get(b"received", b"").rpartition(b";")[2])


def _seconds(raw: bytes) -> int:
    text = raw[:_MAX_BYTES].decode("latin-1").strip()
    if not text:
        return 0
    try:
        seconds = _standard(text) or _free_form(text)
    except (ValueError, ArithmeticError, IndexError):
        return 0
    return seconds if 0 < seconds < _LATEST else 0


def _standard(text: str) -> int:
    # parsedate_tz takes "PM" for a time zone.
    parts = None if " PM" in (upper := text.upper()) or " AM" in upper else parsedate_tz(text)
    return timegm(parts[:6]) - (parts[9] or 0) if parts else 0


def _free_form(text: str) -> int:
    """Reads the text under two sets of assumptions, and trusts it if they make no difference."""
    from dateutil.parser import parse  # Slow to load, and rarely needed.

    year_first = text[:4].isdigit()
    first, second = (
        parse(text, default=default, dayfirst=day_first and not year_first, tzinfos=_zone_offset)
        for default, day_first in (
            (datetime(2000, 1, 1), True),
            (datetime(2004, 3, 3), bool(_DOTTED.search(text))),
        )
    )
    return timegm(first.utctimetuple()) if first == second else 0


def _zone_offset(name: str | None, offset: int | None) -> int:
    return offset or _ZONE_HOURS.get(name or "", 0) * 3600
