"""Filing beside a real syncer, with the user's corrections made on the server."""

import pytest

from mailsort.filing.destinations import learn
from mailsort.mailbox.opening import open_mailbox
from tests.filing.topics import FOLDERS, WORDS, about, address, sort
from tests.mail import run
from tests.sync.programs import Mbsync, OfflineImap, Server, running_dovecot


@pytest.fixture(scope="module")
def dovecot():
    with running_dovecot() as started:
        yield started


@pytest.mark.parametrize("program", [Mbsync, OfflineImap])
def test_filings_reach_the_server_and_corrections_come_back(dovecot, tmp_path_factory, program):
    server, root = Server(*dovecot), tmp_path_factory.mktemp("m") / "Mail"
    for topic in FOLDERS:
        server.imap.create(topic)
        for number in range(8):
            server.imap.append(topic, r"(\Seen)", None, about(topic, subject=f"{topic} {number}"))
    syncer = program(server, root)
    syncer.sync()
    run("connect", "--yes", maildir=root)
    learn(open_mailbox(root), FOLDERS)

    def arrive(subject, topic):
        server.append(subject, body=WORDS[topic], sender=address(topic))
        syncer.sync()
        report = sort(root)
        syncer.sync()
        return report, server.contents()[subject][0]

    def move_last(source, target):
        server.imap.select(source)
        assert server.imap.xatom("MOVE", "*", target)[0] == "OK"

    assert arrive("statement", "Bank")[1] == "Bank"
    assert arrive("concert", "Choir")[1] == "Choir"
    move_last("Bank", "Garden")
    move_last("Choir", "INBOX")
    report, reached = arrive("statement again", "Bank")
    assert (reached, [message.subject for message in report.messages]) == ("Garden", ["statement again"])
    assert server.contents()["concert"][0] == "INBOX"
    server.imap.logout()
