"""`mailsort undo`."""

from pathlib import Path

import click

from mailsort.cli.options import json_option, maildir_option
from mailsort.cli.terminal import interactive, remark
from mailsort.errors import UsageError
from mailsort.reports.wording import describe_run, undo_lines


@click.command()
@click.argument("run", required=False, type=click.IntRange(1, 2**62), metavar="[RUN]")
@click.option("--folder", metavar="FOLDER", help="Take back only what went to this folder.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before moving.")
@maildir_option
@json_option
def undo(run: int | None, folder: str | None, yes: bool, maildir: Path | None, as_json: bool) -> None:
    """Take back the last run, or a named one.

    RUN is a number from `mailsort history`. Mail that you have moved since stays where you put it.
    """
    from mailsort.cli import moving
    from mailsort.mailbox.opening import open_mailbox
    from mailsort.moving import undo as undoing

    mailbox = open_mailbox(maildir)
    expected = undoing.preview_undo(mailbox, run, folder)
    remark(describe_run(expected.run))
    if not yes:
        for line in undo_lines(expected):
            remark(line)
        if not interactive():
            raise UsageError("Nothing was moved, as there is no terminal to ask at.", "Add --yes.")
        if not moving.confirm("Undo it?"):
            return
    outcomes = moving.see_through(
        mailbox, lambda progress: [undoing.undo(mailbox, expected.run.id, progress, folder=expected.folder)]
    )
    if expected.cancelled:
        remark("The pending moves are cancelled.")
    moving.report(outcomes[0], as_json=as_json)
    moving.exit_if_waiting(outcomes)
