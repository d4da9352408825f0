"""`mailsort sort`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mailsort.cli.options import json_option, maildir_option
from mailsort.cli.terminal import print_json, progress_bar, remark, say
from mailsort.text import counted

if TYPE_CHECKING:
    from mailsort.filing.sorting import Report


@click.command()
@click.option("--dry-run", "-n", is_flag=True, help="Show what would be filed, and why. Move nothing.")
@maildir_option
@json_option
def sort(dry_run: bool, maildir: Path | None, as_json: bool) -> None:
    """File the mail that has arrived since the last look.

    For cron or a sync hook. With nothing new and no terminal, it prints nothing.
    """
    from mailsort.cli.advice import show_obstacles
    from mailsort.cli.moving import WAITING
    from mailsort.filing.sorting import FILING_IS_OFF, Sorter
    from mailsort.filing.suggestions import note_groups
    from mailsort.mailbox.opening import open_mailbox

    mailbox = open_mailbox(maildir)
    with progress_bar() as progress:
        report = Sorter(dry_run=dry_run).sort(mailbox, progress)
    if as_json:
        print_json(report)
    else:
        _show(report, dry_run)
    if not dry_run and any(message.folder is None for message in report.messages):
        note_groups(mailbox)
    for warning in report.warnings:
        remark(warning)
    if report.waiting:
        show_obstacles(report.waiting, remark)
        remark("The next `mailsort sort` tries again.")
        sys.exit(WAITING)
    if not report.on:
        remark(FILING_IS_OFF)


def _show(report: "Report", dry_run: bool) -> None:
    for outcome in report.finished:
        say(f"Finished run {outcome.run}: {counted(outcome.total, 'message')} moved.")
    for message in report.messages:
        say(message.line)
        if dry_run and message.folder:
            say(f"    {message.reason}")
    filed = sum(message.folder is not None for message in report.messages)
    if report.messages:
        say(
            f"{'Would file' if dry_run else 'Filed'} {filed:,} of {counted(len(report.messages), 'message')}."
        )
    elif report.on and not report.waiting and sys.stdout.isatty():
        say("No new mail.")
    for run in report.runs:
        say(f"To take it back: mailsort undo {run}")
