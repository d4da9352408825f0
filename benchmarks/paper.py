"""Reproduces figures 1 to 3 of Siersdorfer and Sizov (2004), and runs the default method on the same sets.

    python benchmarks/paper.py CORPORA [--corpus NAME] [--sets N] [--only paper|default]

CORPORA is a directory that holds newsgroups.tar.xz, reuters.tar.xz and movies.tar.xz. Every figure is a
mean over random sets of k topics, with the published one in brackets.
"""

import argparse
import random
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import published
from corpora import print_header, print_row, read_corpus

from mailsort.arrays import UNASSIGNED, Labels
from mailsort.clustering.ballot import Ballot
from mailsort.clustering.measures import TENTHS, Measures, loss_curve, measure
from mailsort.clustering.published import paper
from mailsort.clustering.result import Clustering
from mailsort.evaluation.pool import Pool
from mailsort.evaluation.recovery import recover
from mailsort.features.corpus import Corpus, build_corpus
from mailsort.features.units import find_units
from mailsort.progress import silently
from mailsort.proposing.methods import PAPER_BASES, unit_term_counts
from mailsort.proposing.settings import COMPLETIONS, MAPPINGS, Settings

CORPORA = ("newsgroups", "reuters", "movies")
BASES = [base for base, _ in PAPER_BASES]
LETTERS = dict(zip("ABC", MAPPINGS, strict=True))
SIZES = (3, 5)
SEED = Settings().seed
SET_LOSSES = TENTHS[:6]

Figures = dict[str, Sequence[float]]
Results = dict[tuple[str, int], Figures]


def paper_figures(corpus: Corpus, truth: Labels, k: int) -> Figures:
    """What `--method paper --folders K` gives, with each base run once for all mappings and completions."""
    rows = np.arange(len(truth))
    units = find_units(corpus, rows)
    counts, of_message = unit_term_counts(corpus, rows, units), units.of_message
    ballots = paper.run_bases(counts, [(base, k) for base in BASES], SEED, silently)

    def score(clustering: Clustering) -> Measures:
        labels = np.where(clustering.confidence < clustering.threshold, UNASSIGNED, clustering.labels)
        return measure(truth, labels[of_message])

    def errors(base: str, losses: Iterable[float]) -> list[float]:
        by_message = Ballot(ballots[base].labels[of_message], ballots[base].confidence[of_message])
        return [point.error for point in loss_curve(truth, by_message, losses)]

    figures: Figures = {base: errors(base, TENTHS) for base in BASES}
    nowhere = np.zeros((len(units.sizes), 0))
    votes = {letter: paper.decide(ballots, nowhere, name, "unanimous") for letter, name in LETTERS.items()}
    for letter, clustering in votes.items():
        loss, error, *_ = score(clustering)
        figures[letter] = [loss, error, *(errors(base, [loss])[0] for base in BASES)]
    if k == 2:
        completed = (paper.complete(votes["B"], counts, completion, SEED) for completion in COMPLETIONS)
        figures["completed"] = [score(clustering).error for clustering in completed]
    return figures


def default_figures(pool: Pool, corpus: Corpus, k: int) -> Figures:
    """What `mailsort evaluate --folders K` reports: the loss and the error, and the error at set losses."""
    found = recover(pool, corpus, Settings(folders=k))
    curve = [min(found.curve, key=lambda point: abs(point.loss - loss)).error for loss in SET_LOSSES]
    return {"default": [found.measures.loss, found.measures.error, *curve]}


def mean_figures(pool: Pool, k: int, sets: int, only: str | None) -> Figures:
    chance, topics = random.Random(0), pool.folders
    drawn = [frozenset(chance.sample(topics, k)) for _ in range(sets)]
    figures: dict[frozenset[str], Figures] = defaultdict(dict)
    for chosen in dict.fromkeys(drawn):
        part = pool.only(chosen)
        corpus = build_corpus(part.messages)
        if only != "default":
            figures[chosen] |= paper_figures(corpus, part.truth, k)
        if only != "paper" and k in SIZES:
            figures[chosen] |= default_figures(part, corpus, k)
    return {
        name: np.mean([figures[chosen][name] for chosen in drawn], axis=0).tolist()
        for name in figures[drawn[0]]
    }


def beside(ours: Iterable[float], theirs: Iterable[float]) -> Iterator[str]:
    return (f"{own:.3f} ({other:.3f})" for own, other in zip(ours, theirs, strict=True))


def show_paper(results: Results) -> None:
    larger = {key: figures for key, figures in results.items() if key[1] in SIZES}
    print("\nFigure 1\n")
    print_header("Corpus", "k", "Mapping", "Loss", "Error", *BASES)
    for key, figures in larger.items():
        for letter in LETTERS:
            print_row([*key, letter, *beside(figures[letter], published.FIGURE_1[*key, letter])])
        unrestricted = beside((figures[base][0] for base in BASES), published.UNRESTRICTED[key])
        print_row([*key, "none", 0, "", *unrestricted])
    print("\nFigure 2\n")
    print_header("Corpus", "Loss", *(f"k = {k}, {base}" for k in SIZES for base in BASES))
    for name in dict.fromkeys(name for name, _ in larger):
        columns = [
            beside(results[name, k][base], published.FIGURE_2[name, k, base]) for k in SIZES for base in BASES
        ]
        for loss, *cells in zip(TENTHS, *columns, strict=True):
            print_row([name, f"{loss:.1f}", *cells])
    print("\nFigure 3\n")
    print_header("Corpus", *BASES, "Loss of B", "Error of B", "SVM", "TSVM")
    for (name, k), figures in results.items():
        if k == 2:
            ours = [*(figures[base][0] for base in BASES), *figures["B"][:2], *figures["completed"]]
            print_row([name, *beside(ours, published.FIGURE_3[name])])


def show_default(results: Results) -> None:
    print("\nThe default method\n")
    print_header(
        "Corpus", "k", "Loss", "Error", *(f"At {loss}" for loss in SET_LOSSES), "Lowest error of figure 1"
    )
    for key, figures in results.items():
        if "default" in figures:
            error, loss = min(published.FIGURE_1[*key, letter][1::-1] for letter in LETTERS)
            print_row([*key, *figures["default"], f"({error:.3f} at loss {loss:.3f})"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", action="append", choices=CORPORA)
    parser.add_argument("--sets", type=int, default=50)
    parser.add_argument("--only", choices=("paper", "default"))
    options = parser.parse_args()
    results: Results = {}
    for name in options.corpus or CORPORA:
        pool = read_corpus(options.corpora, name)
        for k in SIZES if options.only == "default" else (2, *SIZES):
            results[name, k] = mean_figures(pool, k, options.sets, options.only)
            print(f"{name}, k = {k}: done after {time.process_time():.0f} s of CPU", file=sys.stderr)
    if options.only != "default":
        show_paper(results)
    if options.only != "paper":
        show_default(results)


if __name__ == "__main__":
    main()
