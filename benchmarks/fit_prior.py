"""Fits the weights in mailsort/classifier/prior.py, and measures them on mailboxes that the fit left out.

    python benchmarks/fit_prior.py CORPORA [--corpus NAME]...

It prints the figures, and then the three sets of weights as Python. Every mailbox weighs the same. Filing is
replayed here without lessons, so the figures differ a little from those of `mailsort evaluate`.
"""

import argparse
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from corpora import print_header, print_row, read_corpus
from situations import HABITS, Batch, Pile, batches, pile_of
from sklearn.linear_model import LogisticRegression

from mailsort.arrays import Floats, Mask
from mailsort.classifier import thresholds
from mailsort.classifier.calibration import Ranking, calibrate, fit_weights, logistic, rank
from mailsort.classifier.classifier import OFFERED
from mailsort.classifier.decision import Example, Prediction
from mailsort.classifier.features import FEATURES
from mailsort.classifier.folds import joined
from mailsort.classifier.model import record_of
from mailsort.classifier.piles import by_thread, least_confidence, pile_confidences, pile_features
from mailsort.classifier.reliability import TrackRecord

OTHERS = ("modern", "inbox-2002")
"""Beside the Enron mailboxes, which have no list headers and no references."""
START = {
    **{"thread for": 1.5, "thread against": -1.5, "list for": 1.4, "list against": -1.1},
    **{"robot for": 1.5, "robot against": -1.2, "new list": -1.8, "settled": 3.9},
}
"""Set by judgement, as few of the mailboxes have these features. The fit is drawn towards them."""
PRECISION = 0.95
MESSAGES_EACH = 1000
PLAUSIBLE = {"arrivals": 0.0, "piles": -2.0}
"""The log odds below which a message takes no part in the second fit."""


class Rows(NamedTuple):
    """Messages as the second stage sees them."""

    features: dict[str, Floats]
    right: Mask


class Ranked(NamedTuple):
    batch: Batch
    ranking: Ranking
    record: TrackRecord


def candidate_weights(mailboxes: Iterable[list[Batch]]) -> Floats:
    folds = [joined([*each[0].folds, *(batch.new for batch in each)]) for each in mailboxes]
    shares = [np.full(len(fold.truth), MESSAGES_EACH / len(fold.truth)) for fold in folds]
    start = np.array([START.get(name, 0.0) for name in FEATURES])
    return fit_weights(joined(folds), np.concatenate(shares), start, 10)


def context_weights(parts: Iterable[Rows], plausible: float) -> dict[str, float]:
    parts = list(parts)
    table = np.vstack([np.column_stack(list(rows.features.values())) for rows in parts])
    right = np.concatenate([rows.right for rows in parts])
    shares = np.concatenate([np.full(len(rows.right), MESSAGES_EACH / len(rows.right)) for rows in parts])
    used = np.concatenate([rows.features["log odds"] > plausible for rows in parts])
    fit = LogisticRegression(solver="newton-cholesky").fit(table[used], right[used], shares[used])
    return {"base": fit.intercept_[0], **dict(zip(parts[0].features, fit.coef_[0], strict=True))}


def arrivals(replayed: list[Batch], prior: Floats) -> tuple[Rows, list[Ranked]]:
    """The rows of all batches, and what the first stage made of each."""
    found, ranked, lately = [], [], []
    for batch in replayed:
        weights = calibrate(batch.folds, prior)
        record = record_of(batch.folds, weights, batch.known_senders, len(batch.folders))
        record, ranking = record.continued(lately, batch.folders), rank(batch.new.candidates, weights)
        ranked.append(Ranked(batch, ranking, record))
        found.append(record.features(ranking, batch.new_senders))
        lately += map(Prediction, (batch.folders[at] for at in ranking.best), ranking.chance)
    features = {name: np.concatenate([each[name] for each in found]) for name in found[0]}
    right = np.concatenate([each.ranking.best == each.batch.new.truth for each in ranked])
    return Rows(features, right), ranked


def filing_figures(rows: Rows, ranked: list[Ranked], weights: Mapping[str, float]) -> list[float]:
    """Messages filed, coverage, precision, and how often the right folder is offered: ever, and if left."""
    confidences, lately, offered = logistic(rows.features, weights), [], []
    for batch, ranking, record in ranked:
        span = slice(len(lately), len(lately) + len(ranking.best))
        needed = thresholds.by_folder(PRECISION, lately, batch.folders)[ranking.best]
        needed = thresholds.with_caution(needed, ranking, record, np.arange(len(batch.folders)))
        filed = (confidences[span] >= needed) & batch.themed[ranking.best]
        folders = (batch.folders[at] for at in ranking.best)
        lately += map(Prediction, folders, ranking.chance, filed.tolist(), (~rows.right[span]).tolist())
        named = batch.themed[ranking.labels] & (ranking.probabilities > 0)
        named &= named.cumsum(axis=1) <= OFFERED
        offered += (named & (ranking.labels == batch.new.truth[:, None])).any(axis=1).tolist()
    left = [among for among, each in zip(offered, lately, strict=True) if not each.filed]
    right = [not each.corrected for each in lately if each.filed]
    return [
        len(right),
        len(right) / len(lately),
        sum(right) / max(1, len(right)),
        np.mean(offered),
        np.mean(left),
    ]


def unsorted(pile: Pile, prior: Floats) -> Rows:
    ranking = rank(pile.candidates, prior)
    return Rows(pile_features(pile.extractor, pile.terms, pile.days, ranking), ranking.best == pile.truth)


def matched(pile: Pile, rows: Rows, prior: Floats, weights: Mapping[str, float]) -> tuple[Floats, Mask]:
    """The probability that is shown for each message, and whether its folder is right."""
    ranking = rank(pile.candidates, prior)
    labels, shown = by_thread(ranking.best, pile_confidences(ranking, rows.features, weights), pile.threads)
    return shown, labels == pile.truth


def without(mapping: Mapping[str, object], name: str) -> list:
    return [value for key, value in mapping.items() if key != name]


def fit_filing(replays: dict[str, list[Batch]], priors: dict[str, Floats]) -> dict[str, float]:
    found = {name: arrivals(replayed, priors[name]) for name, replayed in replays.items()}
    rows, enron = {name: pair[0] for name, pair in found.items()}, []
    print_header("Left out", "Filed", "Coverage", "Precision", "Among three", "Of those left")
    for name, pair in found.items():
        figures = filing_figures(*pair, context_weights(without(rows, name), PLAUSIBLE["arrivals"]))
        print_row([name, *figures])
        if name not in OTHERS:
            enron.append(figures)
    print_row(["Mean of Enron", *np.mean(enron, axis=0).tolist()])
    return context_weights(rows.values(), PLAUSIBLE["arrivals"])


def fit_piles(piles: dict[str, dict[str, Pile]], priors: dict[str, Floats]) -> dict[str, float]:
    rows = {
        name: {habit: unsorted(each, priors[name]) for habit, each in piles[name].items()} for name in piles
    }
    results, by_habit = [], {habit: [] for habit in HABITS}
    for name in [name for name in piles if name not in OTHERS]:
        weights = context_weights(
            (r for each in without(rows, name) for r in each.values()), PLAUSIBLE["piles"]
        )
        for habit, pile in piles[name].items():
            results.append(matched(pile, rows[name][habit], priors[name], weights))
            moved = results[-1][1][results[-1][0] >= least_confidence(PRECISION)]
            by_habit[habit].append((moved.sum() / max(1, len(moved)), moved.sum() / max(1, pile.belonging)))
    print_header("The owner has", "Precision", "Found")
    for habit, figures in by_habit.items():
        print_row([habit, *np.mean(figures, axis=0).tolist()])
    print_header("Shown", "Messages", "Mean shown", "Right")
    shown, right = map(np.concatenate, zip(*results, strict=True))
    for low, high in ((0, 0.2), (0.2, 0.5), (0.5, 0.8), (0.8, 0.9), (0.9, 0.97), (0.97, 1)):
        band = (shown > low) & (shown <= high)
        print_row([f"{low} to {high}", band.sum(), float(shown[band].mean()), float(right[band].mean())])
    return context_weights((r for each in rows.values() for r in each.values()), PLAUSIBLE["piles"])


def fit(replays: dict[str, list[Batch]], piles: dict[str, dict[str, Pile]]) -> None:
    priors = {name: candidate_weights(without(replays, name)) for name in replays}
    fitted = {
        "CANDIDATE_WEIGHTS": dict(zip(FEATURES, candidate_weights(replays.values()), strict=True)),
        "ARRIVAL_WEIGHTS": fit_filing(replays, priors),
        "PILE_WEIGHTS": fit_piles(piles, priors),
    }
    for title, weights in fitted.items():
        print(f"\n{title} = {{", *(f'    "{name}": {w:.2f},' for name, w in weights.items()), "}", sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", action="append", help="give at least two (default: Enron and two more)")
    options = parser.parse_args()
    enron = sorted(path.name.removesuffix(".tar.xz") for path in options.corpora.glob("enron-*.tar.xz"))
    replays, piles = {}, {}
    for name in options.corpus or [*enron, *OTHERS]:
        pool = read_corpus(options.corpora, name)
        mail = sorted(map(Example, pool.messages, pool.homes), key=lambda each: each.message.date)
        replays[name] = list(batches([each for each in mail if each.folder]))
        piles[name] = {title: pile for title, habit in HABITS.items() if (pile := pile_of(mail, habit))}
    fit(replays, piles)


if __name__ == "__main__":
    main()
