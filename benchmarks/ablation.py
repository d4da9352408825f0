"""Switches off each part of the default method, and checks its constants by leaving mailboxes out.

    python benchmarks/ablation.py CORPORA [--corpus PATTERN]... [--part NAME]... [--vary NAME=A,B,...]...

CORPORA is a directory of NAME.tar.xz, and PATTERN defaults to 'enron-*'. Each row is a mean over the
mailboxes. "agreement" is the F between the folders for a mailbox and for 99% of it.

With --vary, a field of `TUNING`, such as neighbours or natural.cost.time, takes each of the values. The
last row scores every mailbox with the value that does best on all the others. A constant is worth changing
only if that row beats the default's.
"""

import argparse
import ast
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from corpora import print_header, print_row, read_corpus

from mailsort.arrays import UNASSIGNED, Labels, cluster_sizes, relabel
from mailsort.clustering.default import consensus
from mailsort.clustering.default.ensemble import Wanted, metacluster
from mailsort.clustering.default.members import Documents
from mailsort.clustering.default.tuning import TUNING, ClusteringTuning, Cost, Evidence
from mailsort.clustering.measures import measure
from mailsort.evaluation.pool import Pool
from mailsort.features.corpus import build_corpus
from mailsort.features.units import find_units
from mailsort.proposing.groups import keep_worthwhile
from mailsort.proposing.methods import documents_of
from mailsort.proposing.settings import Settings


class Variant(NamedTuple):
    tuning: ClusteringTuning = TUNING
    context: Callable[[], AbstractContextManager[Any]] = nullcontext


class Figures(NamedTuple):
    f: float
    tree_f: float
    misfiled: float
    loss: float
    agreement: float
    folders: float
    top_folders: float


def changed(value: Any, path: str, new: Any) -> Any:
    """A copy of nested named tuples, with the field at a dotted path replaced."""
    field, _, rest = path.partition(".")
    return value._replace(**{field: changed(getattr(value, field), rest, new) if rest else new})


def setting(path: str, new: Any) -> Variant:
    return Variant(changed(TUNING, path, new))


def replacing(name: str, stand_in: Callable[..., Any]) -> Variant:
    return Variant(context=lambda: patch.object(consensus, name, stand_in))


PARTS = {
    "ensemble": setting("members", 1),
    "metamapping": replacing("align", lambda ballots, *_: ballots),
    "vote": replacing("vote", lambda ballots, *_, **__: ballots[0]),
    "restriction": setting("threshold", 0),
    "parents": replacing("find_parents", lambda labels, *_: np.arange(labels.max() + 1)),
    "division": setting("large_share", 1),
    "season": setting("same_season", 0),
    "damping": setting("hub_damping", 0),
    "smoothing": setting("smoothings", (0,)),
    "piece_rounds": setting("piece_rounds", 0),
    "folder_rounds": setting("folder_rounds", 0),
    **{f"cost.{name}": setting(f"natural.cost.{name}", 0) for name in Cost._fields},
    **{f"evidence.{name}": setting(f"natural.evidence.{name}", 0) for name in Evidence._fields},
}


class Mailbox:
    """The features of a corpus, and of a random 99% of it."""

    def __init__(self, pool: Pool) -> None:
        count = len(pool.messages)
        self.truth, self.kept = pool.truth, sorted(random.Random(0).sample(range(count), count * 99 // 100))
        self.whole, self.most = self._features(pool, range(count)), self._features(pool, self.kept)

    def figures(self, variant: Variant) -> Figures:
        with variant.context():
            labels, parents = self._folders(*self.whole, variant.tuning)
            other, _ = self._folders(*self.most, variant.tuning)
        found = measure(self.truth, labels)
        agreement = measure(other + 1, labels[self.kept] + 1).f
        tree = tree_f(self.truth, labels, parents)
        return Figures(found.f, tree, found.misfiled, found.loss, agreement, len(parents), len(set(parents)))

    @staticmethod
    def _features(pool: Pool, rows: Sequence[int]) -> tuple[Documents, Labels]:
        corpus = build_corpus(pool.messages[row] for row in rows)
        units = find_units(corpus, np.arange(len(rows)))
        return documents_of(corpus, units), units.of_message

    @staticmethod
    def _folders(documents: Documents, units: Labels, tuning: ClusteringTuning) -> tuple[Labels, Labels]:
        everything = np.ones(len(units), bool)
        found = metacluster(documents, Wanted(), 0, tuning=tuning).take(units)
        found = keep_worthwhile(found, everything, everything, Settings())
        return np.where(found.confidence < found.threshold, UNASSIGNED, found.labels), found.parents


def tree_f(truth: Labels, labels: Labels, parents: Labels) -> float:
    """F when each parent in turn is merged into one folder, if that scores higher."""
    best = measure(truth, labels).f
    for parent in np.flatnonzero(cluster_sizes(parents) > 1):
        children = parents == parent
        merged = relabel(labels, np.where(children, children.argmax(), np.arange(len(parents))))
        if (f := measure(truth, merged).f) > best:
            best, labels = f, merged
    return best


def held_out(results: np.ndarray) -> np.ndarray:
    """From values x mailboxes x figures: each mailbox's, at the value that does best on the others."""
    merit = results[..., :2].sum(axis=2)
    chosen = (merit.sum(axis=1, keepdims=True) - merit).argmax(axis=0)
    return results[chosen, np.arange(len(chosen))]


def rows(
    mailboxes: Sequence[Mailbox], parts: Sequence[str], varied: Sequence[str]
) -> Iterator[tuple[str, Any]]:
    def run(variant: Variant) -> list[Figures]:
        return [mailbox.figures(variant) for mailbox in mailboxes]

    yield "The default", run(Variant())
    for name in parts:
        yield f"No {name}", run(PARTS[name])
    for path, _, values in (each.partition("=") for each in varied):
        results = []
        for value in ast.literal_eval(f"[{values}]"):
            results.append(run(setting(path, value)))
            yield f"{path} = {value}", results[-1]
        yield f"{path}, held out", held_out(np.array(results))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", action="append", metavar="PATTERN")
    parser.add_argument("--part", action="append", choices=PARTS, metavar="NAME", help=", ".join(PARTS))
    parser.add_argument("--vary", action="append", default=[], metavar="NAME=A,B,...")
    options = parser.parse_args()
    paths = [
        path for each in options.corpus or ["enron-*"] for path in options.corpora.glob(f"{each}.tar.xz")
    ]
    if not paths:
        parser.error(f"no such corpus in {options.corpora}")
    mailboxes = [Mailbox(read_corpus(options.corpora, path.name.removesuffix(".tar.xz"))) for path in paths]
    print_header("Variant", *Figures._fields)
    for name, figures in rows(mailboxes, options.part or ([] if options.vary else PARTS), options.vary):
        print_row([name, *np.mean(figures, axis=0).tolist()])


if __name__ == "__main__":
    main()
