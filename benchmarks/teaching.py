"""How far a few answers take a proposal, what each part of the kernel adds, and how well edits spread.

    python benchmarks/teaching.py CORPORA [PATTERN] [--ablate]

Each question is answered with the message's own label. With --ablate, the last row has each mailbox use the
setting that did best on the others.
"""

import argparse
import os
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from corpora import print_header, print_row, raw_messages
from scratch import Scratch

from mailsort.arrays import UNASSIGNED, contingency, number_values
from mailsort.clustering.measures import measure
from mailsort.mailbox.opening import open_mailbox
from mailsort.proposing.editing.history import EditHistory
from mailsort.proposing.editing.messages import draw_in, place
from mailsort.proposing.editing.teacher import Teacher
from mailsort.proposing.propose import propose
from mailsort.proposing.settings import Settings
from mailsort.teaching.tuning import TUNING

ANSWERS = (0, 10, 25, 50, 100)
EDITS = 30
KERNEL = ("votes", "topic", "topic_in_season", "close_topic", "text", "subject", "people_in_season", "sender")


def without(part):
    rest = 1 - getattr(TUNING, part)
    return replace(TUNING, **{name: getattr(TUNING, name) / rest * (name != part) for name in KERNEL})


ABLATIONS = {f"no {part}": without(part) for part in KERNEL} | {
    "questions ignore doubt": replace(TUNING, doubt_power=0),
    "doubt ignores the second best": replace(TUNING, rival_weight=0),
    "lists are asked about like topics": replace(TUNING, settled_doubt=1),
    "all mail follows an answer": replace(TUNING, least_score=0),
    "lists and senders not kept apart": replace(TUNING, across_settled=1),
}


def first_proposal(corpora, name):
    """The proposal for a corpus in INBOX, and each message's label."""
    with tempfile.TemporaryDirectory() as home:
        scratch, labels = Scratch(home), []
        for label, raw in raw_messages(corpora, name):
            scratch.store("INBOX", raw)
            labels.append(label)
        os.environ.update(HOME=home, XDG_STATE_HOME=home, XDG_CACHE_HOME=home, XDG_CONFIG_HOME=home)
        proposal = propose(open_mailbox(scratch.root), ["INBOX"], Settings())
    return proposal, number_values(labels[int(file.name.split(".")[1][1:])] for file in proposal.survey.files)


def learning_curve(proposal, truth, tuning):
    """F after each number of answers."""
    proposal.survey.similarity.retune(tuning)
    history, curve = EditHistory(proposal), []
    teacher = Teacher(history)
    for count in range(ANSWERS[-1] + 1):
        if count in ANSWERS:
            curve.append(measure(truth, np.maximum(history.proposal.labels, UNASSIGNED)).f)
        if question := teacher.question():
            teacher.answer(question, f"label {truth[question.row]}")
    return curve


def spread_of_edits(proposal, truth):
    """Moves single misplaced messages to the folder of their label: how many follow, and how many rightly."""
    table = contingency(truth, np.maximum(proposal.labels, UNASSIGNED))
    homes = table.argmax(axis=1)
    has_folder = table.argmax(axis=0)[homes] == np.arange(len(homes))
    misplaced = np.flatnonzero(has_folder[truth] & (proposal.labels != homes[truth]) & ~proposal.survey.held)
    followed = right = 0
    for row in misplaced[:EDITS]:
        rows, into = proposal.survey.whole_threads(np.array([row])), int(homes[truth[row]])
        placed = place(proposal, rows, into)
        moved = draw_in(placed, rows, into).labels != placed.labels
        followed, right = followed + moved.sum(), right + (truth[moved] == truth[row]).sum()
    return followed / EDITS, right / EDITS


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("pattern", nargs="?", default="enron-*")
    parser.add_argument("--ablate", action="store_true")
    options = parser.parse_args()
    tunings = {"default": TUNING} | (ABLATIONS if options.ablate else {})
    curves, edits = [], []
    for path in sorted(options.corpora.glob(f"{options.pattern}.tar.xz")):
        proposal, truth = first_proposal(options.corpora, path.name.removesuffix(".tar.xz"))
        edits.append(spread_of_edits(proposal, truth))
        curves.append([learning_curve(proposal, truth, tuning) for tuning in tunings.values()])
    scores = np.array(curves)
    print_header("F after so many answers", *map(str, ANSWERS))
    for name, row in zip(tunings, scores.mean(axis=0).tolist(), strict=True):
        print_row([name, *row])
    if options.ablate and len(scores) > 1:
        best = [np.delete(scores, at, axis=0).mean(axis=(0, 2)).argmax() for at in range(len(scores))]
        print_row(
            ["chosen on the other mailboxes", *scores[np.arange(len(scores)), best].mean(axis=0).tolist()]
        )
    followed, right = np.mean(edits, axis=0)
    print(f"\nMoving one message draws in {followed:.1f} more, {right / followed:.0%} of them rightly.")


if __name__ == "__main__":
    main()
