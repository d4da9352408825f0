"""`learn`, `sort`, `explain`, `history` and `status`, as a user runs them."""

import json
import subprocess
import sys

import pytest

from tests.filing.topics import FOLDERS, about, arrive, configure, folder_of, move, path_of, sort
from tests.mail import make_folder, run


def status(root):
    return json.loads(run("status", "--json", maildir=root).stdout)


def test_learn_takes_ordinary_folders_once_the_user_agrees(unlearned):
    for name in ("Sent", "Papierkorb", "INBOX/miscellaneous"):
        make_folder(unlearned / name)
    assert run("learn", maildir=unlearned, check=False).returncode == 2
    assert "does not file mail in Sent" in run("learn", "sent", maildir=unlearned, check=False).stderr
    assert "Did you mean Bank" in run("learn", "Bnak", maildir=unlearned, check=False).stderr
    assert "No folder is a destination" in run("sort", maildir=unlearned).stderr
    assert json.loads(run("learn", "--yes", "--json", maildir=unlearned).stdout)["learned"] == sorted(FOLDERS)
    run("learn", "--forget", "choir", maildir=unlearned)
    assert status(unlearned)["destinations"] == ["Bank", "Garden"]


def test_sort_reports_and_history_digests_with_unread_mail_first(root):
    unread = arrive(root, "Bank", subject="balance \x1b[31m[bold]statement")
    read = arrive(root, "Choir")
    assert "Would file 2 of 2 messages." in run("sort", "-n", maildir=root).stdout
    printed = run("sort", maildir=root).stdout
    assert "Filed 2 of 2 messages." in printed
    move(root, read, "Choir")
    digest = run("history", "--since", "1h", maildir=root).stdout
    assert digest.startswith("Bank: 1 filed, 1 unread")
    assert "Choir: 1 filed, 0 unread" in digest
    assert "[bold]statement" in digest
    assert "\x1b" not in printed + digest
    first = json.loads(run("history", "--json", maildir=root).stdout)["filings"][0]
    assert first["path"] == str(path_of(root, unread))
    assert "office@bank.example" in first["reason"]


@pytest.mark.parametrize(("new", "unwanted"), [(False, "numpy"), (True, "sklearn")])
def test_sort_imports_no_more_than_it_needs(root, new, unwanted):
    content = arrive(root, "Bank") if new else None
    command = [sys.executable, "-X", "importtime", "-m", "mailsort", "sort", "--maildir", root]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "mailsort.filing.sorting" in done.stderr
    assert unwanted not in done.stderr
    assert folder_of(root, content) == "Bank" if new else not done.stdout


def test_the_hook_runs_once_for_a_batch_and_may_run_mailsort(root, tmp_path):
    log = tmp_path / "hook.log"
    script = f'echo ran >> "{log}"; "{sys.executable}" -m mailsort sort --maildir "{root}"'
    configure(f"after_move = {json.dumps(['sh', '-c', script])}")
    for topic in FOLDERS:
        arrive(root, topic)
    assert not run("sort", maildir=root).stderr
    assert log.read_text() == "ran\n"


def test_explain_tells_the_story_of_a_message(root):
    content = arrive(root, "Bank", message_id="<One@bank.example>")
    assert "would now go to Bank" in run("explain", path_of(root, content), maildir=root).stdout
    sort(root)
    filed = run("explain", "<One@bank.example>", maildir=root).stdout
    assert "mailsort filed it in Bank (run 1). The last 12 messages from office@bank.example" in filed
    move(root, content, "Garden")
    moved = json.loads(run("explain", "id:one@bank.example", "--json", maildir=root).stdout)
    assert moved["folder"] == "Garden"
    assert moved["story"][1:] == ["You moved it from Bank to Garden.", "mailsort will not file it again."]


def test_explain_takes_a_file_from_elsewhere_and_names_what_is_wrong(root, tmp_path):
    (saved := tmp_path / "saved.eml").write_bytes(about("Sailing"))
    assert "would now stay in the inbox" in run("explain", saved, maildir=root).stdout
    saved.write_bytes(b"")
    assert "it is empty" in run("explain", saved, maildir=root, check=False).stderr
    assert "no message with that Message-ID" in run("explain", "%", maildir=root, check=False).stderr


def test_status_suggests_a_reorganize_and_names_a_broken_rule(root):
    configure('rules = [{domain = "x.example", folder = "Nowhere"}]')
    for _ in range(10):
        arrive(root, "Sailing")
    run("sort", maildir=root)
    printed = run("status", maildir=root).stdout
    assert "10 messages left in INBOX look like a new group" in printed
    assert "A rule names Nowhere" in printed
    assert "not running" in printed
