"""Failures that are shown to people."""

import sqlite3


class MailsortError(Exception):
    """Says what happened and, as `advice`, what to do next."""

    exit_code = 1

    def __init__(self, message: str, advice: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.advice = advice


class UsageError(MailsortError):
    """The request itself is wrong."""

    exit_code = 2


FAILURES = (MailsortError, OSError, sqlite3.Error, UnicodeEncodeError)
"""What can go wrong without a fault in mailsort."""


def explained(error: Exception) -> MailsortError:
    """One of the FAILURES, in words for people."""
    if isinstance(error, MailsortError):
        return error
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return MailsortError(f"{place}{error.strerror or error}.", "Put that right and try again.")
    if isinstance(error, UnicodeEncodeError):
        advice = "Use a UTF-8 locale, such as LC_ALL=C.UTF-8."
        return MailsortError(f"This locale cannot spell {error.object!a}.", advice)
    advice = "`mailsort status` shows where it is kept."
    return MailsortError(f"mailsort cannot use its database: {error}.", advice)
