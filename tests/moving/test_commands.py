import json
import os
import pty
import select
import subprocess
import sys
import time

import pytest

from mailsort.moving.apply import apply
from mailsort.moving.plan import FILING
from tests.mail import compose, counts, deliver, make_folder, run
from tests.moving.plans import configure, plan_for, saved_plan


@pytest.fixture
def plan(mailbox, tmp_path):
    return saved_plan(mailbox, {"INBOX/Cats": "cats", "INBOX/Dogs": "dogs"}, tmp_path / "plan.json")


def converse(root, arguments, *exchanges):
    """Runs the command at a terminal. At each cue, types the answer or calls it with the process."""
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "mailsort", *arguments, "--maildir", root]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        screen, waiting, deadline = b"", list(exchanges), time.monotonic() + 60
        while True:
            if not select.select([ours], [], [], 60)[0] or time.monotonic() > deadline:
                process.kill()
            try:
                chunk = os.read(ours, 4096)
            except OSError:
                break
            if not chunk:
                break
            screen += chunk
            if waiting and waiting[0][0].encode() in screen:
                answer = waiting.pop(0)[1]
                answer(process) if callable(answer) else os.write(ours, f"{answer}\n".encode())
    os.close(ours)
    return process.returncode, screen.decode()


def test_apply_history_and_undo_tell_one_story(root, plan):
    assert "mailsort undo 1" in run("apply", plan, maildir=root).stdout
    assert "reorganize INBOX: 6 messages moved" in run("history", maildir=root).stdout
    assert "--yes" in run("undo", maildir=root, check=False).stderr
    assert counts(root) == {"INBOX/Cats": 3, "INBOX/Dogs": 3}
    undone = json.loads(run("undo", "1", "--folder", "cats", "--yes", "--json", maildir=root).stdout)
    assert undone["moved"] == {"INBOX": 3}
    listed = json.loads(run("history", "--json", "--since", "1h", maildir=root).stdout)["runs"]
    assert [(each["kind"], each["taken_back"]) for each in listed] == [("undo", 0), ("reorganize", 3)]
    assert run("apply", maildir=root).stdout == "No plan is pending.\n"


def test_at_a_terminal_the_default_answer_is_no(root, plan):
    code, screen = converse(root, ["apply", plan], ("Move 6 messages?", ""))
    assert (code, counts(root)) == (0, {"INBOX": 6})
    assert f"{root}/INBOX/Cats" in screen


def test_at_a_terminal_the_layout_is_asked_for_and_a_sync_is_waited_for(root, plan):
    def sync(process):
        for folder in ("INBOX.Cats", "INBOX.Dogs"):
            (root / folder / ".uidvalidity").write_text("7\n0\n")
            (root / folder / ".mbsyncstate").write_text("FarUidValidity 5\nNearUidValidity 7\n")

    (root / "INBOX/.uidvalidity").touch()
    configure('moves = "local"')
    assert "Set `layout`" in run("apply", plan, maildir=root, check=False).stderr
    code, _ = converse(root, ["apply", plan], ("Layout:", "2"), ("Move 6", "y"), ("keeps the plan", sync))
    assert (code, counts(root)) == (0, {"INBOX.Cats": 3, "INBOX.Dogs": 3})


def test_the_digest_shows_mail_as_plain_text(root, mailbox):
    deliver(root / "INBOX", b"From: Eve <e@example.org>\nSubject: =?utf-8?q?=1B[31m[red]_x?=\n\n", new=True)
    deliver(root / "INBOX", compose("[red] read"))
    make_folder(root / "Odd")
    apply(mailbox, plan_for(mailbox, {"Odd": "[red]"}, kind=FILING))
    heading, unread, read, _ = run("history", "--since", "today", maildir=root).stdout.splitlines()
    assert heading == "Odd: 2 filed, 1 unread"
    assert unread.startswith("  *")
    assert "[31m[red] x" in unread
    assert "\x1b" not in unread
    assert "[red] read" in read


def test_a_locale_that_lacks_a_character_stops_nothing_or_is_named(root, mailbox, monkeypatch):
    deliver(root / "INBOX", compose("Grüße 日本", "odd"))
    make_folder(root / "Odd")
    apply(mailbox, plan_for(mailbox, {"Odd": "odd"}, kind=FILING))
    monkeypatch.setenv("PYTHONIOENCODING", "latin-1")
    assert "Grüße ??" in run("history", "--since", "1h", maildir=root, encoding="latin-1").stdout
    if sys.platform == "linux":
        configure('maildir = "~/Mäil"')
        for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
            monkeypatch.setenv(name, value)
        assert "UTF-8 locale" in run("status", check=False).stderr


def test_status_reports_as_json(root):
    found = json.loads(run("status", "--json", maildir=root).stdout)
    assert (found["maildir"], found["accounts"][0]["layout"], found["problems"]) == (str(root), "nested", [])
