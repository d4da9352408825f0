"""Learns a few of a corpus's folders, and sees how much of the other mail is moved all the same.

    python benchmarks/novelty.py CORPORA [--corpus NAME] [--sets N] [--batches N]

CORPORA is a directory of NAME.tar.xz. The older half of the chosen folders is learned, and the inbox starts
empty. Then the newer half of all the mail arrives, and nothing is ever corrected.
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

from corpora import print_header, print_row, raw_messages
from scratch import Scratch

from mailsort.reading.dates import date_of
from mailsort.reading.source import split_source

LEARNED = {"newsgroups": 5, "r-topics": 2, "enron-farmer": 5, "enron-lokay": 5, "enron-beck": 5}
LEAST_EXAMPLES = 20


def shares_moved(
    older: list[tuple[str, bytes]], newer: list[tuple[str, bytes]], chosen: list[str], batches: int
) -> tuple[float, float]:
    """Of the mail of the chosen folders, and of the rest."""
    with tempfile.TemporaryDirectory() as home:
        scratch, delivered = Scratch(home), []
        for label, raw in older:
            if label in chosen:
                scratch.store(f"folder-{chosen.index(label)}", raw)
        scratch.run("learn", "--yes")
        size = -(-len(newer) // batches)
        for start in range(0, len(newer), size):
            delivered += [
                (label in chosen, scratch.deliver(raw)) for label, raw in newer[start : start + size]
            ]
            scratch.run("sort")
        own, other = (
            [not path.exists() for known, path in delivered if known == side] for side in (True, False)
        )
    return sum(own) / max(1, len(own)), sum(other) / max(1, len(other))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", action="append", choices=LEARNED)
    parser.add_argument("--sets", type=int, default=3, help="random choices of folders for each corpus")
    parser.add_argument("--batches", type=int, default=1, help="the mail arrives in so many parts")
    options = parser.parse_args()
    print_header("Corpus", "Learned", "Their mail moved", "Other mail moved")
    for name in options.corpus or LEARNED:
        mail = list(raw_messages(options.corpora, name))
        random.Random(0).shuffle(mail)  # Some have no dates.
        mail.sort(key=lambda pair: date_of(split_source(pair[1].replace(b"\r", b"")).headers))
        older, newer = mail[: len(mail) // 2], mail[len(mail) // 2 :]
        sizes = Counter(label for label, _ in older)
        labels = sorted(label for label, size in sizes.items() if size >= LEAST_EXAMPLES)
        for seed in range(options.sets):
            chosen = sorted(random.Random(seed).sample(labels, LEARNED[name]))
            print_row([name, ", ".join(chosen), *shares_moved(older, newer, chosen, options.batches)])


if __name__ == "__main__":
    main()
