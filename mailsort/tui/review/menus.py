"""What the pickers offer: names for a folder, and places for mail."""

import numpy as np

from mailsort.maildir.names import legal_name
from mailsort.naming.descriptions import Description
from mailsort.naming.names import capitalised
from mailsort.proposing.editing.folders import naming_problem
from mailsort.proposing.editing.review import Review
from mailsort.proposing.proposal import BINNED, STAYS, Folder
from mailsort.text import counted
from mailsort.tui.review.editor import Target, name_of
from mailsort.tui.widgets.picker import Choice, Menu, matching


def name_menu(review: Review, label: int, about: Description, typed: str) -> Menu[str]:
    offers = [(name, "suggestion") for name in about.names]
    offers += [(legal_name(capitalised(term.word)), "term") for term in about.terms]
    name, problem = _typed_name(review, typed, label)
    choices = (
        {name.lower(): Choice(name, "as typed" if name == typed else "nearest allowed", name)} if name else {}
    )
    for offer, note in offers:
        if typed.lower() in offer.lower() and not naming_problem(review.proposal, offer, review.taken, label):
            choices.setdefault(offer.lower(), Choice(offer, note, offer))
    return Menu(list(choices.values()), problem)


def merge_menu(review: Review, label: int, likeness: list[float], typed: str) -> Menu[Target]:
    labels = sorted(set(range(len(likeness))) - {label}, key=lambda other: -likeness[other])
    choices = matching(_places(review, labels), typed)
    return Menu(choices, "" if choices else "There is no such folder.")


def move_menu(review: Review, row: int, likeness: list[float], typed: str) -> Menu[Target]:
    """The likeliest other folder comes first."""
    proposal = review.proposal
    now, home = proposal.labels[row], proposal.homes[row]
    labels = sorted(range(len(likeness)), key=lambda label: (label == now, label != home, -likeness[label]))
    choices = matching(_places(review, [*labels, BINNED, STAYS]), typed)
    name, problem = _typed_name(review, typed, None)
    if name:
        choices.append(Choice(name, "new folder", Folder(name)))
    return Menu(choices, "" if choices else problem)


def _places(review: Review, labels: list[int]) -> list[Choice[Target]]:
    proposal = review.proposal
    sizes = np.bincount(proposal.labels - STAYS, minlength=len(proposal.folders) - STAYS)
    places: list[Choice[Target]] = [
        Choice(name_of(proposal, label), counted(int(sizes[label - STAYS]), "message"), label)
        for label in labels
    ]
    return places + [Choice(folder.name, "existing folder", folder) for folder in review.other_folders()]


def _typed_name(review: Review, typed: str, label: int | None) -> tuple[str, str]:
    """The name that can be had for what was typed, if any, and why it is not just that."""
    problem = naming_problem(review.proposal, typed, review.taken, label) if typed else ""
    if not problem:
        return typed, ""
    nearest = legal_name(typed)
    return "" if naming_problem(review.proposal, nearest, review.taken, label) else nearest, problem
