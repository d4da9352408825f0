"""Times every interface as a whole process, beside its baseline, with the peak memory of all its processes.

    python benchmarks/speed.py CORPORA [--bertopic PYTHON] [--all | --only SECTION...]

Without --all it runs the sections first, again, folders, learn and importing.
CORPORA is a directory of NAME.tar.xz. The usual baseline is baselines/plain_script.py.
PYTHON has the `benchmark` extra. Linux only. It needs 10 GB of temporary space.
"""

import argparse
import contextlib
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import mailboxes
from corpora import print_header, print_row, raw_messages
from scratch import Scratch

from mailsort.reading.source import split_source

HERE = Path(__file__).parent
ACCEPT = ("reorganize", "INBOX", "--yes")
PROPOSE = ("reorganize", "INBOX", "--dry-run")
MAILSORT = (sys.executable, "-m", "mailsort")
MAIN_SECTIONS = ("first", "again", "folders", "learn", "importing")
SECTIONS = (*MAIN_SECTIONS, "small", "shapes", "growth", "moving", "watching", "ui")


class Cost(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: int

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.processor_seconds:.1f} s of CPU), {self.megabytes:,} MB"


def resident_bytes(pid: str) -> int:
    """Of a process and all below it."""
    with contextlib.suppress(OSError):
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        children = " ".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children"))
        return own + sum(map(resident_bytes, children.split()))
    return 0


def processor_seconds() -> float:
    """Of all the processes that have been run."""
    times = os.times()
    return times.children_user + times.children_system


def cost_of(scratch: Scratch, *command: str) -> Cost:
    os.sync()
    started, used, peak = time.perf_counter(), processor_seconds(), 0
    with subprocess.Popen(command, env=scratch.environment, stdout=subprocess.DEVNULL) as process:
        while process.returncode is None:
            peak = max(peak, resident_bytes(str(process.pid)))
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed.")
    return Cost(time.perf_counter() - started, processor_seconds() - used, peak // 10**6)


@contextlib.contextmanager
def inbox_of(mail: Iterable[bytes]) -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory() as home:
        scratch = Scratch(home)
        scratch.environment.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
        for raw in mail:
            scratch.store("INBOX", raw)
        yield scratch


def first_run(mail: Iterable[bytes], program: Iterable[str] = MAILSORT) -> Cost:
    with inbox_of(mail) as scratch:
        return cost_of(scratch, *program, *ACCEPT)


def filed_mail(corpora: Path, *names: str) -> list[tuple[str, bytes]]:
    """Shuffled, each with a folder: its label, or for unlabelled mail one of 20 by sender."""
    mail = [(folder_of(label, raw), raw) for name in names for label, raw in raw_messages(corpora, name)]
    random.Random(0).shuffle(mail)
    return mail


def folder_of(label: str, raw: bytes) -> str:
    if label == "_unlabelled":
        return f"Group {zlib.crc32(split_source(raw).headers.get(b'from', b'')) % 20}"
    return re.sub(r"\W+", "-", label)


def write_mbox(path: Path, mail: Sequence[bytes], size: int) -> int:
    """An mbox of `size` bytes, most of them attachments as in a real one. Returns the number of messages."""
    some = mail[: size // 20_000]
    with path.open("wb") as file:
        for raw in mailboxes.with_attachments(some, (size - sum(map(len, some))) / 1e9):
            file.write(
                b"From MAILER-DAEMON Sat Jan  1 00:00:00 2000\n%s\n\n" % raw.replace(b"\nFrom ", b"\n>From ")
            )
    return len(some)


def compare(work: str, ours: Cost, baseline: str, theirs: Cost) -> None:
    print_row([work, ours, baseline, theirs, f"{theirs.seconds / ours.seconds:.2f}x"])


class Benchmark:
    def __init__(self, options: argparse.Namespace) -> None:
        self.corpora, self.bertopic = options.corpora, options.bertopic
        self.plain = (sys.executable, str(HERE / "baselines/plain_script.py"))

    @cached_property
    def filed(self) -> list[tuple[str, bytes]]:
        return filed_mail(self.corpora, *mailboxes.LARGE_SET)

    @cached_property
    def large(self) -> list[bytes]:
        return [raw for _, raw in self.filed]

    @cached_property
    def first_large(self) -> Cost:
        return first_run(self.large)

    @cached_property
    def news(self) -> list[bytes]:
        return mailboxes.shuffled(self.corpora, "newsgroups")

    def against_plain(self, work: str, mail: list[bytes]) -> Cost:
        ours = first_run(mail)
        compare(work, ours, "plain script", first_run(mail, self.plain))
        return ours

    def first(self) -> None:
        news = self.against_plain("First run, newsgroups", self.news)
        if self.bertopic:
            script = str(HERE / "baselines/bertopic_script.py")
            compare("First run, newsgroups", news, "BERTopic", first_run(self.news, (self.bertopic, script)))
        compare("First run, 100,000", self.first_large, "plain script", first_run(self.large, self.plain))

    def again(self) -> None:
        new = len(self.large) // 100
        with inbox_of(self.large[new:]) as scratch:
            first = cost_of(scratch, *MAILSORT, *PROPOSE)
            compare(
                "Proposing again, 100,000", cost_of(scratch, *MAILSORT, *PROPOSE), "the first time", first
            )
            for raw in self.large[:new]:
                scratch.deliver(raw)
            compare(
                "The same with 1% new mail", cost_of(scratch, *MAILSORT, *PROPOSE), "the first time", first
            )

    def folders(self) -> None:
        with inbox_of(self.news[:5000]) as scratch:
            for number, raw in enumerate(self.news[5000:]):
                scratch.store(f"Folder {number % 500}", raw)
            ours = cost_of(scratch, *MAILSORT, *ACCEPT)
        compare("5,000 messages, 13,828 more in 500 folders", ours, "all in INBOX", first_run(self.news))

    def learn(self) -> None:
        with inbox_of([]) as scratch:
            for folder, raw in self.filed:
                scratch.store(folder, raw)
            ours = cost_of(scratch, *MAILSORT, "learn", "--yes")
        compare("learn, 100,000", ours, "first reorganize", self.first_large)

    def importing(self) -> None:
        with tempfile.TemporaryDirectory() as directory:
            source = Path(directory, "mail.mbox")
            count = write_mbox(source, self.large, 10**9)
            costs = []
            for program in (MAILSORT, (sys.executable, str(HERE / "baselines/mailbox_loop.py"))):
                with inbox_of([]) as scratch:
                    costs.append(cost_of(scratch, *program, "import", str(source), "--yes"))
        compare(f"import, 1 GB in {count:,} messages", costs[0], "loop over `mailbox`", costs[1])

    def small(self) -> None:
        for count in (500, 3000):
            self.against_plain(f"First run, {count:,} messages", self.large[:count])
        self.against_plain("First run, modern", mailboxes.shuffled(self.corpora, "modern"))

    def shapes(self) -> None:
        some = self.news[:5000]
        heavy = first_run(mailboxes.with_attachments(some, 2))
        compare("5,000 messages with 2 GB of attachments", heavy, "the same without", first_run(some))
        self.against_plain("50,000 notifications, 5,000 others", [*mailboxes.notifications(50_000), *some])
        self.against_plain("One thread of 5,000", list(mailboxes.one_thread(some)))
        self.against_plain(
            "500 messages with 2,000 recipients", list(mailboxes.with_recipients(some[:500], 2000))
        )

    def growth(self) -> None:
        sizes = (10_000, 100_000, 1_000_000)
        costs = [first_run(mailboxes.perturbed(self.large, size)) for size in sizes]
        for size, smaller, larger in zip(sizes[1:], costs, costs[1:], strict=False):
            compare(f"{size:,} messages", larger, "a tenth of them", smaller)

    def moving(self) -> None:
        self._script("moving.py")
        self._script("moving.py", 100_000, 500)

    def watching(self) -> None:
        self._script("watching.py", self.corpora)

    def ui(self) -> None:
        with inbox_of(self.large) as scratch:
            subprocess.run(
                [sys.executable, HERE / "ui.py", scratch.root], env=scratch.environment, check=True
            )

    def _script(self, name: str, *arguments: object) -> None:
        print(f"\n{' '.join(map(str, chain([name], arguments)))}", flush=True)
        subprocess.run([sys.executable, HERE / name, *map(str, arguments)], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--bertopic", metavar="PYTHON")
    parser.add_argument("--only", action="append", choices=SECTIONS)
    parser.add_argument("--all", action="store_true")
    options = parser.parse_args()
    benchmark = Benchmark(options)
    print_header("Work", "mailsort", "Baseline", "Its cost", "Speed")
    for section in options.only or (SECTIONS if options.all else MAIN_SECTIONS):
        getattr(benchmark, section)()


if __name__ == "__main__":
    main()
