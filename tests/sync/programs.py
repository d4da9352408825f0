"""A throwaway Dovecot on loopback, and the syncers that talk to it."""

import grp
import imaplib
import os
import pwd
import re
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.mail import compose, mail_files

SAFE = "Patterns *\nCreate Both\nExpunge Both\nSyncState *"
# Dovecot will not handle mail as root.
OWNER = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())


def require(program):
    path = shutil.which(program) or shutil.which(program, path="/usr/sbin:/usr/local/sbin")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
    return path


def wait_until(condition, what):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)


@contextmanager
def running_dovecot(namespace=""):
    """Yields the port, and the directory that holds each user's home."""
    program = require("dovecot")
    if not subprocess.check_output([program, "--version"]).startswith(b"2.3"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("these tests configure Dovecot 2.3")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    # A short path, as Dovecot's sockets live below it.
    with tempfile.TemporaryDirectory(prefix="dc", dir="/tmp") as name:
        top = Path(name).resolve()
        top.chmod(0o755)
        (top / "homes").mkdir()
        os.chown(top / "homes", OWNER.pw_uid, OWNER.pw_gid)
        (top / "dovecot.conf").write_text(_dovecot_settings(top, port, namespace))
        server = subprocess.Popen([program, "-F", "-c", top / "dovecot.conf"])
        try:
            wait_until((top / "run/master.pid").exists, "Dovecot to start")
            yield port, top / "homes"
        finally:
            server.terminate()
            server.wait()


def _dovecot_settings(top, port, namespace):
    settings = f"""
        base_dir = {top}/run
        state_dir = {top}/state
        log_path = {top}/log
        protocols = imap
        listen = 127.0.0.1
        ssl = no
        disable_plaintext_auth = no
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
          args = password=test
        }}
        userdb {{
          driver = static
          args = uid={OWNER.pw_uid} gid={OWNER.pw_gid} home={top}/homes/%n
        }}
        service anvil {{
          chroot =
        }}
        service imap-login {{
          chroot =
          inet_listener imap {{
            port = {port}
          }}
          inet_listener imaps {{
            port = 0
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


class Server:
    """One user's mail, as IMAP shows it."""

    def __init__(self, port, homes):
        self.port, self.user = port, f"u{os.urandom(4).hex()}"
        self.maildir = homes / self.user / "Maildir"
        self.settings = homes.parent / "dovecot.conf"
        self.imap = self.connect()

    def connect(self):
        imap = imaplib.IMAP4("127.0.0.1", self.port)
        imap.login(self.user, "test")
        return imap

    def append(self, subject, flags="", folder="INBOX", **parts):
        assert self.imap.append(folder, f"({flags})", None, compose(subject, **parts))[0] == "OK"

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
    def __init__(
        self, server, root, store="Inbox {root}/INBOX\nPath {root}/\nSubFolders Verbatim", channel=SAFE
    ):
        self.program, self.server, self.root = require("mbsync"), server, root
        self.config = Path.home() / ".mbsyncrc"
        root.mkdir(parents=True, exist_ok=True)
        self.config.write_text(
            f"FSync no\n\nIMAPStore far\nHost 127.0.0.1\nPort {server.port}\nUser {server.user}\nPass test\n"
            "SSLType None\nAuthMechs LOGIN\n\n"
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
        self.program, self.server, self.root = require("offlineimap"), server, root
        self.config = Path.home() / ".offlineimaprc"
        self.config.write_text(
            "[general]\naccounts = a\nfsync = no\n"
            f"[Account a]\nlocalrepository = l\nremoterepository = r\n{account}\n"
            f"[Repository l]\ntype = Maildir\nlocalfolders = {root}\n{local}\n"
            f"[Repository r]\ntype = IMAP\nremotehost = 127.0.0.1\nremoteport = {server.port}\n"
            f"ssl = no\nstarttls = no\nremoteuser = {server.user}\nremotepass = test\n{remote}\n"
        )

    def sync(self, check=True):
        _run([self.program, "-o", "-u", "quiet"], check)


def _run(command, check):
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    if "Path cannot be nested under Inbox" in done.stderr:
        pytest.skip("mbsync 1.5 has dropped this layout")
    assert not check or done.returncode == 0, done.stdout + done.stderr
