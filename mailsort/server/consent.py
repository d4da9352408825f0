"""Asking whether mailsort may connect. Nothing here needs a terminal."""

import shlex
import shutil
from collections.abc import Sequence
from contextlib import closing
from sqlite3 import Connection

import msgspec

from mailsort import locations
from mailsort.mailbox.opening import Mailbox
from mailsort.maildir.syncers.syncer import Obstacle
from mailsort.server.accounts import ServerAccount, server_accounts
from mailsort.server.failures import LOCAL_ADVICE, ServerError
from mailsort.server.sessions import open_session
from mailsort.server.syncing import sync_command
from mailsort.store import servers

_SECURITY = {"tls": "TLS", "starttls": "STARTTLS", "none": "NOT encrypted, as the syncer is set up"}
_EXAMPLES = {
    "host": 'host = "imap.example.org"',
    "port": "port = 993",
    "user": 'user = "me@example.org"',
    "secret": 'password_command = "pass show mail"   # or token_command',
}


class Offer(msgspec.Struct, frozen=True):
    """What the user is shown before mailsort first connects to a server."""

    account: ServerAccount
    question: str
    lines: list[str]
    accepted: bool


def offers(mailbox: Mailbox) -> list[Offer]:
    """One for each server of the Maildir. It opens no connection."""
    with mailbox.state() as state:
        return [
            Offer(
                account, f"Connect to {account.title}?", _describe(mailbox, account), _allowed(state, account)
            )
            for account in server_accounts(mailbox)
        ]


def offers_for(mailbox: Mailbox, waiting: Sequence[Obstacle]) -> list[Offer]:
    """The offers whose acceptance would clear some of these obstacles."""
    wanted = {obstacle.consent_for for obstacle in waiting} - {""}
    return [each for each in offers(mailbox.refreshed()) if each.account.identity in wanted] if wanted else []


def connect(mailbox: Mailbox, offer: Offer) -> list[str]:
    """Signs in, checks that the server can move safely, and keeps the consent. Returns what it found."""
    account = offer.account
    if obstacle := missing_settings(account):
        raise ServerError(obstacle.text, "\n    ".join([obstacle.advice, *obstacle.lines]))
    with mailbox.state() as state, closing(open_session(mailbox, account, state)) as session:
        way = (
            "has MOVE" if session.can_move else "has no MOVE, so mail is copied and then removed, by its UID"
        )
        lines = [f"Connected to {account.title}. The server {way}."]
        if special := sorted(name for name, use in session.folders.items() if use):
            lines.append(f"It marks these folders as special: {', '.join(special)}.")
        if session.is_gmail:
            lines.append("On Gmail a move swaps one label for another, and keeps the rest.")
    if not mailbox.config.sync_command and not shutil.which(account.syncer.name):
        lines.append(
            f"{account.syncer.name} is not on the PATH. Set `sync_command` in mailsort's config file."
        )
    return lines


def forget(mailbox: Mailbox) -> int:
    """Withdraws the consent for every server of the Maildir, and returns how many there were."""
    with mailbox.state() as state:
        return servers.forget_all(state)


def consent_obstacle(state: Connection, account: ServerAccount) -> Obstacle | None:
    """Why mailsort may not, or cannot, connect."""
    if (found := missing_settings(account)) or _allowed(state, account):
        return found
    return Obstacle(
        f"{account.syncer.name} syncs this mail, so the server has to move it. mailsort may not connect yet",
        f"Run `mailsort connect` to allow that.\n{LOCAL_ADVICE} That loses what only the server knows, "
        "such as keywords and arrival dates.",
        needs_user=True,
        consent_for=account.identity,
    )


def missing_settings(account: ServerAccount) -> Obstacle | None:
    """What mailsort's own configuration has to supply."""
    access = account.access
    missing = set(access.expressions)
    if not access.tunnel:
        missing |= {field for field in ("host", "secret") if not getattr(access, field)}
    if not missing:
        return None
    if access.secret is None:
        return Obstacle(
            "mbsync asks for its password, so mailsort can neither sign in nor run it",
            f"{LOCAL_ADVICE} Otherwise add a line like this below `User` in {account.syncer.config_path}, "
            "and run `mailsort connect`:",
            ('PassCmd "pass show mail"',),
            needs_user=True,
        )
    return Obstacle(
        f"mailsort cannot tell from {account.syncer.config_path} how to sign in, and never runs Python in it",
        f"{LOCAL_ADVICE} Otherwise add this to the end of {locations.config_file()}, with your own "
        "values, and run `mailsort connect`:",
        (
            "[[servers]]",
            f'account = "{access.names[0]}"',
            *(_EXAMPLES[key] for key in _EXAMPLES if key in missing),
        ),
        needs_user=True,
    )


def _allowed(state: Connection, account: ServerAccount) -> bool:
    return servers.namespace_of(state, account.identity) is not None


def _describe(mailbox: Mailbox, account: ServerAccount) -> list[str]:
    access, syncer = account.access, account.syncer
    place = "{}, port {}".format(*access.address) + f", {_SECURITY[access.security]}"
    facts = {
        "Server": "through the tunnel command" if access.tunnel else place,
        "User": f"from {access.user_command.origin}" if access.user_command else access.user,
        "Token" if access.mechanism else "Password": access.secret
        and f"from {access.secret.origin}, never stored",
        "Sync": shlex.join(sync_command(mailbox.config, syncer)),
    }
    return [
        f"{syncer.name} syncs {account.inbox}, as set up in {syncer.config_path}:",
        *(f"    {label:<9} {fact}" for label, fact in facts.items() if fact),
        "mailsort would sign in there to make folders and move mail, and run that sync before and after.",
        "Keywords, labels and arrival dates are kept that way. `mailsort connect --forget` ends it.",
    ]
