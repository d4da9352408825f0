"""A first mbsync configuration for an IMAP account."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

from mailsort.errors import MailsortError, UsageError

_GMAIL = "imap.gmail.com"
_HOSTS = {
    _GMAIL: ("gmail.com", "googlemail.com"),
    "imap.mail.me.com": ("icloud.com", "me.com", "mac.com"),
    "imap.mail.yahoo.com": ("yahoo.com", "ymail.com"),
    "imap.fastmail.com": ("fastmail.com", "fastmail.fm"),
    "imap.gmx.net": ("gmx.de", "gmx.net", "gmx.at", "gmx.ch"),
    "outlook.office365.com": ("outlook.com", "hotmail.com", "live.com", "msn.com"),
    "posteo.de": ("posteo.de", "posteo.net"),
}
_ADDRESS = re.compile(r'[^\s"\\#@]+@([\w-]+(?:\.[\w-]+)*)')
_HOST = re.compile(r"([\w.-]+)(?::(\d{1,5}))?")
_STARTTLS_PORT = "143"
# Gmail's own folders are views of the same mail, which would come down several times.
_GMAIL_PATTERNS = '* !"[Gmail]*" !"[Google Mail]*" "[Gmail]/Sent Mail" "[Google Mail]/Sent Mail"'

_CONFIGURATION = """\
IMAPStore {name}-server
Host {host}
Port {port}
User "{address}"
# mbsync asks for the password, unless a command prints it:
# PassCmd "secret-tool lookup mail {address}"
# PassCmd "security find-generic-password -w -s mail -a {address}"
{tls_option} {tls}

MaildirStore {name}-disk
Path "{root}/"
Inbox "{root}/INBOX"
SubFolders Verbatim

Channel {name}
Far :{name}-server:
Near :{name}-disk:
Patterns {patterns}
Create Both
# A folder that is missing on one side is never removed on the other.
Remove None
# A message that you delete is deleted on the other side too.
Expunge Both
CopyArrivalDate yes
SyncState *
"""


def default_root() -> Path:
    """Where mailsort finds a Maildir without being told."""
    return Path.home() / "Maildir"


def starter_steps(root: Path) -> list[str]:
    """What to do with the configuration."""
    place = shlex.quote(str(root))
    return [
        "1. Install mbsync, whose package is called isync.",
        "2. Check the Host, and add the configuration to ~/.mbsyncrc. Many providers need an app password.",
        f"3. Fetch the mail: mkdir -p {place} && mbsync -a",
        "4. Sort it: mailsort" + ("" if root == default_root() else f" --maildir {place}"),
    ]


def starter_configuration(address: str, root: Path, server: str | None = None) -> str:
    """Text for ~/.mbsyncrc that brings the account down to `root`. `server` is HOST or HOST:PORT."""
    if not (account := _ADDRESS.fullmatch(address)) or not address.isprintable():
        raise UsageError(f"{address!r} is not a mail address.", "Give one such as you@example.org.")
    domain = account[1].lower()
    usual = next((host for host, domains in _HOSTS.items() if domain in domains), f"imap.{domain}")
    if not (place := _HOST.fullmatch(server or usual)):
        raise UsageError(f"{server!r} is not a server's name.", "Give one such as imap.example.org.")
    if re.search(r'["\\]', str(root)) or not str(root).isprintable():
        raise UsageError(f"mbsync cannot be given the path {str(root)!r}.", "Name another with --maildir.")
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise MailsortError(
            f"{root} is not empty, and mbsync would upload any mail in it to this account.",
            "Name a new directory with --maildir PATH.",
        )
    return _CONFIGURATION.format(
        name=re.sub(r"\W+", "-", address.lower()),
        address=address,
        host=place[1],
        port=place[2] or "993",
        tls_option=_tls_option(),
        tls="STARTTLS" if place[2] == _STARTTLS_PORT else "IMAPS",
        root=root,
        patterns=_GMAIL_PATTERNS if place[1].lower() == _GMAIL else "*",
    )


def _tls_option() -> str:
    """mbsync 1.5 has renamed it, and takes the old name with a notice."""
    program = shutil.which("mbsync")
    said = subprocess.run([program, "--version"], capture_output=True, text=True).stdout if program else ""
    version = tuple(map(int, re.findall(r"\d+", said)[:2]))
    return "TLSType" if version >= (1, 5) else "SSLType"
