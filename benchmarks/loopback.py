"""A throwaway Dovecot with TLS on loopback, and an account that mbsync mirrors. The tests use it too."""

import grp
import imaplib
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

# Dovecot will not handle mail as root.
OWNER = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())
PASSWORD = "open-sesame"
WITHOUT_MOVE = "imap_capability = IMAP4rev1 LITERAL+ NAMESPACE UIDPLUS UNSELECT"


class Dovecot(NamedTuple):
    top: Path
    port: int
    """Plain, or with STARTTLS."""
    tls_port: int

    @property
    def certificate(self) -> Path:
        return self.top / "certificate.pem"


def find_program(name: str) -> str | None:
    return shutil.which(name) or shutil.which(name, path="/usr/sbin:/usr/local/sbin")


def make_certificate(certificate: Path, key: Path) -> None:
    """A self-signed one for 127.0.0.1."""
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=127.0.0.1"
    files = ["-out", str(certificate), "-keyout", str(key), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run(["openssl", *options.split(), *files], check=True, capture_output=True)


@contextmanager
def running_dovecot(namespace: str = "", settings: str = "") -> Iterator[Dovecot]:
    """Any user name signs in with PASSWORD, as a password or a token, and has an empty mailbox."""
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        ports = one.getsockname()[1], other.getsockname()[1]
    # A short path, as Dovecot's sockets live below it.
    with tempfile.TemporaryDirectory(prefix="dc", dir="/tmp") as name:
        dovecot = Dovecot(top := Path(name).resolve(), *ports)
        top.chmod(0o755)
        (top / "homes").mkdir()
        os.chown(top / "homes", OWNER.pw_uid, OWNER.pw_gid)
        make_certificate(dovecot.certificate, top / "key.pem")
        (top / "dovecot.conf").write_text(f"{_settings(dovecot, namespace)}\n{settings}\n")
        process = subprocess.Popen([find_program("dovecot") or "dovecot", "-F", "-c", top / "dovecot.conf"])
        try:
            while not (top / "run/master.pid").exists():
                if process.poll() is not None:
                    raise RuntimeError("Dovecot did not start.")
                time.sleep(0.01)
            yield dovecot
        finally:
            process.terminate()
            process.wait()


def _settings(dovecot: Dovecot, namespace: str) -> str:
    top = dovecot.top
    settings = f"""
        base_dir = {top}/run
        state_dir = {top}/state
        log_path = {top}/log
        protocols = imap
        listen = 127.0.0.1
        ssl = yes
        ssl_cert = <{dovecot.certificate}
        ssl_key = <{top}/key.pem
        disable_plaintext_auth = no
        auth_mechanisms = plain login xoauth2 oauthbearer
        auth_failure_delay = 0
        first_valid_uid = 1
        mail_location = maildir:~/Maildir
        mail_fsync = never
        mail_plugins = zlib
        namespace inbox {{
          inbox = yes
          separator = .
          {namespace}
        }}
        passdb {{
          driver = static
          args = password={PASSWORD}
        }}
        userdb {{
          driver = static
          args = uid={OWNER.pw_uid} gid={OWNER.pw_gid} home={top}/homes/%n
        }}
        service anvil {{
          chroot =
          unix_listener anvil-auth-penalty {{
            mode = 0
          }}
        }}
        service imap-login {{
          chroot =
          service_count = 0
          inet_listener imap {{
            port = {dovecot.port}
          }}
          inet_listener imaps {{
            port = {dovecot.tls_port}
          }}
        }}
    """
    if os.geteuid():
        settings += f"""
            default_login_user = {OWNER.pw_name}
            default_internal_user = {OWNER.pw_name}
            default_internal_group = {grp.getgrgid(OWNER.pw_gid).gr_name}
        """
    return settings


class SyncedAccount:
    """A new user, whose mail mbsync mirrors over TLS to `home`/Mail."""

    def __init__(self, dovecot: Dovecot, home: Path) -> None:
        self.dovecot, self.home, self.root, self.user = (
            dovecot,
            home,
            home / "Mail",
            f"u{os.urandom(4).hex()}",
        )
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        self.environment |= {"HOME": str(home), "MAILDIR": str(self.root)}
        self.maildir = dovecot.top / "homes" / self.user / "Maildir"
        self.root.mkdir(parents=True, exist_ok=True)
        (home / ".mbsyncrc").write_text(
            f"FSync no\n\nIMAPStore far\nHost 127.0.0.1\nPort {dovecot.tls_port}\nUser {self.user}\n"
            f"Pass {PASSWORD}\nSSLType IMAPS\nCertificateFile {dovecot.certificate}\nAuthMechs LOGIN\n\n"
            f"MaildirStore near\nPath {self.root}/\nInbox {self.root}/INBOX\nSubFolders Verbatim\n\n"
            "Channel main\nFar :far:\nNear :near:\nPatterns *\nCreate Both\nExpunge Both\nSyncState *\n"
        )
        self.imap = self.sign_in()

    def sign_in(self) -> imaplib.IMAP4:
        context = ssl.create_default_context(cafile=self.dovecot.certificate)
        imap = imaplib.IMAP4_SSL("127.0.0.1", self.dovecot.tls_port, ssl_context=context)
        imap.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        imap.login(self.user, PASSWORD)
        return imap

    def append(self, raw: bytes, folder: str = "INBOX", flags: str = "") -> None:
        """`folder` is spelled as on the server, with dots, and is made if need be."""
        if self.imap.append(f'"{folder}"', f"({flags})", None, raw)[0] != "OK":
            self.imap.create(f'"{folder}"')
            self.imap.append(f'"{folder}"', f"({flags})", None, raw)

    def count(self, folder: str) -> int:
        return int(self.imap.select(f'"{folder}"', readonly=True)[1][0] or 0)

    def sync(self) -> None:
        subprocess.run(["mbsync", "-qqa"], env=self.environment, check=True)

    def connect(self) -> None:
        """Gives mailsort its consent. The Maildir has to have been synced."""
        command = [sys.executable, "-m", "mailsort", "connect", "--yes"]
        subprocess.run(command, env=self.environment, check=True, capture_output=True)
