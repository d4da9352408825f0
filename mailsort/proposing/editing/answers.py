"""Questions and answers: the part of a proposal that the user has taught."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mailsort.arrays import UNASSIGNED, Labels, normalise_rows
from mailsort.maildir.names import BIN
from mailsort.maildir.tree import Tree
from mailsort.proposing.editing.folders import pruned
from mailsort.proposing.editing.messages import free
from mailsort.proposing.editing.places import EditError, locate, with_path
from mailsort.proposing.proposal import BINNED, NOWHERE, STAYS, Assignment, Proposal
from mailsort.store.answers import Answer
from mailsort.teaching.questions import QuestionPool
from mailsort.teaching.spreading import answer_scores, spread_answers

GUESSES = 5
_LIKENESS_WEIGHT = 0.2


class Question(NamedTuple):
    row: int
    guesses: list[int]
    """Labels of folders, the likeliest first."""


class _Lessons(NamedTuple):
    """The answers as regression takes them."""

    threads: Labels
    classes: Labels
    labels: Labels
    """The label that each class stands for."""


def answer(proposal: Proposal, row: int, label: int) -> Proposal:
    """Puts the message's thread where the user said, and lets all the answers decide again what follows."""
    return _spread(_noted(proposal, proposal.survey.whole_threads(np.array([row])), label))


def question_pool(proposal: Proposal) -> QuestionPool:
    survey = proposal.survey
    return QuestionPool(survey.similarity, np.unique(survey.threads[~survey.held]))


def next_question(proposal: Proposal, pool: QuestionPool, skipped: Iterable[int] = ()) -> Question | None:
    """None once every thread that could tell something has been answered, placed or `skipped`."""
    survey, lessons = proposal.survey, _lessons(proposal)
    skipped_threads, closed = survey.threads[list(skipped)], np.unique(survey.threads[~free(proposal)])
    thread = pool.most_telling(lessons.threads, lessons.classes, skipped_threads, closed)
    if thread is None:
        return None
    rows = np.flatnonzero(survey.threads == thread)
    return Question(int(rows[survey.dates[rows].argmin()]), likeliest(proposal, rows)[:GUESSES])


def likeliest(proposal: Proposal, rows: Labels) -> list[int]:
    """The folders that have mail, from the likeliest home for these messages to the least likely."""
    survey, similarity, count = proposal.survey, proposal.survey.similarity, len(proposal.folders)
    threads = np.unique(survey.threads[rows])[:400]
    centroids = normalise_rows(similarity.centroids(proposal.labels[similarity.firsts], count))
    scores = _LIKENESS_WEIGHT * centroids @ similarity.embeddings[threads].mean(axis=0)
    if len((lessons := _lessons(proposal)).threads):
        taught = answer_scores(similarity, lessons.threads, lessons.classes, threads).mean(axis=0)
        scores[lessons.labels[lessons.labels >= 0]] += taught[lessons.labels >= 0]
    homes = proposal.homes[rows]
    scores += np.bincount(homes[homes >= 0], minlength=count) / len(rows)
    return sorted((label for label in proposal.targets() if label >= 0), key=lambda label: -scores[label])


def given_answers(proposal: Proposal, tree: Tree) -> list[Answer]:
    """In the form in which they are stored."""
    rows = np.flatnonzero(proposal.origins == Assignment.ANSWERED)
    places: dict[int, tuple[str | None, str | None]] = {STAYS: (None, None)}
    for label in set(proposal.taught[rows].tolist()) - {STAYS}:
        path = BIN if label == BINNED else proposal.folders.path(label)
        places[label] = path, proposal.whole_name(label, tree)
    return [Answer(proposal.survey.messages[row].key, *places[proposal.taught[row]]) for row in rows.tolist()]


def with_answers(proposal: Proposal, answers: Iterable[Answer]) -> Proposal:
    """Lays stored answers over a proposal. One whose folder can no longer take mail is passed over."""
    survey, rows_of = proposal.survey, dict[tuple[str | None, str | None], list[int]]()
    place_of = {each.key: (each.path, each.folder) for each in answers}
    for row, message in enumerate(survey.messages if place_of else ()):
        if message.key in place_of:
            rows_of.setdefault(place_of[message.key], []).append(row)
    existing = {folder.existing: label for label, folder in enumerate(proposal.folders) if folder.exists}
    for (path, name), rows in rows_of.items():
        with suppress(EditError):
            label = STAYS if path is None else BINNED
            if path and name and path != BIN:
                if (known := existing.get(survey.scope.roles.renamed.get(name, name))) is None:
                    folders, known = with_path(proposal.folders, path, exact=True)
                    proposal = replace(proposal, folders=folders)
                proposal, label = locate(proposal, known)
            proposal = _noted(proposal, proposal.survey.whole_threads(np.array(rows)), label)
    return _spread(proposal) if rows_of else proposal


def _noted(proposal: Proposal, rows: Labels, label: int) -> Proposal:
    origins, taught = proposal.origins.copy(), proposal.taught.copy()
    origins[rows], taught[rows] = Assignment.ANSWERED, label
    folders = proposal.folders.changing(label, edited=True) if label >= 0 else proposal.folders
    return replace(proposal, folders=folders, origins=origins, taught=taught)


def _spread(proposal: Proposal) -> Proposal:
    survey, lessons = proposal.survey, _lessons(proposal)
    if not len(lessons.threads):
        return proposal
    classes = spread_answers(survey.similarity, lessons.threads, lessons.classes)[survey.threads]
    verdicts = np.where(classes == UNASSIGNED, NOWHERE, lessons.labels[classes])
    verdicts[verdicts == proposal.former] = NOWHERE
    return pruned(
        replace(proposal, taught=np.where(free(proposal), verdicts, proposal.taught).astype(np.int16))
    )


def _lessons(proposal: Proposal) -> _Lessons:
    rows = np.flatnonzero(proposal.origins == Assignment.ANSWERED)
    threads, firsts = np.unique(proposal.survey.threads[rows], return_index=True)
    labels, classes = np.unique(proposal.taught[rows[firsts]], return_inverse=True)
    return _Lessons(threads, classes, labels)
