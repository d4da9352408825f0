"""A copy of the sample mailbox to try things on."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mailsort.errors import MailsortError
from mailsort.mailbox.opening import Mailbox, open_mailbox


@contextmanager
def throwaway_mailbox() -> Iterator[Mailbox]:
    """The sample, with settings, state and cache of its own. All of it is deleted afterwards."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory(prefix="mailsort-demo-") as directory:
        places = {f"XDG_{kind}_HOME": f"{directory}/{kind.lower()}" for kind in ("CONFIG", "STATE", "CACHE")}
        os.environ.update(places | {"HOME": directory})
        try:
            write_demo(Path(directory, "Mail"))
            yield open_mailbox(Path(directory, "Mail"))
        finally:
            os.environ.clear()
            os.environ.update(before)


def write_demo(target: Path) -> int:
    """Makes `target` a Maildir with the sample's folders, and returns the number of messages."""
    if target.exists() and any(target.iterdir()):
        raise MailsortError(f"{target} is not empty.", "Name a new or empty directory.")
    package = Path(__file__).parent.parent
    # The wheel has it inside the package, and a checkout beside it.
    sample = next(
        path for path in (package / "sample_maildir", package.parent / "sample_maildir") if path.is_dir()
    )
    not_mail = shutil.ignore_patterns(".*", "README.md")
    shutil.copytree(sample, target, ignore=not_mail, copy_function=shutil.copyfile, dirs_exist_ok=True)
    return sum(path.is_file() for path in target.rglob("*"))
