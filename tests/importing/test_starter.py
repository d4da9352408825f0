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


def test_mbsync_fetches_the_account_with_it_and_a_lost_folder_stays_on_the_server():
    root = Path.home() / "My Mail"
    with running_dovecot() as dovecot:
        server, port = Server(*dovecot), dovecot.port
        server.imap.create("Work")
        server.append("One")
        server.append("Two", folder="Work")
        printed = run("mbsyncrc", "ada@example.org", "--host", f"127.0.0.1:{port}", "--maildir", root).stdout
        # This port has no TLS, and nobody is there to type the password.
        text, changes = re.subn(
            r"(?m)^(\w+Type) IMAPS$", rf"\1 None\nAuthMechs LOGIN\nPass {PASSWORD}", printed
        )
        assert changes == 1
        (Path.home() / ".mbsyncrc").write_text(text.replace('"ada@example.org"', server.user))
        root.mkdir()
        subprocess.run([require("mbsync"), "-a"], check=True, capture_output=True)
        assert counts(root) == {"INBOX": 1, "Work": 1}
        assert "mbsync" in run("status", maildir=root).stdout

        (root / "Work").rename(root.with_name("Lost"))
        for side in ("new", "cur"):
            os.utime(root / "INBOX" / side, (time.time() - 5,) * 2)  # Or mbsync would sleep.
        subprocess.run([require("mbsync"), "-a"], check=True, capture_output=True)
        assert set(server.contents()) == {"One", "Two"}


def test_gmail_gets_its_host_and_none_of_its_views(tmp_path):
    text = starter_configuration("Ada@gmail.com", tmp_path / "Mail")
    assert "Host imap.gmail.com\n" in text
    assert 'Patterns * !"[Gmail]*"' in text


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
