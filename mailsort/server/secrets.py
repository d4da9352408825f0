"""Gets a password or token at the moment of signing in. Nothing here is kept or shown."""

import netrc
import os
import subprocess
from contextlib import suppress
from pathlib import Path

from mailsort.maildir.syncers.access import Access, Secret
from mailsort.maildir.syncers.syncer import read_text
from mailsort.server.failures import ServerError

# Long enough to type a passphrase into an agent's dialog.
_COMMAND_SECONDS = 120


def credentials(access: Access) -> tuple[str, str]:
    """The user name, and the password or token."""
    user = _first_line(access.user_command) if access.user_command else access.user
    secret = access.secret
    if secret and (secret.text or secret.command or secret.file):
        return user or _netrc_entry(access.host)[0], _first_line(secret)
    login, password = _netrc_entry(access.host) if secret else ("", "")
    if not password or (user or login) != login:
        raise ServerError(
            "The syncer's configuration has no password, so mailsort cannot sign in.",
            "Set `password_command` under [[servers]] in mailsort's config file.",
        )
    return login, password


def _first_line(secret: Secret) -> str:
    text = secret.text or (read_text(Path(secret.file)).strip() if secret.file else _output(secret))
    if not (line := text.partition("\n")[0].removesuffix("\r")):
        raise ServerError(
            f"`{secret.origin}` gave nothing to sign in with.", "Check that it works by itself."
        )
    return line


def _output(secret: Secret) -> str:
    try:
        done = subprocess.run(
            list(map(os.path.expanduser, secret.command)),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=_COMMAND_SECONDS,
        )
    except OSError as error:
        fault = f"could not be started: {error.strerror}"
    except subprocess.TimeoutExpired:
        fault = f"gave no answer in {_COMMAND_SECONDS} seconds"
    else:
        if not done.returncode:
            return done.stdout.decode("utf-8", "replace")
        fault = f"exited with {done.returncode}"
    raise ServerError(
        f"`{secret.origin}` {fault}.", "Check that it works by itself, without typing anything."
    )


def _netrc_entry(host: str) -> tuple[str, str]:
    with suppress(OSError, netrc.NetrcParseError):
        if entry := netrc.netrc().authenticators(host):
            return entry[0], entry[2]
    return "", ""
