"""`mailsort reorganize` as a user runs it."""

import contextlib
import json
import os
import random
import select
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from mailsort.mailbox.loading import load_messages
from mailsort.mailbox.opening import open_mailbox
from mailsort.maildir.files import list_mail
from tests.mail import compose, counts, deliver, mail_files, make_maildir, run, snapshot
from tests.proposing.mailboxes import fill, letter

SORTED = {"INBOX/Hockey": 40, "INBOX/Garden": 30, "INBOX/miscellaneous": 1}


@pytest.fixture
def root(tmp_path):
    fill(tmp_path / "Mail", {"hockey": 40, "garden": 30})
    deliver(tmp_path / "Mail/INBOX", compose("Lunch?", "Zucchini fritters.", message_id=None))
    return tmp_path / "Mail"


def test_accepting_moves_the_mail_and_undo_restores_it(root):
    before = snapshot(root)
    run("reorganize", "INBOX", "--yes", maildir=root)
    assert counts(root) == SORTED
    run("undo", "--yes", maildir=root)
    assert snapshot(root) == before


@pytest.mark.parametrize("options", [[], ["--dry-run"], ["--json"]])
def test_nothing_changes_without_an_answer(root, options):
    before = sorted(root.rglob("*"))
    assert "INBOX/Hockey" in run("reorganize", "INBOX", *options, maildir=root).stdout
    assert sorted(root.rglob("*")) == before


def test_each_folder_is_described(root):
    hockey = json.loads(run("reorganize", "--json", maildir=root).stdout)["folders"][0]
    assert (hockey["name"], hockey["messages"], hockey["terms"][0]["word"]) == ("INBOX/Hockey", 40, "hockey")
    assert len(hockey["names"]) == len(hockey["subjects"]) == 3
    assert hockey["senders"][0]["sender"].startswith("hockey")


def test_a_saved_plan_does_the_same(root, tmp_path):
    run("reorganize", "--save", tmp_path / "plan.json", maildir=root)
    assert counts(root) == {"INBOX": 71}
    run("apply", tmp_path / "plan.json", "--yes", maildir=root)
    assert counts(root) == SORTED


def test_the_bin_can_be_left_in_place(root):
    run("reorganize", "--yes", "--keep-misc", maildir=root)
    assert counts(root) == {"INBOX/Hockey": 40, "INBOX/Garden": 30, "INBOX": 1}


@pytest.mark.parametrize("options", [[], ["--keep-misc"]])
def test_a_second_run_moves_nothing(root, options):
    run("reorganize", "--yes", *options, maildir=root)
    before = mail_files(root)
    run("reorganize", "--yes", *options, maildir=root)
    assert mail_files(root) == before


def test_a_later_run_fills_the_accepted_folders_and_adds_one_for_a_new_topic(root):
    run("reorganize", "--yes", maildir=root)
    fill(root, {"hockey": 10, "telescope": 25}, seed=1)
    run("reorganize", "--yes", maildir=root)
    after = counts(root)
    assert (after["INBOX/Telescope"], after["INBOX/Garden"]) == (25, 30)
    assert after["INBOX/Hockey"] >= 48


def test_a_message_that_the_user_put_back_stays(root):
    run("reorganize", "--yes", maildir=root)
    back = next((root / "INBOX/Hockey/cur").iterdir()).rename(root / "INBOX/cur/1.back:2,S")
    run("reorganize", "--yes", maildir=root)
    assert back.exists()


def test_a_message_whose_filing_was_undone_stays(root):
    # Beside only two folders, filing would not trust a new sender.
    fill(root, {"telescope": 25, "mortgage": 25}, seed=2)
    run("reorganize", "--yes", maildir=root)
    deliver(root / "INBOX", letter("hockey", random.Random(1), sender="hockey1@example.org"), new=True)
    run("sort", maildir=root)
    assert "INBOX" not in counts(root)
    run("undo", "--yes", maildir=root)
    run("reorganize", "--yes", maildir=root)
    assert counts(root) == SORTED | {"INBOX": 1, "INBOX/Telescope": 25, "INBOX/Mortgage": 25}


@pytest.mark.parametrize(("count", "sentence"), [(0, "INBOX is empty"), (3, "only 3 messages")])
def test_too_little_mail_gets_a_sentence(tmp_path, count, sentence):
    fill(tmp_path / "Mail", {"hockey": count})
    assert sentence in run("reorganize", "--yes", maildir=tmp_path / "Mail").stdout


def test_the_output_says_when_there_is_no_structure(tmp_path):
    fill(tmp_path / "Mail", {None: 80})
    assert "no clear groups" in run("reorganize", maildir=tmp_path / "Mail").stdout


def test_an_unreadable_file_is_named_and_stays(root):
    broken = deliver(root / "INBOX", b"\x1f\x8b\x08 cut off")
    assert broken.name in run("reorganize", "--yes", maildir=root).stdout
    assert counts(root) == SORTED | {"INBOX": 1}


def test_escape_sequences_in_mail_do_not_reach_the_terminal(tmp_path):
    root, chance = make_maildir(tmp_path / "Mail"), random.Random(0)
    for topic in ["hockey", "garden"] * 20:
        subject = f"=?utf-8?q?{topic}_=1B]0;title=07_[bold]_{chance.random()}?="
        deliver(root / "INBOX", f"Subject: {subject}\n".encode() + letter(topic, chance, subject=None))
    shown = run("reorganize", "--details", maildir=root).stdout
    assert "[bold]" in shown
    assert not {"\x1b", "\x07"} & set(shown)


@pytest.mark.parametrize(
    "options",
    [["--loss", "2"], ["--loss", "nan"], ["--folders", "0"], ["--seed", "-1"], ["--yes", "--dry-run"]],
)
def test_wrong_usage_exits_with_2(root, options):
    done = run("reorganize", *options, maildir=root, check=False)
    assert done.returncode == 2
    assert options[0] in done.stderr


def test_a_message_is_read_once_whatever_its_flags_and_folder(root):
    def stages():
        seen = set()
        files = [file for path in mailbox.tree.paths().values() for file in list_mail(path)]
        load_messages(open_mailbox(root), files, lambda stage, *_: seen.add(stage))
        return seen

    mailbox = open_mailbox(root)
    assert stages() == {"Reading mail"}
    for path in mail_files(root)[:5]:
        path.rename(f"{path}T")
    run("reorganize", "--yes", maildir=root)
    mailbox = open_mailbox(root)
    assert stages() == set()


def test_ctrl_c_stops_cleanly(root):
    before = snapshot(root)
    user, terminal = os.openpty()
    command = [sys.executable, "-m", "mailsort", "reorganize", "--maildir", root]
    process = subprocess.Popen(
        command,
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        # A shell's background jobs ignore the signal, and so would their children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        shown = b""
        while b"[q]uit" not in shown:
            assert select.select([user], [], [], 60)[0], shown
            shown += os.read(user, 4096)
        # Python misses a signal that comes just before it starts to read a line, so a user presses again.
        for _ in range(10):
            process.send_signal(signal.SIGINT)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(6)
        assert process.returncode == 130
    finally:
        process.kill()
    assert b"Traceback" not in os.read(user, 65536)
    assert snapshot(root) == before


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_shells_get_a_completion_script(shell, monkeypatch):
    monkeypatch.setenv("_MAILSORT_COMPLETE", f"{shell}_source")
    command = Path(sys.executable).with_name("mailsort")
    assert "_MAILSORT_COMPLETE" in subprocess.check_output([command], text=True)
