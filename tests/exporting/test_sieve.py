"""The script, compiled and run by Dovecot's own tools."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from mailsort.errors import MailsortError
from mailsort.exporting.sieve import sieve_script
from mailsort.filing.destinations import learn
from mailsort.mailbox.opening import open_mailbox
from tests.filing.rule_cases import CASES
from tests.filing.topics import configure
from tests.mail import compose, deliver, make_folder, make_maildir, run, snapshot

pytestmark = pytest.mark.skipif(not shutil.which("sieve-test"), reason="needs Dovecot's Sieve tools")


@pytest.fixture
def root(tmp_path):
    return make_maildir(tmp_path / "Mail", "A", "B")


@pytest.fixture
def server():
    """Gives the folders in which Dovecot would store a message."""
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        home.chmod(0o777)  # Run by root, the tools act as nobody.
        user = "mail_uid = nobody\nmail_gid = nogroup\n" if os.getuid() == 0 else ""
        plugin = f"plugin {{\nsieve = file:{home};active={home}/active\n}}\n"
        (home / "conf").write_text(f"ssl = no\nmail_location = maildir:{home}/mail\n{user}{plugin}")

        def tool(program, *files):
            command = [program, "-c", home / "conf", *(home / file for file in files)]
            done = subprocess.run(command, env=os.environ | {"HOME": name}, capture_output=True)
            assert (done.returncode, b"warning" in done.stderr) == (0, False), done.stderr
            return done.stdout.decode()

        def store(script, message, including=""):
            (home / "mailsort.sieve").write_text(script)
            (home / "own.sieve").write_text(including)
            (home / "message").write_bytes(message)
            for binary in home.glob("*.svbin"):
                binary.unlink()
            tool("sievec", "mailsort.sieve", "checked.svbin")
            printed = tool("sieve-test", "own.sieve" if including else "mailsort.sieve", "message")
            return re.findall("store message in folder: (.*)", printed)

        yield store


def script(root):
    return sieve_script(open_mailbox(root)).text


def fill(root, folder, count=12, **headers):
    for _ in range(count):
        deliver(make_folder(root / folder), compose(**headers))


@pytest.mark.parametrize(("conditions", "headers", "matches"), CASES)
def test_the_server_reads_a_rule_as_filing_does(root, server, conditions, headers, matches):
    configure(f'rules = [{{{conditions}, folder = "A"}}]')
    assert server(script(root), compose(**headers)) == ["A" if matches else "INBOX"]


def test_rules_keep_their_precedence_and_go_before_what_is_settled(root, server):
    fill(root, "B", list_id="<dev.example>", sender="x@y.example")
    configure(
        'rules = [{domain = "example.org", folder = "A"}, {from = "boss@example.org", folder = "INBOX"}]'
    )
    text, senders = script(root), ("boss@example.org", "ada@example.org", "x@y.example")
    stored = [server(text, compose(sender=sender, list_id="<dev.example>")) for sender in senders]
    assert stored == [["INBOX"], ["A"], ["B"]]


def test_the_command_prints_what_is_settled_with_its_record(root, server):
    fill(root, "B", 1, list_id="<dev.example>", date="1 Jan 2000 00:00 +0000")
    fill(root, "A", 39, list_id="Dev <dev.example>")
    fill(root, "B", sender="news@shop.example")
    before, text = snapshot(root), run("export", "sieve", maildir=root).stdout
    assert "# The list dev.example: 40 messages, precision 97%" in text
    assert server(text, compose(list_id="Development\t<Dev.example>")) == ["A"]
    assert server(text, compose(sender="Shop <NEWS@shop.example>")) == ["B"]
    assert server(text, compose(sender="news@shop.example", list_id="<other.example>")) == ["INBOX"]
    assert snapshot(root) == before


SENDER = "hello@larch.example"
SPOILERS = {
    "split": lambda root: fill(root, "B", 2, sender=SENDER, date="1 Jan 2000 00:00 +0000"),
    "left": lambda root: fill(root, "INBOX", 2, sender=SENDER),
    "code": lambda root: fill(root, "A", 1, sender=SENDER, subject="Your verification code"),
    "deleted code": lambda root: fill(root, "Trash", 1, sender=SENDER, subject="Your verification code"),
    "bank": lambda root: fill(root, "A", 6, sender=SENDER, subject="Your account this month"),
    "replies": lambda root: fill(root, "A", 1, sender=SENDER, references="<mine@example.org>"),
    "written to": lambda root: fill(root, "Sent", 1, to=SENDER),
    "once read": lambda root: configure("folders.A.once_read = true"),
    "never": lambda root: configure('never = "A"'),
    "no destination": lambda root: learn(open_mailbox(root), ["B"]),
}


@pytest.mark.parametrize("spoiler", SPOILERS)
def test_a_sender_that_is_unsettled_or_may_have_to_wait_is_left_out(root, server, spoiler):
    fill(root, "A", sender=SENDER)
    assert server(script(root), compose(sender=SENDER)) == ["A"]
    SPOILERS[spoiler](root)
    assert server(script(root), compose(sender=SENDER)) == ["INBOX"]


def test_one_late_move_unsettles_a_list(root):
    fill(root, "A", 30, list_id="<dev.example>", date="1 Jan 2000 00:00 +0000")
    fill(root, "B", 1, list_id="<dev.example>")
    assert 'fileinto "' not in script(root)


@pytest.mark.parametrize("name", ['x";discard;#', "back\\", "a*b?c", "*/}", "${x}", "\x1b[2J", "bücher"])
def test_hostile_text_stays_text(root, server, name):
    folder = 'Bü"ro\\ & Co; stop'
    fill(root, folder, list_id=f"<{name}>")
    fill(root, "A", list_id="<plain.example>")
    text = script(root)
    assert "\x1b" not in text
    assert server(text, compose(list_id="<axxbxc>")) == ["INBOX"]
    assert server(text, compose(list_id="<plain.example>")) == ["A"]
    if name not in ("${x}", "\x1b[2J"):
        assert server(text, compose(list_id=f"<{name}>")) == [folder]


def test_a_control_character_in_a_rule_is_refused(root):
    configure('rules = [{subject = "a\\u0000b", folder = "A"}]')
    with pytest.raises(MailsortError, match="control character"):
        script(root)


def test_folders_are_spelled_as_the_server_does(tmp_path, server):
    root = make_folder(tmp_path / "Maildir")
    (root / "dovecot-uidlist").write_text("3 V1 N1\n")
    fill(root, ".Listen.B&APw-ro", list_id="<dev.example>")
    assert server(script(root), compose(list_id="<dev.example>")) == ["Listen.Büro"]


def test_it_can_be_included_as_the_manual_shows(root, server):
    fill(root, "A", list_id="<dev.example>")
    manual = (Path(__file__).parents[2] / "docs/exporting.md").read_text()
    (own,) = (block for block in re.findall("```sieve\n(.*?)```", manual, re.DOTALL) if "include" in block)
    assert server(script(root), compose(list_id="<dev.example>"), own) == ["A"]
    assert server(script(root), compose(list_id="<dev.example>", x_spam_flag="YES"), own) == ["Junk"]


def test_each_account_has_its_own_script(tmp_path, server):
    for account in ("home", "work"):
        fill(make_maildir(tmp_path / "Mail" / account), account.title(), list_id="<dev.example>")
    assert "home/INBOX, work/INBOX" in run("export", "sieve", maildir=tmp_path / "Mail", check=False).stderr
    text = run("export", "sieve", "work/INBOX", maildir=tmp_path / "Mail").stdout
    assert server(text, compose(list_id="<dev.example>")) == ["Work"]
