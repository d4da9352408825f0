"""When a message was written."""

from calendar import timegm
from email.utils import mktime_tz, parsedate_tz

_LATEST = timegm((2100, 1, 1, 0, 0, 0))


def date_of(headers: dict[bytes, bytes]) -> int:
    """Seconds since 1970: by the Date header, or by the delivery if that is missing or no date, or 0."""
    return seconds_of(headers.get(b"date", b"")) or seconds_of(
        headers.get(b"received", b"").rpartition(b";")[2]
    )


def seconds_of(raw: bytes) -> int:
    """0 for what is no plausible date."""
    try:
        seconds = mktime_tz(fields) if (fields := parsedate_tz(raw.decode("latin-1"))) else 0
    except (ValueError, OverflowError, IndexError):
        return 0
    return seconds if 0 < seconds < _LATEST else 0
