"""A copy of the sample mailbox to try things on."""

import shutil
from pathlib import Path

from mailsort.errors import MailsortError


def write_demo(target: Path) -> int:
    """Makes `target` a Maildir with the sample in its INBOX, and returns the number of messages."""
    if target.exists() and any(target.iterdir()):
        raise MailsortError(f"{target} is not empty.", "Name a new or empty directory.")
    package = Path(__file__).parent.parent
    # The wheel has it inside the package, and a checkout beside it.
    sample = next(
        path for path in (package / "sample_maildir", package.parent / "sample_maildir") if path.is_dir()
    )
    inbox = target / "INBOX"
    shutil.copytree(
        sample / "INBOX", inbox, ignore=shutil.ignore_patterns(".*"), copy_function=shutil.copyfile
    )
    return sum(1 for _ in inbox.glob("*/*"))
