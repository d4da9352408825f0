"""Opens a connection as the syncer would, checks the server's certificate and signs in."""

import hashlib
import imaplib
import re
import socket
import ssl
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

from imapclient import IMAPClient

from mailsort.maildir.syncers.access import Access, Trust
from mailsort.maildir.syncers.syncer import read_text
from mailsort.server.failures import InterruptedSessionError, ServerError
from mailsort.server.secrets import credentials

_CONNECT_SECONDS = 20
# Moving a thousand messages keeps a slow server silent for a long while.
_ANSWER_SECONDS = 180
_DIGESTS = ("sha1", "sha224", "sha256", "sha384", "sha512")
_PEM = re.compile(r"-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")
_CERTIFICATE_ADVICE = (
    "No password was sent. If the certificate is right, name it in the syncer's configuration: "
    "`CertificateFile` for mbsync, `sslcacertfile` or `cert_fingerprint` for OfflineIMAP."
)


class _Imap(imaplib.IMAP4):
    def __init__(self, host: str, link: socket.socket) -> None:
        self._link = link
        super().__init__(host)

    def _create_socket(self, timeout: float | None) -> socket.socket:
        return self._link


class Client(IMAPClient):  # type: ignore[misc]
    """IMAPClient on a socket of ours, as its own tunnels have neither timeouts nor TLS."""

    def __init__(self, host: str, link: socket.socket) -> None:
        self.imap = _Imap(host, link)
        super().__init__(host, ssl=False, timeout=_ANSWER_SECONDS)
        # IMAPClient turns imaplib's log on, which is slow and sees the token.
        self.imap.debug = 0

    def _create_IMAP4(self) -> imaplib.IMAP4:  # noqa: N802
        return self.imap


def sign_in(access: Access, closing: ExitStack) -> Client:
    """Raises ServerError. What has to be closed afterwards is added to `closing`."""
    place = access.host or "the server"
    try:
        client = _connect(access, closing)
        if client.imap.state != "AUTH":
            _authenticate(client, access)
    except ssl.SSLCertVerificationError as error:
        message = f"The certificate of {place} is not trusted: {error.verify_message.rstrip('.')}."
        raise ServerError(message, _CERTIFICATE_ADVICE) from None
    except (OSError, imaplib.IMAP4.error, UnicodeError, OverflowError) as error:
        cause = getattr(error, "strerror", None) or str(error).rstrip(".")
        raise ServerError(f"Cannot reach {place}: {cause}.", "Check that the syncer can.") from None
    return client


def _connect(access: Access, closing: ExitStack) -> Client:
    pins = set(access.trust.fingerprints)
    if not pins:
        try:
            return _greet(access, closing, by_authority=True)
        except ssl.SSLCertVerificationError:
            # mbsync trusts a server's own certificate in that file, whatever its name and dates.
            listed = _PEM.findall(read_text(Path(access.trust.certificate_file)))
            pins = {hashlib.sha256(ssl.PEM_cert_to_DER_cert(each)).hexdigest() for each in listed}
            if not pins:
                raise
    client = _greet(access, closing, by_authority=False)
    if access.security != "none":
        shown = client.socket().getpeercert(binary_form=True)
        if pins.isdisjoint(hashlib.new(digest, shown).hexdigest() for digest in _DIGESTS):
            message = (
                f"The certificate of {access.host} is not trusted: it is not the one that is configured."
            )
            raise ServerError(message, _CERTIFICATE_ADVICE)
    return client


def _greet(access: Access, closing: ExitStack, *, by_authority: bool) -> Client:
    host = access.host or "localhost"
    if access.tunnel:
        link = _tunnel(access.tunnel.command, closing)
    else:
        link = closing.enter_context(socket.create_connection(access.address, _CONNECT_SECONDS))
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    if access.security == "tls":
        context = _context(access.trust, by_authority=by_authority)
        link = closing.enter_context(context.wrap_socket(link, server_hostname=host))
    client = Client(host, link)
    closing.callback(_hang_up, client)
    if access.security == "starttls":
        if not client.has_capability("STARTTLS"):
            raise ServerError(
                f"{host} offers no encryption, so no password was sent.",
                "If that is intended, set `SSLType None` for mbsync, or `starttls = no` for OfflineIMAP.",
            )
        client.starttls(_context(access.trust, by_authority=by_authority))
    return client


def _tunnel(command: tuple[str, ...], closing: ExitStack) -> socket.socket:
    ours, theirs = socket.socketpair()
    closing.enter_context(ours).settimeout(_ANSWER_SECONDS)
    with theirs:
        end = theirs.fileno()
        process = subprocess.Popen(command, stdin=end, stdout=end, stderr=subprocess.DEVNULL)
    closing.callback(process.wait)
    closing.callback(process.kill)
    return ours


def _hang_up(client: Client) -> None:
    with suppress(OSError):
        client.shutdown()


def _context(trust: Trust, *, by_authority: bool) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if not by_authority:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        elif trust.system:
            context.load_default_certs()
        if trust.certificate_file:
            context.load_verify_locations(trust.certificate_file)
        if trust.client_certificate:
            # With no password given, OpenSSL would ask for one at the terminal.
            context.load_cert_chain(trust.client_certificate, trust.client_key or None, password="")
    except OSError as error:
        files = " or ".join(
            filter(None, (trust.certificate_file, trust.client_certificate, trust.client_key))
        )
        raise ServerError(
            f"Cannot use {files}: {error.strerror}.", "Correct the syncer's configuration."
        ) from None
    return context


def _authenticate(client: Client, access: Access) -> None:
    user, secret = credentials(access)
    try:
        if access.mechanism == "OAUTHBEARER":
            client.oauthbearer_login(user, secret)
        elif access.mechanism:
            client.oauth2_login(user, secret)
        elif client.has_capability("AUTH=PLAIN") or not (user + secret).isascii():
            client.plain_login(user, secret)
        else:
            client.login(user, secret)
    except imaplib.IMAP4.error as error:
        said = str(error).replace(secret, "***").removeprefix("b'").rstrip("'.")
        if "[UNAVAILABLE]" in said or "socket error" in said:
            raise InterruptedSessionError(f"{access.host} is not available: {said}.") from None
        what = "token, which may have expired" if access.mechanism else "password"
        origin = access.secret.origin if access.secret else ""
        raise ServerError(f"{access.host} refused the {what}: {said}.", f"Check `{origin}`.") from None
