"""Fits the weights in mailsort/classifier/prior.py, and prints them.

    python benchmarks/fit_prior.py CORPORA [--corpus NAME]...

Each mailbox gives the folds that training would validate on, and all weigh the same. The fit starts from the
present weights, so a feature that the corpora say nothing about keeps its weight.
"""

import argparse
from pathlib import Path

import numpy as np
from corpora import read_corpus

from mailsort.classifier.calibration import fit_weights, prior_calibrator
from mailsort.classifier.decision import Example
from mailsort.classifier.features import FEATURES
from mailsort.classifier.folds import chronological_folds, held_out_folder_folds, joined
from mailsort.classifier.model import vectorise
from mailsort.classifier.tuning import TUNING

MAILBOXES = ("enron-beck", "enron-farmer", "enron-lokay", "inbox-2002")
MESSAGES_EACH = 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--corpus", action="append")
    options = parser.parse_args()
    folds, shares = [], []
    for name in options.corpus or MAILBOXES:
        pool = read_corpus(options.corpora, name)
        known = sorted(map(Example, pool.messages, pool.homes), key=lambda each: each.message.date)
        folders, _, examples = vectorise(known)
        for make, share in ((chronological_folds, 1), (held_out_folder_folds, TUNING.unknown_share)):
            folds.append(fold := joined(list(make(examples, len(folders)))))
            shares.append(np.full(len(fold.truth), share * MESSAGES_EACH / len(fold.truth)))
    weights = fit_weights(joined(folds), np.concatenate(shares), prior_calibrator(0).weights, 3)
    for name, weight in zip(FEATURES, weights, strict=True):
        print(f'    "{name}": {weight:.1f},')


if __name__ == "__main__":
    main()
