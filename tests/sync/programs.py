"""A throwaway Dovecot on loopback, and the syncers that talk to it."""

import imaplib
import os
import re
import socket
import subprocess
import time
from pathlib import Path

import pytest

from benchmarks import loopback
from benchmarks.loopback import PASSWORD, find_program
from mailsort.mailbox.opening import open_mailbox
from mailsort.server import consent
from tests.mail import compose, mail_files

_PROGRAMS = {name: find_program(name) for name in ("mbsync", "offlineimap")}
SAFE = "Patterns *\nCreate Both\nExpunge Both\nSyncState *"
VERBATIM = "Inbox {root}/INBOX\nPath {root}/\nSubFolders Verbatim"


def require(program):
    path = find_program(program)
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path


def _real(program):
    """Not the wrapper that a test may have put first on the PATH."""
    return _PROGRAMS[program] or require(program)


def wait_until(condition, what):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)


def running_dovecot(namespace="", settings=""):
    require("openssl")
    if not subprocess.check_output([require("dovecot"), "--version"]).startswith(b"2.3"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("these tests configure Dovecot 2.3")
    return loopback.running_dovecot(namespace, settings)


class Server:
    """One user's mail, as IMAP shows it."""

    def __init__(self, *dovecot):
        dovecot = loopback.Dovecot(*dovecot)
        self.dovecot, self.port, self.user = dovecot, dovecot.port, f"u{os.urandom(4).hex()}"
        self.maildir = dovecot.top / "homes" / self.user / "Maildir"
        self.settings = dovecot.top / "dovecot.conf"
        self.imap = self.connect()

    def connect(self):
        imap = imaplib.IMAP4("127.0.0.1", self.port)
        imap.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        imap.login(self.user, PASSWORD)
        return imap

    def append(self, subject, flags="", folder="INBOX", arrived=None, **parts):
        assert self.imap.append(folder, f"({flags})", arrived, compose(subject, **parts))[0] == "OK"

    def save_compressed(self, content, compression):
        """Has Dovecot write the first message of an empty INBOX, and returns its file."""
        settings = ["-c", self.settings, "-o", f"plugin/zlib_save={compression}"]
        subprocess.run([require("doveadm"), *settings, "save", "-u", self.user], input=content, check=True)
        (path,) = mail_files(self.maildir)
        return path

    def folders(self, subscribed=False):
        # Dovecot looks for folders on disk once in a session.
        with self.connect() as imap:
            listed = (imap.lsub if subscribed else imap.list)()[1]
        lines = [line.decode() for line in listed if line and b"Noselect" not in line]
        return sorted(line.split('"." ')[1].strip('"') for line in lines)

    def change(self, subject, command, *arguments):
        """Does to one message what another device would, such as `"STORE", "+FLAGS", "Work"`."""
        self.imap.select(f'"{self.contents()[subject][0]}"')
        (uid,) = self.imap.uid("SEARCH", "SUBJECT", f'"{subject}"')[1][0].split()
        if command == "DELETE":
            self.imap.uid("STORE", uid, "+FLAGS", r"(\Deleted)")
            command = "EXPUNGE"
        assert self.imap.uid(command, uid, *arguments)[0] == "OK"

    def arrival_dates(self):
        dates = []
        for folder in self.folders():
            if int(self.imap.select(f'"{folder}"', readonly=True)[1][0]):
                dates += [line.split(b'"')[1] for line in self.imap.fetch("1:*", "INTERNALDATE")[1]]
        return sorted(dates)

    def contents(self):
        """The folder and flags of each subject. Copies are an error."""
        found = {}
        for folder in self.folders():
            if int(self.imap.select(f'"{folder}"', readonly=True)[1][0]):
                for part in self.imap.fetch("1:*", "(FLAGS BODY.PEEK[])")[1]:
                    if isinstance(part, tuple):
                        subject = re.search(rb"^Subject: (.*)\r", part[1], re.MULTILINE)[1].decode()
                        assert subject not in found, f"{subject} is on the server twice"
                        flags = {flag.decode() for flag in imaplib.ParseFlags(part[0])} - {"\\Recent"}
                        found[subject] = (folder, flags)
        return found


class Mbsync:
    def __init__(self, server, root, store=VERBATIM, channel=SAFE, account=""):
        """Later lines in `account` overrule the usual ones."""
        self.program, self.server, self.root = _real("mbsync"), server, root
        self.config = Path.home() / ".mbsyncrc"
        root.mkdir(parents=True, exist_ok=True)
        secret = "" if "PassCmd" in account else f"Pass {PASSWORD}\n"
        account = (
            f"Host 127.0.0.1\nPort {server.dovecot.tls_port}\nUser {server.user}\n{secret}SSLType IMAPS\n"
            f"CertificateFile {server.dovecot.certificate}\nAuthMechs LOGIN\n{account}"
        )
        self.config.write_text(
            f"FSync no\n\nIMAPStore far\n{account.strip()}\n\n"
            f"MaildirStore near\n{store.format(root=root)}\n\n"
            f"Channel main\nFar :far:\nNear :near:\n{channel}\n"
        )

    def sync(self, check=True, only="-a"):
        # mbsync sleeps while a directory's time is the current second.
        for directory, _, _ in os.walk(self.root.parent):
            if os.path.basename(directory) in ("new", "cur"):
                os.utime(directory, (time.time() - 5,) * 2)
        _run([self.program, "-c", self.config, only], check)


class OfflineImap:
    def __init__(self, server, root, local="", remote="", account=""):
        self.program, self.server, self.root = _real("offlineimap"), server, root
        self.config = Path.home() / ".offlineimaprc"
        self.config.write_text(
            "[general]\naccounts = a\nfsync = no\n"
            f"[Account a]\nlocalrepository = l\nremoterepository = r\n{account}\n"
            f"[Repository l]\ntype = Maildir\nlocalfolders = {root}\n{local}\n"
            f"[Repository r]\ntype = IMAP\nremotehost = 127.0.0.1\nremoteport = {server.dovecot.tls_port}\n"
            f"sslcacertfile = {server.dovecot.certificate}\n"
            f"remoteuser = {server.user}\nremotepass = {PASSWORD}\n{remote}\n"
        )

    def sync(self, check=True):
        _run([self.program, "-o", "-u", "quiet"], check)


def connected(syncer):
    """Syncs, gives mailsort its consent, and returns the mailbox."""
    syncer.sync()
    mailbox = open_mailbox(syncer.root)
    for offer in consent.offers(mailbox):
        consent.connect(mailbox, offer)
    return mailbox


def file_of(root, subject):
    (path,) = (path for path in mail_files(root) if f"Subject: {subject}\n".encode() in path.read_bytes())
    return path


def set_flags(root, subject, flags):
    """As a mail client on this machine would."""
    path = file_of(root, subject)
    return path.rename(path.parent.parent / f"cur/{path.name.partition(':')[0]}:2,{flags}")


def _run(command, check):
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    if "Path cannot be nested under Inbox" in done.stderr:
        pytest.skip("mbsync 1.5 has dropped this layout")
    assert not check or done.returncode == 0, done.stdout + done.stderr
