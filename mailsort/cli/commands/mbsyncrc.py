"""`mailsort mbsyncrc`."""

from pathlib import Path

import click

from mailsort.cli.terminal import remark, say


@click.command()
@click.argument("address")
@click.option("--host", metavar="HOST[:PORT]", help="The IMAP server. Default: guessed from the address.")
@click.option(
    "--maildir", type=click.Path(path_type=Path), help="Where the mail is to go. Default: ~/Maildir."
)
def mbsyncrc(address: str, host: str | None, maildir: Path | None) -> None:
    """Print a safe mbsync configuration for an IMAP account.

    mbsync keeps a copy of the account in a Maildir, which mailsort can then sort. This command writes no file
    and makes no connection.
    """
    from mailsort.importing.starter import default_root, starter_configuration, starter_steps

    root = maildir.expanduser().absolute() if maildir else default_root()
    # A blank line ends the section before it, in a file that this is added to.
    for line in ["", *starter_configuration(address, root, host).splitlines()]:
        say(line)
    for line in ["", *starter_steps(root)]:
        remark(line)
