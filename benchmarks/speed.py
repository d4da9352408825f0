"""Times every interface as a whole process, beside its baseline, with the peak memory of all its processes.

    python benchmarks/speed.py CORPORA [--bertopic PYTHON] [--only SECTION]...

CORPORA is a directory of NAME.tar.xz. The usual baseline is baselines/plain_script.py.
PYTHON has the `benchmark` extra. Linux only. It needs 10 GB of temporary space.
"""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import mailboxes
from corpora import print_header, print_row
from scratch import Scratch

HERE = Path(__file__).parent
ACCEPT = ("reorganize", "INBOX", "--yes")
PROPOSE = ("reorganize", "INBOX", "--dry-run")
MAILSORT = (sys.executable, "-m", "mailsort")
SECTIONS = ("first", "again", "shapes", "growth", "moving", "watching", "ui")


class Cost(NamedTuple):
    seconds: float
    megabytes: int

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,} MB"


def resident_bytes(pid: str) -> int:
    """Of a process and all below it."""
    with contextlib.suppress(OSError):
        own = int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
        children = " ".join(file.read_text() for file in Path(f"/proc/{pid}/task").glob("*/children"))
        return own + sum(map(resident_bytes, children.split()))
    return 0


def cost_of(scratch: Scratch, *command: str) -> Cost:
    os.sync()
    started, peak = time.perf_counter(), 0
    with subprocess.Popen(command, env=scratch.environment, stdout=subprocess.DEVNULL) as process:
        while process.returncode is None:
            peak = max(peak, resident_bytes(str(process.pid)))
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.05)
    if process.returncode:
        sys.exit(f"{' '.join(command)} failed.")
    return Cost(time.perf_counter() - started, peak // 10**6)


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


def compare(work: str, ours: Cost, baseline: str, theirs: Cost) -> None:
    print_row([work, ours, baseline, theirs, f"{theirs.seconds / ours.seconds:.2f}x"])


class Benchmark:
    def __init__(self, options: argparse.Namespace) -> None:
        self.corpora, self.bertopic = options.corpora, options.bertopic
        self.plain = (sys.executable, str(HERE / "baselines/plain_script.py"))

    @cached_property
    def large(self) -> list[bytes]:
        return mailboxes.shuffled(self.corpora, *mailboxes.LARGE_SET)

    @cached_property
    def news(self) -> list[bytes]:
        return mailboxes.shuffled(self.corpora, "newsgroups")

    def against_plain(self, work: str, mail: list[bytes]) -> Cost:
        ours = first_run(mail)
        compare(work, ours, "plain script", first_run(mail, self.plain))
        return ours

    def first(self) -> None:
        for count in (500, 3000, len(self.large)):
            self.against_plain(f"{count:,} messages", self.large[:count])
        ours = self.against_plain("newsgroups", self.news)
        if self.bertopic:
            script = str(HERE / "baselines/bertopic_script.py")
            compare("newsgroups", ours, "BERTopic", first_run(self.news, (self.bertopic, script)))

    def again(self) -> None:
        new = len(self.large) // 100
        for answer, arguments in (("accepted", ACCEPT), ("only printed", PROPOSE)):
            with inbox_of(self.large[new:]) as scratch:
                before = cost_of(scratch, *MAILSORT, *arguments)
                for raw in self.large[:new]:
                    scratch.deliver(raw)
                compare(
                    "Again, 1% new mail",
                    cost_of(scratch, *MAILSORT, *PROPOSE),
                    f"first run, {answer}",
                    before,
                )

    def shapes(self) -> None:
        some = self.news[:5000]
        heavy = first_run(mailboxes.with_attachments(some, 2))
        compare("5,000 messages with 2 GB of attachments", heavy, "the same without", first_run(some))
        self.against_plain("50,000 notifications, 5,000 others", [*mailboxes.notifications(50_000), *some])
        self.against_plain("One thread of 5,000", list(mailboxes.one_thread(some)))
        self.against_plain(
            "500 messages with 2,000 recipients", list(mailboxes.with_recipients(some[:500], 2000))
        )
        with inbox_of(some) as scratch:
            for number, raw in enumerate(self.news[5000:]):
                scratch.store(f"Folder {number % 500}", raw)
            ours = cost_of(scratch, *MAILSORT, *ACCEPT)
        compare("5,000 messages, 13,828 more in 500 folders", ours, "all in INBOX", first_run(self.news))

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
    options = parser.parse_args()
    benchmark = Benchmark(options)
    print_header("Work", "mailsort", "Baseline", "Its cost", "Speed")
    for section in options.only or SECTIONS:
        getattr(benchmark, section)()


if __name__ == "__main__":
    main()
