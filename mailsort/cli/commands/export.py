"""`mailsort export`."""

from pathlib import Path
from typing import Any

import click

from mailsort.cli.options import maildir_option
from mailsort.cli.settings import WithResearchOptions, settings_from, settings_options
from mailsort.cli.terminal import progress_bar, remark
from mailsort.errors import UsageError


@click.group()
@maildir_option
@click.pass_context
def export(context: click.Context, maildir: Path | None) -> None:
    """Print a Sieve script, or tags for notmuch. No mail moves."""
    context.obj = maildir


@export.command()
@click.argument("inbox", required=False)
@maildir_option
@click.pass_obj
def sieve(outer_maildir: Path | None, inbox: str | None, maildir: Path | None) -> None:
    """Print a script that has the server file mail.

    It holds your rules, and the lists and senders whose mail has always gone to one folder. INBOX names
    the account, if there are several.
    """
    from mailsort.exporting.sieve import sieve_script
    from mailsort.mailbox.opening import open_mailbox

    mailbox = open_mailbox(maildir or outer_maildir)
    with progress_bar() as progress:
        script = sieve_script(mailbox, inbox, progress)
    # Both programs read UTF-8, whatever the locale.
    click.echo(script.text.encode(), nl=False)
    for warning in script.warnings:
        remark(warning)


@export.command(cls=WithResearchOptions)
@click.argument("sources", nargs=-1, metavar="[FOLDER]...")
@click.option("--filing", is_flag=True, help="Tag what filing has moved, and what it would move now.")
@click.option("--prefix", default="", metavar="TEXT", help="Start every tag with this.")
@settings_options
@maildir_option
@click.pass_obj
def notmuch(
    outer_maildir: Path | None,
    /,
    sources: tuple[str, ...],
    filing: bool,
    prefix: str,
    maildir: Path | None,
    **options: Any,
) -> None:
    """Print lines for `notmuch tag --batch`.

    With FOLDER, they tag its mail as `reorganize` would sort it. Without, they are those of --filing if any
    folder is a destination, and else those for INBOX.
    """
    if filing and sources:
        raise UsageError("FOLDER and --filing contradict each other.", "Leave one of them out.")
    settings = settings_from(**options)
    from mailsort.exporting.notmuch import decided, proposed, tag_lines
    from mailsort.filing.destinations import destinations
    from mailsort.mailbox.opening import open_mailbox
    from mailsort.proposing.propose import NothingToProposeError

    mailbox = open_mailbox(maildir or outer_maildir)
    filing |= not sources and settings == type(settings)() and bool(destinations(mailbox))
    try:
        with progress_bar() as progress:
            found = (
                decided(mailbox, progress)
                if filing
                else proposed(mailbox, sources or ["INBOX"], settings, progress)
            )
            lines, unnamed = tag_lines(mailbox, found, prefix)
    except NothingToProposeError as nothing:
        remark(nothing.message)
        return
    click.echo("".join(f"{line}\n" for line in lines).encode(), nl=False)
    for path in unnamed:
        remark(f"No tag for {path}: its Message-ID cannot be written in a query.")
