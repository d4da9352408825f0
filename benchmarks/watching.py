"""Times `sort` and the watcher on a large Maildir, and follows the watcher's memory. Linux only.

    python benchmarks/watching.py CORPORA [--scale SHARE] [--only local|server]

CORPORA is a directory of NAME.tar.xz. About 100,000 messages are learned, in the folders of their labels;
the unlabelled are spread over 20 more by sender. What arrives is list mail under fresh Message-IDs.
Last, bursts arrive and are deleted, to show that neither memory nor the state grows with deleted mail.
The server part needs Dovecot and mbsync, and has 1,000 list messages on loopback.
"""

import argparse
import itertools
import os
import random
import sqlite3
import statistics
import subprocess
import tempfile
import time
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from corpora import print_header, print_row, raw_messages
from loopback import SyncedAccount, running_dovecot
from scratch import Scratch

from mailsort.evaluation.pool import UNLABELLED
from mailsort.reading.source import split_source

CORPORA = ("newsgroups", "inbox-2002", "lists", "r-topics", "bulk")
SINGLES, BURST, BURSTS, IDLE_SECONDS = 20, 5000, 10, 180
LONGEST_WAIT_SECONDS = 1800
LEFT_AFTER_SECONDS = 10


class Watcher:
    def __init__(self, scratch: Scratch) -> None:
        self._scratch, self._log = scratch, scratch.home / "watch.log"
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(scratch.command("watch"), env=scratch.environment, stderr=log)
        self._delivered = self._handled = self._read = 0

    def handle(self, mail: Iterator[bytes], count: int) -> float:
        """Seconds from the first delivery until the last message has been moved, or left, and logged."""
        started = time.perf_counter()
        for raw in itertools.islice(mail, count):
            self._scratch.deliver(raw)
        return self.await_log(count, started)

    def await_log(self, count: int, started: float) -> float:
        self._delivered += count
        while self._handled < self._delivered:
            if self.process.poll() is not None or time.perf_counter() - started > LONGEST_WAIT_SECONDS:
                raise SystemExit(f"Only {self._handled} of {self._delivered} deliveries were handled.")
            time.sleep(0.005)
            with self._log.open("rb") as log:
                log.seek(self._read)
                # In one read, as a line that is being written would otherwise come in two parts.
                lines = [line for line in log.read().splitlines(keepends=True) if line.endswith(b"\n")]
            self._read += sum(map(len, lines))
            self._handled += sum(b'": to ' in line or b'": stays in ' in line for line in lines)
        return time.perf_counter() - started

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()

    def settle(self) -> None:
        """Waits until it has neither work nor a training in hand."""
        before = -1.0
        while self.cpu_seconds() != before or self._is_training():
            before = self.cpu_seconds()
            time.sleep(2.5)

    def _is_training(self) -> bool:
        command = ["ps", "-o", "args=", "--ppid", str(self.process.pid)]
        return b"trainer" in subprocess.run(command, capture_output=True, check=False).stdout

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self) -> int:
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") // 10**6


def fill(scratch: Scratch, corpora: Path, scale: float) -> tuple[int, list[bytes]]:
    """Returns the number of messages, and some list mail."""
    count, samples = 0, []
    for name in CORPORA:
        for label, raw in itertools.islice(raw_messages(corpora, name), 0, None, round(1 / scale)):
            if label == UNLABELLED:
                label = str(zlib.crc32(split_source(raw).headers.get(b"from", b"")) % 20)
            scratch.store(f"f-{label.replace('.', '-')}", raw)
            count += 1
            if name == "lists" and len(raw) < 10_000:
                samples.append(raw)
    return count, samples


def measure_watcher(watcher: Watcher, mail: Iterator[bytes], scale: float) -> None:
    watcher.handle(mail, 1)
    delays = []
    for _ in range(SINGLES):
        time.sleep(1.5)
        delays.append(watcher.handle(mail, 1))
    print_row(["Delivery to filed: median, slowest (s)", _spread(delays)])
    watcher.settle()
    before, seconds = watcher.cpu_seconds(), IDLE_SECONDS * scale
    time.sleep(seconds)
    print_row(["Idle CPU (%)", 100 * (watcher.cpu_seconds() - before) / seconds])
    print_row(["Idle memory (MB)", watcher.megabytes()])
    burst, times, sizes = round(BURST * scale), [], []
    for _ in range(BURSTS):
        times.append(watcher.handle(mail, burst))
        time.sleep(3)
        sizes.append(watcher.megabytes())
    print_row([f"Each burst of {burst:,}, all handled (s)", ", ".join(f"{each:.1f}" for each in times)])
    print_row(["Memory after each (MB)", ", ".join(map(str, sizes))])
    watcher.settle()
    print_row(["Idle memory afterwards (MB)", watcher.megabytes()])
    print_row(["Delivery to filed afterwards (s)", watcher.handle(mail, 1)])


def measure_turnover(scratch: Scratch, watcher: Watcher, mail: Iterator[bytes], scale: float) -> None:
    """Each burst is deleted once it is handled, so the mailbox keeps its size."""
    burst, memory, state = round(BURST * scale), [], []
    (state_file,) = scratch.home.rglob("state.sqlite")
    for _ in range(BURSTS):
        kept = set(scratch.root.glob("*/new/*"))
        watcher.handle(mail, burst)
        watcher.settle()
        for path in set(scratch.root.glob("*/new/*")) - kept:
            path.unlink()
        watcher.handle(mail, 1)
        watcher.settle()
        memory.append(watcher.megabytes())
        with closing(sqlite3.connect(state_file)) as connection:
            pages, size = (
                connection.execute(f"PRAGMA page_{what}").fetchone()[0] for what in ("count", "size")
            )
        state.append(f"{pages * size / 1e6:.1f}")
    print_row([f"Memory after each {burst:,} filed and deleted (MB)", ", ".join(map(str, memory))])
    print_row(["State file after each (MB)", ", ".join(state)])


def measure_local(corpora: Path, scale: float) -> None:
    with tempfile.TemporaryDirectory() as home:
        scratch = Scratch(home)
        count, samples = fill(scratch, corpora, scale)
        mail = (b"Message-ID: <%d@bench>\n%s" % pair for pair in enumerate(itertools.cycle(samples)))
        print_row([f"`learn` on {count:,} messages (s)", scratch.run("learn", "--yes")])
        start, idle = (statistics.median(scratch.run(word) for _ in range(5)) for word in ("--help", "sort"))
        print_row(["`sort` with nothing new (s)", f"{idle:.3f}, {idle / start:.1f} times `--help`"])
        scratch.deliver(next(mail))
        print_row(["`sort` with one new message (s)", scratch.run("sort")])
        watcher = Watcher(scratch)
        try:
            measure_watcher(watcher, mail, scale)
            measure_turnover(scratch, watcher, mail, scale)
        finally:
            watcher.stop()


def measure_server(corpora: Path) -> None:
    """Timed from the end of the sync that fetched a message."""
    mail = [
        (label.replace(".", "-"), raw) for label, raw in raw_messages(corpora, "lists") if len(raw) < 10_000
    ]
    random.Random(0).shuffle(mail)
    with running_dovecot() as dovecot, tempfile.TemporaryDirectory() as home:
        scratch, account = Scratch(home), SyncedAccount(dovecot, Path(home))
        for folder, raw in mail[:1000]:
            account.append(raw, folder, r"\Seen")
        account.sync()
        account.connect()
        scratch.run("learn", "--yes")
        watcher, moved, logged = Watcher(scratch), [], []
        try:
            for folder, raw in mail[1000 : 1000 + SINGLES]:
                watcher.settle()
                before = account.count(folder)
                account.append(raw)
                account.sync()
                started = time.perf_counter()
                while account.count(folder) == before and time.perf_counter() - started < LEFT_AFTER_SECONDS:
                    time.sleep(0.01)
                on_server, in_log = time.perf_counter() - started, watcher.await_log(1, started)
                if account.count(folder) > before:
                    moved.append(on_server)
                    logged.append(in_log)
        finally:
            watcher.stop()
    print_row([f"Fetched to moved on the server, {len(moved)} messages: median, slowest (s)", _spread(moved)])
    print_row(["Fetched to synced back and logged: median, slowest (s)", _spread(logged)])


def _spread(seconds: list[float]) -> str:
    return f"{statistics.median(seconds):.3f}, {max(seconds):.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--scale", type=float, default=1, help="use this share of every amount")
    parser.add_argument("--only", choices=("local", "server"))
    options = parser.parse_args()
    print_header("Measure", "Result")
    if options.only != "server":
        measure_local(options.corpora, options.scale)
    if options.only != "local":
        measure_server(options.corpora)


if __name__ == "__main__":
    main()
