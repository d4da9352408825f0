"""`mailsort rename`."""

from pathlib import Path

import click

from mailsort.cli.options import json_option, maildir_option
from mailsort.cli.terminal import interactive, progress_bar, remark
from mailsort.errors import UsageError


@click.command()
@click.argument("old")
@click.argument("new")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before merging.")
@maildir_option
@json_option
def rename(old: str, new: str, yes: bool, maildir: Path | None, as_json: bool) -> None:
    """Rename, move or merge a folder, with its subfolders.

    NEW is the whole new name, such as Lists/python, or a parent with a slash after it, such as Lists/. If
    it exists, the two are merged. Filing follows, and `mailsort undo` takes it back.
    """
    from mailsort.cli import moving
    from mailsort.mailbox.opening import open_mailbox
    from mailsort.moving.renaming import is_merge, plan_rename, rename_lines

    mailbox = open_mailbox(maildir)
    with progress_bar() as progress:
        plan = plan_rename(mailbox, old, new, progress)
    for line in rename_lines(mailbox, plan):
        remark(line)
    if is_merge(plan) and not yes:
        if not interactive():
            raise UsageError("Nothing was merged, as there is no terminal to ask at.", "Add --yes.")
        if not moving.confirm("Merge them?"):
            return
    moving.carry_out(mailbox, plan, ask=False, as_json=as_json)
