"""Times the UI's first frame, and each key on the proposal for a Maildir's INBOX.

    python benchmarks/ui.py MAILDIR

It runs the real command in a pseudo-terminal of 160x48. A key has answered when its result is drawn,
and has settled with the last frame that follows, which brings slow details such as a folder's terms. The
yardstick is a Textual app that only fills the screen with text. No mail is moved, and no draft is kept.
"""

import os
import pty
import select
import subprocess
import sys
import tempfile
import termios
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import median

ROUNDS = 3
QUIET_SECONDS = 0.6
BARE_APP = """
from textual.app import App
from textual.widgets import Static

class Bare(App):
    def compose(self):
        yield Static("Ready")

    def on_key(self, event):
        self.query_one(Static).update(f"{event.time} " * 400)

Bare().run()
"""
ESCAPE = "\x1b"
KEYS = [
    # Its name, the key, and a text that shows that it has answered. The last keys undo all the edits.
    ("last row", "G", "message"),
    ("first folder", "g", "messages"),
    ("next folder", "j", "messages"),
    *[("fold all", "z", "Folder")] * 2,
    ("open jump", "f", "Jump to"),
    ("jump", "\r", "Strictness"),
    ("stricter", "]", "Strictness"),
    ("less strict", "[", "Strictness"),
    ("fewer folders", "-", "Joined"),
    ("more folders", "+", "Split"),
    ("undo", "u", "Undone"),
    ("redo", "U", "Redone"),
    ("open rename", "r", "suggestion"),
    ("type a name", "X", "as typed"),
    ("rename", "\r", "Renamed"),
    ("open put under", "p", "name a new one"),
    *[("type a name", letter, "new folder") for letter in "QQ"],
    ("put under", "\r", "Moved"),
    ("leave alone", "x", "alone"),
    ("leave alone", "x", "Restored"),
    ("open merge", "m", "name a new one"),
    ("merge", "\r", "Merged"),
    ("to the messages", "\t", "▌"),
    ("next message", "j", "→"),
    ("next page", "\x06", "→"),
    *[("select", " ", "✓")] * 2,
    ("open move", "m", "Move to"),
    ("move", "\r", "sent to"),
    ("last message", "G", "→"),
    *[("order", "o", "first")] * 3,
    ("read", "\r", "Message"),
    ("close", ESCAPE, "Strictness"),
    ("open search", "/", "is:unread"),
    *[("search, each letter", letter, "with “") for letter in "err"],
    ("end search", ESCAPE, "messages"),
    ("first question", "i", "belong"),
    *[("next question", "1", "Sent to"), ("next question", "2", "Sent to")] * 2,
    ("skip a question", "s", "Skipped"),
    ("close", ESCAPE, "Strictness"),
    ("open accept", "a", "Yes (y)"),
    ("close", "n", "Strictness"),
    ("help", "?", "Help"),
    ("close", ESCAPE, "Strictness"),
    *[("undo", "u", "Undone")] * 14,
]


class Terminal:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def wait_for(self, text: str, seconds: float = 900) -> None:
        seen = b""
        while not seen or text.encode() not in seen:
            if not (chunk := self._read(seconds)):
                sys.exit(f"The screen never showed {text!r}. The Maildir needs a few thousand messages.")
            seen = seen[-100:] + chunk

    def press(self, key: str, answer: str) -> tuple[float, float]:
        """The seconds to the answer, and until the screen has settled."""
        start = time.perf_counter()
        os.write(self._descriptor, key.encode())
        self.wait_for(answer, 10)
        return time.perf_counter() - start, self.settle() - start

    def settle(self) -> float:
        last = time.perf_counter()
        while self._read(QUIET_SECONDS):
            last = time.perf_counter()
        return last

    def _read(self, seconds: float) -> bytes:
        ready = select.select([self._descriptor], [], [], seconds)[0]
        return os.read(self._descriptor, 1 << 20) if ready else b""


@contextmanager
def running(*arguments: str) -> Iterator[Terminal]:
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(ours, (48, 160))
    with tempfile.TemporaryDirectory() as state:
        environment = os.environ | {"XDG_STATE_HOME": state, "COLUMNS": "160", "LINES": "48"}
        environment |= {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
        command = [sys.executable, *arguments]
        with subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment
        ) as process:
            os.close(theirs)
            try:
                yield Terminal(ours)
            finally:
                process.kill()
                os.close(ours)


def first_frame(text: str, *arguments: str) -> float:
    def once() -> float:
        start = time.perf_counter()
        with running(*arguments) as terminal:
            terminal.wait_for(text)
            return time.perf_counter() - start

    return median(once() for _ in range(ROUNDS))


def time_keys(*arguments: str) -> dict[str, list[tuple[float, float]]]:
    times = defaultdict(list)
    with running(*arguments) as terminal:
        terminal.wait_for("Strictness")
        terminal.settle()
        for _ in range(ROUNDS):
            for name, key, answer in KEYS:
                times[name].append(terminal.press(key, answer))
    return times


def main(maildir: str) -> None:
    command = ["-m", "mailsort", "--maildir", maildir]
    ours, bare = first_frame("Folders", *command), first_frame("Ready", "-c", BARE_APP)
    print(f"First frame: {ours:.2f} s, {ours / bare:.1f} times the bare app's {bare:.2f} s")
    with running("-c", BARE_APP) as terminal:
        terminal.wait_for("Ready")
        terminal.settle()
        bare = median(terminal.press("x", "")[0] for _ in range(ROUNDS))
    print(f"The bare app answers a key in {1000 * bare:.0f} ms\n")
    print(f"{'Key':<22}{'median ms':>10}{'worst ms':>10}{'x bare':>8}{'settled ms':>12}")
    for name, pairs in time_keys(*command, "INBOX").items():
        answers, settled = ([1000 * seconds for seconds in column] for column in zip(*pairs, strict=True))
        usual, worst = median(answers), max(answers)
        print(f"{name:<22}{usual:>10.0f}{worst:>10.0f}{usual / bare / 1000:>8.1f}{median(settled):>12.0f}")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
