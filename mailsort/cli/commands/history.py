"""`mailsort history`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from mailsort.cli.options import json_option, maildir_option
from mailsort.cli.terminal import print_json, say
from mailsort.reports.wording import describe_run, moment

if TYPE_CHECKING:
    from mailsort.reports.history import Filing

_RECENT = 20


@click.command()
@click.option(
    "--since", metavar="WHEN", help="A digest of everything since 12h, 3d, yesterday or 2031-05-17."
)
@maildir_option
@json_option
def history(since: str | None, maildir: Path | None, as_json: bool) -> None:
    """Show past runs, and what was filed where."""
    from mailsort.mailbox.opening import open_mailbox
    from mailsort.reports.history import filings, point_in_history, runs

    mailbox = open_mailbox(maildir)
    start, limit = (point_in_history(mailbox, since), None) if since else (0.0, _RECENT)
    past = runs(mailbox, since=start, limit=limit, with_filings=False)
    filed = filings(mailbox, since=start, limit=limit)
    if as_json:
        print_json({"runs": past, "filings": filed})
        return
    if not (past or filed):
        say(f"mailsort has moved nothing {f'since {moment(start)}' if since else 'here yet'}.")
    _show_filings(filed)
    for run in past:
        say(describe_run(run))
        for folder, count in run.moved.items():
            say(f"{count:>8,}  {folder}")


def _show_filings(filed: list["Filing"]) -> None:
    """Folders with unread mail come first, as the filings do."""
    by_folder: dict[str, list[Filing]] = {}
    for filing in filed:
        by_folder.setdefault(filing.folder, []).append(filing)
    for folder, filings in by_folder.items():
        say(f"{folder}: {len(filings):,} filed, {sum(filing.unread for filing in filings):,} unread")
        for filing in filings:
            mark = "*" if filing.unread else " "
            subject = filing.subject[:80] or "(no subject)"
            say(f"  {mark} {moment(filing.time)}  {filing.sender[:24]:<24}  {subject}  (run {filing.run})")
        say()
