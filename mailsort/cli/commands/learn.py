"""`mailsort learn`."""

from pathlib import Path

import click

from mailsort.cli.options import json_option, maildir_option
from mailsort.cli.terminal import interactive, print_json, progress_bar, remark, say
from mailsort.errors import MailsortError, UsageError
from mailsort.text import counted


@click.command()
@click.argument("folders", nargs=-1, metavar="[FOLDER]...")
@click.option("--forget", is_flag=True, help="Stop filing into these folders, or into all.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask before taking all folders.")
@maildir_option
@json_option
def learn(folders: tuple[str, ...], forget: bool, yes: bool, maildir: Path | None, as_json: bool) -> None:
    """Make existing folders destinations for new mail.

    Without FOLDER it takes every ordinary folder. No mail moves until `mailsort sort` or `mailsort watch`
    finds some that has arrived since.
    """
    from mailsort.filing import destinations as choosing
    from mailsort.mailbox.opening import open_mailbox

    mailbox = open_mailbox(maildir)
    names = list(folders) or (choosing.destinations if forget else choosing.learnable)(mailbox)
    if not names and not forget:
        raise MailsortError("There are no folders to learn.", "`mailsort reorganize INBOX` proposes some.")
    if names and not (folders or yes) and not _agreed(names, forget):
        return
    with progress_bar() as progress:
        themed = {} if forget else choosing.learn(mailbox, names, progress)
        names = choosing.forget(mailbox, names) if forget else list(themed)
    if as_json:
        print_json(
            {"forgotten" if forget else "learned": names, "destinations": choosing.destinations(mailbox)}
        )
        return
    say(f"{'Forgot' if forget else 'Learned'} {counted(len(names), 'folder')}{':' if names else '.'}")
    for name in names:
        say(
            f"  {name}"
            if themed.get(name, True)
            else f"  {name} (has no one theme, so only rules file there)"
        )
    if not forget:
        say("From now on, `mailsort sort` or `mailsort watch` files new mail there.")


def _agreed(names: list[str], forget: bool) -> bool:
    for name in names:
        remark(f"  {name}")
    if not interactive():
        raise UsageError(
            "Nothing has changed, as there is no terminal to ask at.", "Add --yes, or name folders."
        )
    verb = "Stop filing" if forget else "File"
    return click.confirm(f"{verb} new mail in {counted(len(names), 'folder')}?", default=False, err=True)
