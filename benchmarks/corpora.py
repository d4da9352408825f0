"""The labelled corpora of the benchmarks, each a NAME.tar.xz of raw messages named `label/number`."""

import tarfile
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from mailsort.evaluation.pool import Pool, pool_directory


def raw_messages(corpora: Path, name: str) -> Iterator[tuple[str, bytes]]:
    """The label and the bytes of each message."""
    with tarfile.open(corpora / f"{name}.tar.xz", "r|xz") as archive:
        for member in archive:
            if content := archive.extractfile(member):
                yield member.name.rpartition("/")[0], content.read()


def read_corpus(corpora: Path, name: str) -> Pool:
    """What `mailsort evaluate --labelled` reads from the unpacked corpus."""
    with tempfile.TemporaryDirectory() as scratch:
        for number, (label, raw) in enumerate(raw_messages(corpora, name)):
            Path(scratch, label).mkdir(parents=True, exist_ok=True)
            Path(scratch, label, str(number)).write_bytes(raw)
        return pool_directory(Path(scratch))


def print_row(cells: Iterable[object]) -> None:
    """A row of a Markdown table."""
    texts = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def print_header(*titles: str) -> None:
    print_row(titles)
    print("|---" * len(titles) + "|")
