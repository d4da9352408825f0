"""`mailsort history`."""

import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mailsort.cli.options import json_option, maildir_option
from mailsort.cli.terminal import print_json, say
from mailsort.text import counted

if TYPE_CHECKING:
    from mailsort.organize.history import Filing, RunSummary

_RECENT = 20


@click.command()
@click.option(
    "--since", metavar="WHEN", help="A digest of everything since 12h, 3d, yesterday or 2031-05-17."
)
@maildir_option
@json_option
def history(since: str | None, maildir: Path | None, as_json: bool) -> None:
    """Show past runs, and what was filed where."""
    from mailsort.organize.history import filings, parse_since, runs
    from mailsort.organize.mailbox import open_mailbox

    start, limit = (parse_since(since), None) if since else (0.0, _RECENT)
    mailbox = open_mailbox(maildir)
    past = runs(mailbox, since=start, limit=limit, with_filings=False)
    filed = filings(mailbox, since=start, limit=limit)
    if as_json:
        print_json({"runs": past, "filings": filed})
        return
    if not (past or filed):
        say(f"mailsort has moved nothing {f'since {_moment(start)}' if since else 'here yet'}.")
    _show_filings(filed)
    for run in past:
        say(describe_run(run))
        for folder, count in run.moved.items():
            say(f"{count:>8,}  {folder}")


def describe_run(run: "RunSummary") -> str:
    what = f"undo of run {run.undoes}" if run.undoes else f"{run.kind} {run.source}"
    facts = [f"{counted(run.total, 'message')} moved"]
    if run.pending:
        facts.append(f"{run.pending:,} pending")
    if run.taken_back:
        facts.append("undone" if run.taken_back == run.total else f"{run.taken_back:,} taken back")
    return f"Run {run.id}, {_moment(run.started)}, {what}: {', '.join(facts)}"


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
            say(f"  {mark} {_moment(filing.time)}  {filing.sender[:24]:<24}  {subject}  (run {filing.run})")
        say()


def _moment(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))
