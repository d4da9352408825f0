"""The real command in a real terminal, through the real clustering."""

import os
import pty
import select
import signal
import subprocess
import sys
import termios
import time
from contextlib import contextmanager, suppress

import pytest

from mailsort.proposing.editing.drafts import restore_draft
from mailsort.reading.batches import PER_WORKER
from tests.mail import counts, make_maildir, run
from tests.proposing.editing.proposals import WORDS, sizes
from tests.tui.driving import DEADLINE_SECONDS


class Terminal:
    def __init__(self, process, descriptor):
        self.process, self.descriptor, self._unread = process, descriptor, b""

    def type(self, keys):
        os.write(self.descriptor, keys.encode())

    def expect(self, text):
        self._read_until(lambda: text.encode() in self._unread)
        self._unread = self._unread.partition(text.encode())[2]

    def exit_code(self):
        self._read_until(lambda: self.process.poll() is not None)
        assert b"Traceback" not in self._unread
        return self.process.returncode

    def _read_until(self, condition):
        deadline = time.monotonic() + 2 * DEADLINE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, self._unread[-3000:]
            if select.select([self.descriptor], [], [], 0.05)[0]:
                with suppress(OSError):
                    self._unread += os.read(self.descriptor, 1 << 16)


@contextmanager
def terminal(*arguments, **environment):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(ours, (40, 140))
    environment = os.environ | {"TERM": "xterm-256color", "COLUMNS": "140", "LINES": "40"} | environment
    command = [sys.executable, "-m", "mailsort", *map(str, arguments)]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        try:
            yield Terminal(process, ours)
        finally:
            process.kill()
            os.close(ours)


@pytest.mark.parametrize("ending", ["quit", "hang up"])
def test_the_demo_sorts_the_sample_and_leaves_nothing_behind(home, tmp_path, ending):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    with terminal("demo", TMPDIR=str(scratch)) as screen:
        screen.expect("Strictness")
        screen.type("ta")
        screen.expect("Staying in")
        screen.type("y")
        screen.expect("only a copy")
        assert len(counts(next(scratch.iterdir()))) > 5
        screen.type("\x03") if ending == "quit" else screen.process.send_signal(signal.SIGHUP)
        assert screen.exit_code() == 0
    assert [*home.iterdir(), *scratch.iterdir()] == []


def test_enough_mail_for_a_pool_of_readers(tmp_path):
    root, topics = make_maildir(tmp_path / "Big"), list(WORDS.items())
    for number in range(2 * PER_WORKER):
        topic, words = topics[number % len(topics)]
        content = f"From: desk@{topic}.example\nSubject: {topic} {number}\n\n{words}\n"
        (root / f"INBOX/cur/1.{number}.test:2,S").write_text(content)
    with terminal("inbox", "--maildir", root) as screen:
        screen.expect("Strictness")
        screen.type("q")
        assert screen.exit_code() == 0


def test_reorganize_hands_over_and_quitting_keeps_the_last_edit(root, mailbox, proposal):
    with terminal("reorganize", "--folders", "2", "--loss", "0", "--maildir", root) as screen:
        screen.expect("[q]uit?")
        screen.type("r\n")
        screen.expect("Strictness")
        screen.type("rMine\r")
        screen.expect("Renamed")
        screen.type("q")
        assert screen.exit_code() == 0
    assert "Mine" in sizes(restore_draft(mailbox, proposal))
    assert counts(root) == {"INBOX": 45}


@pytest.mark.parametrize("ending", ["closed", "stalled"])
def test_it_ends_with_its_terminal_and_keeps_the_last_edit(root, mailbox, proposal, ending):
    """The terminal is not the process's controlling one, so closing it sends no signal."""
    with terminal("inbox", "--maildir", root) as screen:
        screen.expect("Strictness")
        screen.type("rMine\r")
        screen.expect("Renamed")
        screen.type("t" * 40)
        if ending == "closed":
            os.dup2(os.open(os.devnull, os.O_RDWR), screen.descriptor)
        else:
            screen.process.terminate()
        screen.process.wait(DEADLINE_SECONDS)
    assert "Mine" in sizes(restore_draft(mailbox, proposal))


def test_an_escape_and_the_key_after_it_both_count(root):
    with terminal("inbox", "--maildir", root) as screen:
        screen.expect("Strictness")
        screen.type("r")
        screen.expect("suggestion")
        screen.type("\x1b/")
        screen.expect("is:unread")


def test_the_home_screen_needs_no_numerical_library(root):
    script = """if True:
        import sys
        from mailsort.mailbox.opening import open_mailbox
        from mailsort.tui.app import MailsortApp

        async def look(pilot):
            while not pilot.app.screen.overview:
                await pilot.pause(0.05)
            pilot.app.exit()

        MailsortApp(open_mailbox()).run(headless=True, auto_pilot=look)
        print({"numpy", "scipy", "sklearn", "textual"} & set(sys.modules))
    """
    environment = os.environ | {"MAILDIR": str(root)}
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=environment, timeout=120)
        == b"{'textual'}\n"
    )


@pytest.mark.parametrize(
    ("arguments", "code", "text"),
    [
        ([], 2, "needs a terminal"),
        (["demo"], 2, "needs a terminal"),
        (["stauts"], 2, "`mailsort status`"),
        (["reorganise", "INBOX", "--yes"], 2, "Did you mean `mailsort reorganize`?"),
        (["udno", "3"], 2, "Did you mean `mailsort undo`?"),
        (["INBOX", "--yes"], 2, "No such option"),
        (["Bob"], 1, "It has: INBOX"),
        (["INBX"], 1, "Did you mean INBOX?"),
    ],
)
def test_what_cannot_open_says_why(root, arguments, code, text):
    done = run(*arguments, maildir=root, check=False)
    assert (done.returncode, text in done.stderr) == (code, True)


def test_the_maildir_may_come_before_the_command(root):
    expected = run("status", "--maildir", root).stdout
    assert run("--maildir", root, "status").stdout == run(f"--maildir={root}", "status").stdout == expected


@pytest.mark.parametrize("command", [[], ["undo"]])
def test_help_works_as_a_command(command):
    assert run("help", *command).stdout == run(*command, "--help").stdout
