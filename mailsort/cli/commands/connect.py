"""`mailsort connect`."""

from pathlib import Path

import click

from mailsort.cli.options import maildir_option
from mailsort.cli.terminal import interactive, remark, say
from mailsort.errors import MailsortError, UsageError


@click.command()
@click.option("--yes", "-y", is_flag=True, help="Do not ask before connecting.")
@click.option("--forget", is_flag=True, help="Withdraw the consent.")
@maildir_option
def connect(yes: bool, forget: bool, maildir: Path | None) -> None:
    """Let the IMAP server behind mbsync or OfflineIMAP move the mail.

    It shows the account in the syncer's configuration, asks, signs in, and checks that the server can move
    mail safely. The consent is remembered. No password or token is.
    """
    from mailsort.cli.moving import ask_to_connect
    from mailsort.mailbox.opening import open_mailbox
    from mailsort.maildir.syncers.syncer import NO_CONFIG_ADVICE
    from mailsort.server import consent
    from mailsort.store import journal

    mailbox = open_mailbox(maildir)
    if forget:
        say(
            "mailsort will no longer connect."
            if consent.forget(mailbox)
            else "mailsort had no consent to connect."
        )
        return
    offers = consent.offers(mailbox)
    if not offers:
        for syncer in filter(None, map(mailbox.tree.syncer, mailbox.tree.inboxes())):
            if syncer.has_server:
                raise MailsortError(
                    "There is no account to connect to.", NO_CONFIG_ADVICE.format(name=syncer.name)
                )
        say(
            f"No server is synced with {mailbox.root}, so there is nothing to connect to. Mail moves on disk."
        )
        return
    failures = []
    for offer in offers:
        ask = not (yes or offer.accepted)
        if ask and not interactive():
            for line in offer.lines:
                remark(line)
            raise UsageError("Nothing was connected, as there is no terminal to ask at.", "Add --yes.")
        try:
            if not ask_to_connect(mailbox, offer, ask=ask):
                remark("Not connected.")
        except MailsortError as error:
            failures.append(error)
    if failures:
        raise MailsortError("\n".join(f"{each.message}\n{each.advice}".rstrip() for each in failures))
    with mailbox.state() as state:
        if mailbox.config.moves == "local":
            remark('The config file has `moves = "local"`. Remove that for the server to move the mail.')
        elif journal.pending_runs(state):
            remark("A plan is waiting. `mailsort apply` carries it out.")
