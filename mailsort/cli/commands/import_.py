"""`mailsort import`."""

import shlex
from pathlib import Path

import click

from mailsort.cli.options import json_option, maildir_option
from mailsort.cli.terminal import interactive, print_json, progress_bar, remark, say
from mailsort.errors import UsageError


@click.command("import")
@click.argument("source", type=click.Path(exists=True, path_type=Path))
@click.option("--into", metavar="FOLDER", help="Put the mail in this folder, and its folders below that.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before copying.")
@maildir_option
@json_option
def import_(source: Path, into: str | None, yes: bool, maildir: Path | None, as_json: bool) -> None:
    """Copy mail from an mbox file, Thunderbird or .eml files.

    SOURCE is an mbox file such as Gmail's Takeout, a Thunderbird profile, or a directory of mbox or .eml
    files. It is only read. Mail that the Maildir has already is left out, and a missing Maildir is made.
    """
    from mailsort.importing.plan import plan_import, plan_lines, result_lines, run_import

    plan = plan_import(source, maildir, into)
    for line in plan_lines(plan):
        remark(line)
    if not yes:
        if not interactive():
            raise UsageError("Nothing was copied, as there is no terminal to ask at.", "Add --yes.")
        if not click.confirm("Copy it?", default=False, err=True):
            remark("Nothing was copied.")
            return
    with progress_bar() as progress:
        imported = run_import(plan, progress)
    if as_json:
        print_json(imported)
        return
    for line in result_lines(imported):
        say(line)
    if imported.folders:
        remark("To sort it: mailsort" + (f" --maildir {shlex.quote(str(plan.root))}" if maildir else ""))
