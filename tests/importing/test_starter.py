import os
import re
import subprocess
import time
from pathlib import Path

import pytest

from benchmarks.loopback import PASSWORD
from mailsort.errors import MailsortError
from mailsort.importing.starter import starter_configuration
from tests.mail import counts, deliver, make_maildir, run
from tests.sync.programs import Server, require, running_dovecot


def test_without_a_maildir_the_error_leads_to_it():
    assert "mailsort mbsyncrc ADDRESS" in run("status", check=False).stderr


@pytest.fixture
def dovecot():
    with running_dovecot() as running:
        yield running


def fetch(configuration, dovecot, server, root):
    # The certificate is the test's own, and nobody is there to type the password.
    login = f"CertificateFile {dovecot.certificate}\nPass {PASSWORD}\nUser {server.user}"
    (Path.home() / ".mbsyncrc").write_text(re.sub("(?m)^User .*", login, configuration))
    root.mkdir(exist_ok=True)
    for side in root.glob("*/[cn][ue][rw]"):
        os.utime(side, (time.time() - 5,) * 2)  # Or mbsync would sleep.
    subprocess.run([require("mbsync"), "-a"], check=True, capture_output=True)


def test_mbsync_and_connect_work_with_it_and_a_lost_folder_stays_on_the_server(dovecot):
    root, server = Path.home() / "My Mail", Server(*dovecot)
    server.imap.create("Work")
    server.append("One")
    server.append("Two", folder="Work")
    host = f"127.0.0.1:{dovecot.tls_port}"
    printed = run("mbsyncrc", "ada@example.org", "--host", host, "--maildir", root).stdout
    fetch(printed, dovecot, server, root)
    assert counts(root) == {"INBOX": 1, "Work": 1}
    run("connect", "--yes", maildir=root)
    (root / "Work").rename(root.with_name("Lost"))
    fetch(printed, dovecot, server, root)
    assert set(server.contents()) == {"One", "Two"}


def test_gmail_gets_its_host_and_none_of_its_views(dovecot, tmp_path):
    root, server = tmp_path / "Mail", Server(*dovecot)
    for folder in ('"[Gmail].All Mail"', '"[Gmail].Sent Mail"', "Work"):
        server.imap.create(folder)
        server.append(folder, folder=folder)
    text = starter_configuration("Ada@gmail.com", root)
    local = text.replace("Host imap.gmail.com\nPort 993", f"Host 127.0.0.1\nPort {dovecot.tls_port}")
    assert local != text
    fetch(local, dovecot, server, root)
    assert counts(root) == {"[Gmail]/Sent Mail": 1, "Work": 1}


def test_a_directory_with_mail_is_refused_as_that_would_be_uploaded(tmp_path):
    deliver(make_maildir(tmp_path / "Mail") / "INBOX")
    with pytest.raises(MailsortError, match="upload"):
        starter_configuration("ada@example.org", tmp_path / "Mail")


@pytest.mark.parametrize(
    ("address", "server"),
    [("ada", None), ('a"\nTunnel x@example.org', None), ("a@example.org", "x\nTunnel y")],
)
def test_what_is_typed_cannot_add_a_line(tmp_path, address, server):
    with pytest.raises(MailsortError, match="is not a"):
        starter_configuration(address, tmp_path / "Mail", server)
