"""`mailsort watch`."""

import time
from pathlib import Path

import click

from mailsort.cli.options import maildir_option
from mailsort.cli.terminal import remark


@click.command()
@click.option("--dry-run", "-n", is_flag=True, help="Log what would be filed, and why. Move nothing.")
@click.option("--print-service", is_flag=True, help="Print a unit for systemd, or for launchd on macOS.")
@maildir_option
def watch(dry_run: bool, print_service: bool, maildir: Path | None) -> None:
    """File new mail as it arrives, until stopped.

    It stays in the foreground and logs to stderr.
    """
    from mailsort.mailbox.opening import open_mailbox

    mailbox = open_mailbox(maildir)
    if print_service:
        from mailsort.watcher.service import service_unit

        click.echo(service_unit(mailbox.root, dry_run=dry_run), nl=False)
        return
    from mailsort.watcher.daemon import Watcher

    Watcher(mailbox, _log, dry_run=dry_run).run()


def _log(line: str) -> None:
    remark(f"{time.strftime('%Y-%m-%d %H:%M:%S')} {line}")
