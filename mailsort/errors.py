"""Failures that are shown to people."""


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
