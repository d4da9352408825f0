"""`mailsort connect` takes the account from the syncer, checks the certificate and keeps no secret."""

import hashlib
import ssl
import sys

import pytest

from benchmarks.loopback import PASSWORD, make_certificate
from mailsort.errors import MailsortError
from mailsort.mailbox.opening import open_mailbox
from mailsort.server import consent
from tests.mail import make_maildir, run
from tests.moving.plans import configure
from tests.sync.programs import Mbsync, OfflineImap, Server, running_dovecot

TUNNEL = """
import os, select, socket, sys
link = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
while True:
    (source, *_), _, _ = select.select([0, link.fileno()], [], [])
    os.write(1 if source else link.fileno(), os.read(source, 65536) or sys.exit())
"""


def connect(root):
    mailbox = open_mailbox(make_maildir(root))
    (offer,) = consent.offers(mailbox)
    return consent.connect(mailbox, offer)[0]


def refusal(root):
    with pytest.raises(MailsortError) as raised:
        connect(root)
    assert not consent.offers(open_mailbox(root))[0].accepted
    return f"{raised.value.message} {raised.value.advice}"


def edit(syncer, old, new):
    assert old in syncer.config.read_text()
    syncer.config.write_text(syncer.config.read_text().replace(old, new))


@pytest.mark.parametrize(
    "account",
    [
        "Port {port}\nSSLType STARTTLS",
        "Port {port}\nTLSType None",
        'PassCmd "+echo {password}; echo a second line"\nUserCmd "echo {user}"',
        'PassCmd "echo {password}"\nAuthMechs XOAUTH2',
        'PassCmd "echo {password}"\nAuthMechs OAUTHBEARER',
        'Tunnel "{python} ~/tunnel.py {port}"\nSSLType None',
        'Tunnel "{python} ~/tunnel.py {tls_port}"',
        # The name does not match, but the file has the server's own certificate.
        "Host localhost",
    ],
)
def test_mbsyncs_ways_to_sign_in(server, root, home, account):
    (home / "tunnel.py").write_text(TUNNEL)
    facts = server.dovecot._asdict() | {"password": PASSWORD, "user": server.user, "python": sys.executable}
    Mbsync(server, root, account=account.format(**facts))
    assert "has MOVE" in connect(root)


def test_a_store_may_name_an_account_and_switch_move_off(server, root):
    syncer = Mbsync(server, root, account="DisableExtension MOVE")
    edit(syncer, "IMAPStore far", "IMAPAccount work")
    edit(syncer, "MaildirStore", "IMAPStore far\nAccount work\n\nMaildirStore")
    assert "has no MOVE" in connect(root)


@pytest.mark.parametrize("line", ["remotepassfile = ~/secret", "", f"oauth2_access_token = {PASSWORD}"])
def test_offlineimaps_places_for_the_secret(server, root, home, line):
    (home / "secret").write_text(f"{PASSWORD}\r\n")
    if not line:
        (home / ".netrc").touch(0o600)
        (home / ".netrc").write_text(f"machine 127.0.0.1 login {server.user} password {PASSWORD}\n")
    edit(OfflineImap(server, root), f"remotepass = {PASSWORD}", line)
    assert "Connected" in connect(root)


def test_python_in_offlineimaps_file_is_not_run_but_replaced_by_own_settings(server, root, home):
    edit(OfflineImap(server, root), f"remotepass = {PASSWORD}", f"remotepasseval = open('{home}/ran', 'w')")
    assert '[[servers]]\n    account = "a"\n    password_command' in refusal(root)
    configure(f'[[servers]]\naccount = "other"\npassword_command = "echo {PASSWORD}"')
    refusal(root)
    configure(f'[[servers]]\naccount = "a"\npassword_command = "echo {PASSWORD}"')
    assert "Connected" in connect(root)
    assert not (home / "ran").exists()


@pytest.mark.parametrize("trusted", ["", "CertificateFile {other}"])
def test_an_unknown_certificate_gets_no_password(server, root, relay, home, trusted):
    make_certificate(home / "other.pem", home / "key.pem")
    line = f"CertificateFile {server.dovecot.certificate}\n"
    edit(Mbsync(server, root), line, f"{trusted.format(other=home / 'other.pem')}\n".lstrip())
    assert "not trusted" in refusal(root)
    assert not any("AUTH" in command or "LOGIN" in command for command in relay.commands)


def test_a_fingerprint_is_all_that_counts_where_one_is_set(server, root):
    right = hashlib.sha1(ssl.PEM_cert_to_DER_cert(server.dovecot.certificate.read_text())).hexdigest()
    OfflineImap(server, root, remote=f"cert_fingerprint = {'0' * 40}")
    assert "not trusted" in refusal(root)
    edit(OfflineImap(server, root, remote=f"cert_fingerprint = 00, {right.upper()}"), "sslcacertfile", "#")
    assert "Connected" in connect(root)


def test_a_server_without_starttls_or_any_safe_way_to_move_is_refused(root):
    with running_dovecot(settings="ssl = no\nimap_capability = IMAP4rev1 NAMESPACE") as dovecot:
        server = Server(*dovecot)
        Mbsync(server, root, account=f"Port {server.port}\nSSLType STARTTLS")
        assert "no encryption" in refusal(root)
        Mbsync(server, root, account=f"Port {server.port}\nSSLType None")
        assert "neither MOVE nor UIDPLUS" in refusal(root)
        server.imap.logout()


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("echo wrong-sécret", "refused the password"),
        ("echo wrong-sécret; exit 7", "exited with 7"),
        (":", "nothing"),
    ],
)
def test_a_failure_names_its_cause_but_not_the_command(server, root, command, words):
    Mbsync(server, root, account=f'PassCmd "{command}"')
    assert words in (said := refusal(root))
    assert "wrong" not in said


def test_the_secret_is_neither_printed_nor_stored_nor_fetched_before_consent(server, root, home):
    syncer = Mbsync(server, make_maildir(root), account=f'PassCmd "touch ~/asked; echo {PASSWORD}"')
    shown = run("connect", maildir=root, check=False).stderr + run("status", "--json", maildir=root).stdout
    assert not (home / "asked").exists()
    shown += run("connect", "--yes", maildir=root).stderr
    assert server.user in shown
    assert PASSWORD not in shown
    files = [path for top in (home, root) for path in top.rglob("*") if path.is_file()]
    assert [path for path in files if PASSWORD.encode() in path.read_bytes()] == [syncer.config]


def test_an_unsynced_maildir_has_nothing_to_connect_to(root):
    assert "nothing to connect to" in run("connect", maildir=make_maildir(root)).stdout
    (root / "INBOX/.mbsyncstate").touch()
    assert "sync_command" in run("connect", maildir=root, check=False).stderr
