"""`mailsort demo`."""

import shlex
from pathlib import Path

import click

from mailsort.cli.commands.ui import run_demo
from mailsort.cli.terminal import say
from mailsort.text import counted


@click.command()
@click.option(
    "--dir",
    "directory",
    type=click.Path(file_okay=False, path_type=Path),
    help="Only write the sample mailbox there.",
)
def demo(directory: Path | None) -> None:
    """Try mailsort on a throwaway copy of a sample mailbox."""
    from mailsort.mailbox.demo import write_demo

    if directory:
        say(f"Wrote {counted(write_demo(directory), 'sample message')}. To sort them:")
        say(f"  mailsort reorganize INBOX --maildir {shlex.quote(str(directory))}")
    else:
        run_demo()
