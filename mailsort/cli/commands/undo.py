"""`mailsort undo`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from mailsort.cli.options import json_option, maildir_option
from mailsort.cli.terminal import interactive, progress_bar, remark
from mailsort.errors import UsageError
from mailsort.reports.wording import describe_run, undo_lines
from mailsort.text import counted

if TYPE_CHECKING:
    from mailsort.mailbox.opening import Mailbox
    from mailsort.moving.outcome import Outcome
    from mailsort.moving.undo import UndoPreview


@click.command()
@click.argument("run", required=False, type=click.IntRange(1, 2**62), metavar="[RUN]")
@click.option(
    "--folder", metavar="FOLDER", help="Take back what went to it or its subfolders, in RUN or in all runs."
)
@click.option(
    "--since", metavar="WHEN", help="Take back everything since 2h, yesterday, 2031-05-17 or a run."
)
@click.option("--yes", "-y", is_flag=True, help="Do not ask before moving.")
@maildir_option
@json_option
def undo(
    run: int | None, folder: str | None, since: str | None, yes: bool, maildir: Path | None, as_json: bool
) -> None:
    """Take back the last run, a named one, or all since some time.

    RUN is a number from `mailsort history`. Mail that you have moved since stays where you put it.
    """
    if run and since:
        raise UsageError("RUN and --since contradict each other.", "Leave one of them out.")
    from mailsort.cli import moving
    from mailsort.filing.undoing import undo_previews
    from mailsort.mailbox.opening import open_mailbox
    from mailsort.moving.outcome import combined
    from mailsort.reports.history import point_in_history

    mailbox = open_mailbox(maildir)
    start = point_in_history(mailbox, since) if since else None
    with progress_bar() as progress:
        previews = undo_previews(mailbox, run, folder, start, progress)
    for expected in previews:
        others = f", and {counted(len(expected.earlier), 'earlier filing')}" if expected.earlier else ""
        for line in (describe_run(expected.run) + others, *(() if yes else undo_lines(expected))):
            remark(line)
    if not yes:
        if not interactive():
            raise UsageError("Nothing was moved, as there is no terminal to ask at.", "Add --yes.")
        if not moving.confirm("Undo them?" if previews[1:] or previews[0].earlier else "Undo it?"):
            return
    outcomes = []
    for expected in previews:
        outcomes.append(_carry_out(mailbox, expected))
        # An earlier run may have moved the same mail, which has to be back first.
        if outcomes[-1].waiting:
            break
    moving.report(combined(outcomes), as_json=as_json)
    if len(outcomes) < len(previews):
        remark("After that, repeat this command to take back the earlier runs.")
    moving.exit_if_waiting(outcomes)


def _carry_out(mailbox: "Mailbox", expected: "UndoPreview") -> "Outcome":
    from mailsort.cli import moving
    from mailsort.moving.undo import undo

    run, folder, earlier = expected.run.id, expected.folder, expected.earlier
    (outcome,) = moving.see_through(
        mailbox, lambda progress: [undo(mailbox, run, progress, folder=folder, earlier=earlier)]
    )
    if expected.cancelled:
        remark("The pending moves are cancelled.")
    return outcome
