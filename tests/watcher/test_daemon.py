"""The real watcher, as a process."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time

import pytest

from mailsort.filing.destinations import learn
from mailsort.filing.watcher_lock import watcher_state
from mailsort.mailbox.opening import open_mailbox
from tests.filing.topics import FOLDERS, about, arrive, configure, foldered, move
from tests.mail import counts, deliver, mail_files, make_folder, run, snapshot

# Below the watcher's timer, so that only an event can explain a success.
DEADLINE_SECONDS = 55


class Daemon:
    def __init__(self, root, log, *options):
        self.root, self._log = root, log
        with log.open("wb") as file:
            command = [sys.executable, "-m", "mailsort", "watch", "--maildir", root, *options]
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=file)
        self.logs("Watching")

    @property
    def log(self):
        return self._log.read_text()

    def wait(self, condition, pause=0.05):
        deadline = time.monotonic() + DEADLINE_SECONDS
        while not condition():
            assert self.process.poll() is None, self.log
            assert time.monotonic() < deadline, self.log
            time.sleep(pause)

    def logs(self, text, times=1):
        self.wait(lambda: self.log.count(text) >= times)

    def files(self, content, folder):
        self.wait(lambda: any(path.read_bytes() == content for path in mail_files(self.root / folder)))

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        code = self.process.wait(DEADLINE_SECONDS)
        assert "Traceback" not in self.log
        return code


@pytest.fixture
def root(tmp_path):
    root = foldered(tmp_path / "Mail")
    learn(open_mailbox(root), FOLDERS)
    return root


@pytest.fixture
def start(tmp_path):
    started = []

    def start(root, *options):
        started.append(Daemon(root, tmp_path / f"{len(started)}.log", *options))
        return started[-1]

    yield start
    for daemon in started:
        daemon.process.kill()
        daemon.process.wait()


def test_deliveries_by_rename_and_by_link_are_filed(root, start):
    daemon = start(root)
    daemon.files(arrive(root, "Bank"), "Bank")
    deliver(root / "INBOX", read := about("Choir"))
    daemon.files(read, "Choir")
    (draft := root / "INBOX/tmp/1.linked").write_bytes(linked := about("Garden"))
    os.link(draft, root / "INBOX/new/1.linked")
    draft.unlink()
    daemon.files(linked, "Garden")
    assert daemon.stop() == 0
    assert daemon.log.endswith("Stopped.\n")


def test_a_correction_counts_without_a_restart_and_after_one(root, start):
    daemon = start(root)
    daemon.files(first := arrive(root, "Bank"), "Bank")
    move(root, first, "Garden")
    deliver(root / "INBOX", second := first.replace(b"Id: <", b"Id: <2."), new=True)
    daemon.files(second, "Garden")
    daemon.files(returned := arrive(root, "Choir", sender="alto@choir.example"), "Choir")
    assert daemon.stop(signal.SIGINT) == 0
    move(root, returned, "INBOX")
    deliver(root / "INBOX", third := first.replace(b"Id: <", b"Id: <3."), new=True)
    start(root).files(third, "Garden")
    assert snapshot(root)[returned][0] == "INBOX"


def test_a_kill_in_the_middle_of_a_burst_loses_nothing(root, start):
    daemon = start(root)
    for topic in FOLDERS * 200:
        arrive(root, topic)
    daemon.wait(lambda: os.listdir(root / "Bank/new"), pause=0)
    daemon.stop(signal.SIGKILL)
    assert watcher_state(open_mailbox(root)) is None
    assert len(snapshot(root)) == 636
    daemon = start(root)
    daemon.wait(lambda: "INBOX" not in counts(root))
    daemon.stop()
    assert counts(root) == dict.fromkeys(FOLDERS, 212)
    assert len(json.loads(run("history", "--since", "1d", "--json", maildir=root).stdout)["filings"]) == 600


def test_there_is_one_watcher_and_other_commands_work_beside_it(root, start):
    daemon = start(root)
    second = run("watch", maildir=root, check=False)
    assert (second.returncode, f"process {daemon.process.pid}" in second.stderr) == (1, True)
    assert f"process {daemon.process.pid}" in run("status", maildir=root).stdout
    daemon.files(content := arrive(root, "Bank"), "Bank")
    run("undo", "--yes", maildir=root)
    run("sort", maildir=root)
    daemon.files(arrive(root, "Choir"), "Choir")
    assert snapshot(root)[content][0] == "INBOX"


def test_it_learns_in_the_background_when_the_model_is_gone(root, start):
    shutil.rmtree(open_mailbox(root).cache_path.parent)
    content = arrive(root, "Bank")
    daemon = start(root)
    daemon.files(content, "Bank")
    assert "Learning your folders" in daemon.log


def test_it_starts_filing_when_folders_are_learned(tmp_path, start):
    root = foldered(tmp_path / "Mail")
    daemon = start(root)
    daemon.logs("No folder is a destination")
    learn(open_mailbox(root), FOLDERS)
    daemon.files(arrive(root, "Bank"), "Bank")


@pytest.mark.parametrize("part", ["INBOX/new", "INBOX"])
def test_a_replaced_directory_is_watched_again(root, start, part):
    daemon = start(root)
    daemon.files(arrive(root, "Bank"), "Bank")
    shutil.rmtree(root / part)
    make_folder(root / "INBOX")
    for _ in range(3):
        daemon.files(arrive(root, "Bank"), "Bank")


def test_mail_is_filed_though_its_event_was_lost(root, start):
    daemon = start(root)
    daemon.files(arrive(root, "Bank"), "Bank")
    daemon.process.send_signal(signal.SIGSTOP)
    names = [root / "INBOX/new/.one", root / "INBOX/new/.other"]
    names[0].touch()
    for turn in range(9000):  # Twice that is more than the 16,384 events that Linux queues.
        names[turn % 2].rename(names[1 - turn % 2])
    content = arrive(root, "Choir")
    daemon.process.send_signal(signal.SIGCONT)
    daemon.files(content, "Choir")


def test_a_broken_config_pauses_filing_until_it_is_mended(root, start):
    daemon = start(root)
    configure("rules = [")
    arrive(root, "Offers")  # Wakes it, and may be seen by a look that has read the old configuration.
    daemon.logs("not valid TOML")
    content = arrive(root, "Bank")
    configure('rules = [{domain = "bank.example", folder = "Garden"}]')
    daemon.files(content, "Garden")
    assert daemon.log.count("not valid TOML") == 1


def test_a_slow_hook_holds_up_neither_filing_nor_stopping(root, start, tmp_path):
    runs, gate = tmp_path / "runs", tmp_path / "gate"
    script = f'echo >> "{runs}"; for _ in $(seq 1200); do [ -e "{gate}" ] && break; sleep 0.1; done; exit 7'
    configure(f"after_move = {json.dumps(['sh', '-c', script])}")
    daemon = start(root)
    for topic in FOLDERS:
        daemon.files(arrive(root, topic), topic)
    daemon.wait(runs.exists)
    assert daemon.stop() == 0
    assert runs.read_text() == "\n"
    gate.touch()
    start(root).logs("`after_move` exited with 7")
    assert runs.read_text() == "\n\n"


def test_the_log_says_why_mail_stays(root, start):
    daemon = start(root)
    arrive(root, "Bank", subject="Your verification code", date=None)
    daemon.logs("stays in INBOX. It looks like an unread one-time code.")


def test_a_dry_run_logs_each_message_once(root, start):
    daemon = start(root, "--dry-run")
    arrive(root, "Bank")
    daemon.logs("to Bank")
    arrive(root, "Choir")
    daemon.logs("to Choir")
    assert daemon.log.count("to Bank") == 1
    assert counts(root)["INBOX"] == 2


def test_it_suggests_a_reorganize_for_a_new_group(root, start):
    daemon = start(root)
    for _ in range(10):
        arrive(root, "Sailing")
    daemon.logs("look like a new group")
