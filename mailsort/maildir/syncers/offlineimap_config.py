"""Reads an OfflineIMAP configuration. Its Python expressions are never evaluated."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from mailsort.maildir.syncers.access import Access, Secret, Security, Trust, shell_command

Settings = Mapping[str, str]

METADATA = "~/.offlineimap"
_REFERENCE = re.compile(r"%%|%\(([^)\n]{1,100})\)s")
# configparser's own limit.
_MAX_DEPTH = 10
_MAX_EXPANSION = 100_000
_MAX_SECTIONS = 500
_EXPRESSIONS = {
    "remotehosteval": "host",
    "remoteporteval": "port",
    "remoteusereval": "user",
    "remotepasseval": "secret",
    "oauth2_access_token_eval": "secret",
    "oauth2_refresh_token": "secret",
    "oauth2_refresh_token_eval": "secret",
}


def read_sections(text: str) -> dict[str, Settings]:
    """Raises ValueError if OfflineIMAP could not read it either."""
    import configparser

    # configparser would expand references to any size.
    parser = configparser.ConfigParser(strict=False, interpolation=None)
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise ValueError from error
    if len(parser) > _MAX_SECTIONS:
        raise ValueError
    return {name: _expanded(dict(section)) for name, section in parser.items()}


def _expanded(section: Settings) -> Settings:
    known: dict[str, str] = {}
    size = 0

    def replaced(found: re.Match[str], depth: int) -> str:
        nonlocal size
        if depth > _MAX_DEPTH or size > _MAX_EXPANSION:
            raise ValueError
        # OfflineIMAP fills in some references itself, such as those under [mbnames].
        name = (found[1] or "").lower()
        text = value_of(name, depth) if name in section else found[0].replace("%%", "%")
        size += len(text)
        return text

    def value_of(key: str, depth: int) -> str:
        if key not in known:
            known[key] = _REFERENCE.sub(lambda found: replaced(found, depth + 1), section[key])
        return known[key]

    return {key: value_of(key, 0) for key in section}


def is_on(section: Settings, key: str, default: bool) -> bool:
    return section[key].lower() in ("1", "yes", "true", "on") if key in section else default


def place(value: str) -> Path:
    return Path(os.path.expandvars(os.path.expanduser(value))).resolve()


def access_of(names: tuple[str, ...], remote: Settings) -> Access:
    """How the repository `remote` is reached."""

    def file(key: str) -> str:
        return str(place(remote[key])) if remote.get(key, "OS-DEFAULT") != "OS-DEFAULT" else ""

    gmail, port = remote.get("type", "").lower() == "gmail", remote.get("remoteport", "")
    tunnel = shell_command("a tunnel", remote.get("preauthtunnel") or remote.get("transporttunnel", ""))
    security: Security = "starttls" if is_on(remote, "starttls", True) else "none"
    if gmail or is_on(remote, "ssl", True):
        security = "tls"
    secret, mechanism = Secret("~/.netrc"), ""
    if token := remote.get("oauth2_access_token"):
        secret, mechanism = Secret("oauth2_access_token", text=token), "XOAUTH2"
    elif password := remote.get("remotepass"):
        secret = Secret("remotepass", text=password)
    elif "remotepassfile" in remote:
        secret = Secret("remotepassfile", file=file("remotepassfile"))
    fingerprints = re.findall(r"[0-9a-f]+", remote.get("cert_fingerprint", "").lower().replace(":", ""))
    return Access(
        names,
        remote.get("remotehost", "imap.gmail.com" if gmail else ""),
        int(port) if port.isdecimal() else 0,
        "none" if tunnel else security,
        tunnel,
        remote.get("remoteuser", ""),
        secret=secret,
        mechanism=mechanism,
        trust=Trust(
            not file("sslcacertfile"),
            file("sslcacertfile"),
            tuple(fingerprints),
            file("sslclientcert"),
            file("sslclientkey"),
        ),
        expressions=frozenset(field for key, field in _EXPRESSIONS.items() if key in remote),
    )
