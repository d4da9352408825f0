"""`mailsort explain`."""

from pathlib import Path

import click

from mailsort.cli.options import json_option, maildir_option
from mailsort.cli.terminal import print_json, progress_bar, say


@click.command()
@click.argument("message")
@maildir_option
@json_option
def explain(message: str, maildir: Path | None, as_json: bool) -> None:
    """Tell why a message went, or would go, where.

    MESSAGE is the path of its file, or its Message-ID.
    """
    from mailsort.filing import explain as explaining
    from mailsort.mailbox.opening import open_mailbox

    mailbox = open_mailbox(maildir)
    with progress_bar() as progress:
        found = explaining.explain(mailbox, message, progress)
    if as_json:
        print_json(found)
        return
    say(f"Subject  {found.subject or '(none)'}")
    say(f"From     {found.sender or '(nobody)'}")
    say(f"Folder   {found.folder or '(not in this Maildir)'}")
    say()
    for sentence in found.story:
        say(sentence)
    if (forecast := found.forecast) and not (found.decision and found.decision.reason == forecast.reason):
        fate = f"go to {forecast.folder}" if forecast.folder else "stay in the inbox"
        say(f"As new mail, it would now {fate}. {forecast.reason}")
