"""Scores mailsort and its peers on labelled corpora. Each runs as a command on a fresh Maildir.

    python benchmarks/peers.py CORPORA [--python PYTHON] [--corpus NAME] [--system NAME]

CORPORA is a directory of NAME.tar.xz. A system whose name ends in -k is told the true number of folders,
or 40 if there are more. The peers need the `benchmark` extra, which PYTHON may have in a venv of its own.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from corpora import print_header, print_row, raw_messages

from mailsort.arrays import UNASSIGNED, Labels, cluster_count
from mailsort.clustering.measures import Measures, measure
from mailsort.evaluation.pool import UNLABELLED
from mailsort.maildir.names import BIN, INBOX

ENRON = ("enron-beck", "enron-farmer", "enron-lokay", "enron-mcconnell", "enron-campbell")
CORPORA = ("newsgroups", *ENRON, "inbox-2002", "lists", "r-topics")
SYSTEMS = ("mailsort", "mailsort-k", "bertopic", "bertopic-k", "sib-k", "plain-k")
MOST_FOLDERS = 40
BASELINES = Path(__file__).parent / "baselines"


def numbered(names: list[str], *nowhere: str) -> Labels:
    numbers = {name: number for number, name in enumerate(sorted(set(names).difference(nowhere)))}
    return np.array([numbers.get(name, UNASSIGNED) for name in names])


def sort(mail: list[bytes], command: list[str]) -> tuple[Labels, float]:
    """The folder that each message reaches, and the seconds that the command takes."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "Mail")
        for side in ("tmp", "new", "cur"):
            (root / INBOX / side).mkdir(parents=True)
        inodes = []
        for number, raw in enumerate(mail):
            file = root / INBOX / f"cur/1700000000.M{number}.host:2,S"
            file.write_bytes(raw)
            inodes.append(file.stat().st_ino)
        started = time.monotonic()
        done = subprocess.run(command, env=environment(scratch, root), capture_output=True, text=True)
        seconds = time.monotonic() - started
        if done.returncode:
            sys.exit(f"{done.stderr}\n{' '.join(command)} failed.")
        reached = {file.stat().st_ino: file.parent.parent.name for file in root.glob("**/cur/*")}
        return numbered([reached[inode] for inode in inodes], INBOX, BIN), seconds


def environment(scratch: str, root: Path) -> dict[str, str]:
    """A home of its own, but the user's downloaded models."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    models = {"HF_HOME": str(Path.home() / ".cache/huggingface")}
    return models | inherited | {"HOME": scratch, "MAILDIR": str(root)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--python", default=sys.executable)
    parser.add_argument("--corpus", action="append", metavar="NAME")
    parser.add_argument("--system", action="append", choices=SYSTEMS)
    options = parser.parse_args()
    systems = options.system or SYSTEMS
    programs = {
        "mailsort": [sys.executable, "-m", "mailsort"],
        "bertopic": [options.python, str(BASELINES / "bertopic_script.py")],
        "sib": [options.python, str(BASELINES / "sib_script.py")],
        "plain": [options.python, str(BASELINES / "plain_script.py")],
    }

    print_header("corpus", "system", "folders", *Measures._fields, "seconds")
    for name in options.corpus or CORPORA:
        messages = list(raw_messages(options.corpora, name))
        random.Random(0).shuffle(messages)  # The order must not give the labels away.
        truth = numbered([label for label, _ in messages], UNLABELLED)
        for system in systems:
            program, _, told = system.partition("-")
            k = ["--folders", str(min(cluster_count(truth), MOST_FOLDERS))] if told else []
            command = [*programs[program], "reorganize", INBOX, "--yes", *k]
            labels, seconds = sort([raw for _, raw in messages], command)
            print_row([name, system, cluster_count(labels), *measure(truth, labels), f"{seconds:.1f}"])


if __name__ == "__main__":
    main()
