"""What to tell someone who has no Maildir."""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from mailsort.mailbox.sources import search

WAYS_IN = (
    ("mailsort import PATH", "copies an mbox file, a Gmail Takeout, a Thunderbird profile or .eml files"),
    ("mailsort mbsyncrc ADDRESS", "prints a safe configuration that fetches an IMAP account"),
    ("mailsort demo", "tries mailsort on sample mail"),
)
"""Commands, each with what it does."""

_SEARCHED_ENTRIES = 2000


def advice_without_maildir(paths: Sequence[Path]) -> str:
    """For the places where a Maildir was looked for in vain."""
    for path in paths:
        if is_importable(path):
            command = f"mailsort import {shlex.quote(str(path))}"
            return f"{path} holds mail in another form. To copy that into a Maildir: {command}"
    width = max(len(command) for command, _ in WAYS_IN)
    lines = [f"  {command:{width}}  {purpose}" for command, purpose in WAYS_IN]
    return "\n".join(["Name yours with --maildir PATH. If you have none:", *lines])


def is_importable(path: Path) -> bool:
    """Whether a short search finds mail that `import` can copy."""
    with suppress(OSError):
        return any(islice(search(path), _SEARCHED_ENTRIES))
    return False
