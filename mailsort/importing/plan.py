"""An import as front ends see it: what would happen, doing it, and what has happened."""

from pathlib import Path
from typing import NamedTuple

from mailsort.errors import MailsortError
from mailsort.importing.copying import Imported, import_mail
from mailsort.mailbox.opening import Mailbox, NoMaildirError, open_mailbox
from mailsort.mailbox.sources import MailSource, find_sources
from mailsort.maildir.names import INBOX
from mailsort.progress import Progress, silently
from mailsort.store.locking import locked
from mailsort.text import counted

_NAMED = 10


class ImportPlan(NamedTuple):
    source: Path
    sources: list[MailSource]
    root: Path
    mailbox: Mailbox | None
    """None if the Maildir has yet to be made."""
    into: str | None


def plan_import(source: Path, maildir: Path | None = None, into: str | None = None) -> ImportPlan:
    """The mail goes to the Maildir that any command would use, or to a new one in its place."""
    sources = find_sources(source)
    mailbox = None
    try:
        mailbox = open_mailbox(maildir)
        root = mailbox.root
    except NoMaildirError as error:
        root = error.path
    if root.is_relative_to(source.resolve()) or root.is_file():
        raise MailsortError(
            f"The Maildir cannot be at {root}, as that would change what is there.",
            "Name another place with --maildir PATH.",
        )
    return ImportPlan(source, sources, root, mailbox, into)


def run_import(plan: ImportPlan, progress: Progress = silently) -> Imported:
    """Makes the Maildir if need be, and copies the mail."""
    if plan.mailbox is None:
        for part in ("", INBOX, f"{INBOX}/tmp", f"{INBOX}/new", f"{INBOX}/cur"):
            (plan.root / part).mkdir(mode=0o700, parents=True, exist_ok=True)
    mailbox = plan.mailbox or open_mailbox(plan.root)
    mailbox.state_path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Two imports at once would not see each other's mail.
    with locked(mailbox.state_path.with_name("import.lock"), progress):
        return import_mail(mailbox.tree, plan.sources, plan.into, progress)


def plan_lines(plan: ImportPlan) -> list[str]:
    """What to show before asking."""
    megabytes = max(sum(source.size for source in plan.sources) / 1e6, 0.1)
    size = f"{counted(len(plan.sources), 'file')}, {megabytes:,.1f} MB"
    lines = [
        f"From {plan.source} ({size})",
        f"To {'the' if plan.mailbox else 'a new'} Maildir at {plan.root}",
    ]
    if plan.mailbox and plan.mailbox.tree.syncer(plan.into or INBOX):
        lines.append("That Maildir is synced, so the next sync will upload this mail to your server.")
    return lines


def result_lines(imported: Imported) -> list[str]:
    """Each folder's gain, and what was left out."""
    width = max(map(len, imported.folders), default=0)
    lines = [f"  {name:{width}}  {count:>7,}" for name, count in sorted(imported.folders.items())]
    lines.append(f"Copied {counted(imported.folders.total(), 'message')}.")
    if imported.already_there:
        lines.append(f"Left out {counted(imported.already_there, 'message')} that the Maildir has already.")
    if imported.deleted:
        lines.append(f"Left out {counted(imported.deleted, 'message')} that had been deleted.")
    if imported.unreadable:
        lines.append(f"Left out {len(imported.unreadable):,} that cannot be read as mail:")
    return lines + [f"  {line}" for line in imported.unreadable[:_NAMED]]
