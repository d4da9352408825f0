"""How a syncer reaches its IMAP server, as its configuration says."""

from typing import Literal

import msgspec

Security = Literal["tls", "starttls", "none"]
TOKEN_MECHANISMS = ("XOAUTH2", "OAUTHBEARER")


class Secret(msgspec.Struct, frozen=True):
    """Where a password, token or user name comes from. At most one source is set; none means ~/.netrc."""

    origin: str
    """Names the setting to people. A command is never shown, as it may hold the secret itself."""
    text: str = ""
    command: tuple[str, ...] = ()
    file: str = ""

    def __repr__(self) -> str:
        return f"Secret({self.origin!r})"


class Trust(msgspec.Struct, frozen=True):
    """The certificates that the server may show, and the one that the client shows."""

    system: bool = True
    certificate_file: str = ""
    fingerprints: tuple[str, ...] = ()
    """In hexadecimal. If there are any, the server's certificate must have one of them."""
    client_certificate: str = ""
    client_key: str = ""


class Access(msgspec.Struct, frozen=True):
    names: tuple[str, ...]
    """What the configuration calls the account and its store."""
    host: str = ""
    port: int = 0
    """0 is the usual one for `security`."""
    security: Security = "tls"
    tunnel: Secret | None = None
    """A command whose input and output are the connection."""
    user: str = ""
    user_command: Secret | None = None
    secret: Secret | None = None
    mechanism: str = ""
    """One of TOKEN_MECHANISMS if `secret` is a token."""
    trust: Trust = Trust()
    disabled: frozenset[str] = frozenset()
    """IMAP extensions that the user has switched off."""
    expressions: frozenset[str] = frozenset()
    """The fields whose values are Python expressions, which mailsort never evaluates."""

    @property
    def address(self) -> tuple[str, int]:
        return self.host, self.port or (993 if self.security == "tls" else 143)


class Namespace(msgspec.Struct, frozen=True):
    """How a server spells the user's folders."""

    prefix: str = ""
    delimiter: str = "/"


def shell_command(origin: str, line: str) -> Secret | None:
    """A command line as the syncers run it, or None for an empty one."""
    return Secret(origin, command=("/bin/sh", "-c", line)) if line else None
