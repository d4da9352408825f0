"""What the pickers offer: names for a folder, and places for mail and for folders."""

from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from mailsort.arrays import Labels
from mailsort.naming.descriptions import Description
from mailsort.naming.names import capitalised
from mailsort.proposing.editing.places import Target
from mailsort.proposing.editing.review import Review
from mailsort.proposing.outline import name_of, outline
from mailsort.proposing.proposal import Proposal
from mailsort.text import counted
from mailsort.tui.widgets.picker import Choice, Menu, or_new

TOP_LEVEL = ""


def name_menu(review: Review, label: int, about: Description) -> Callable[[str], Menu[str]]:
    offers = [(name, "suggestion") for name in about.names]
    offers += [(capitalised(term.word), "term") for term in about.terms]
    allowed = [(name, note) for offer, note in offers if (name := review.check_name(offer, label)[0])]

    def menu(typed: str) -> Menu[str]:
        name, problem = review.check_name(typed, label) if typed else ("", "")
        choices = (
            {name.lower(): Choice(name, "nearest allowed" if problem else "as typed", name)} if name else {}
        )
        for offer, note in allowed:
            if typed.lower() in offer.lower():
                choices.setdefault(offer.lower(), Choice(offer, note, offer))
        return Menu(list(choices.values()), problem)

    return menu


def place_menu(review: Review, rows: Labels, last: Collection[int] = ()) -> Callable[[str], Menu[Target]]:
    """For mail. The likeliest folders come first, apart from those to be `last`."""
    choices = folder_choices(review.proposal, sorted(_places(review, rows), key=last.__contains__))
    return lambda typed: or_new(choices, typed, review.check_name)


def merge_menu(review: Review, labels: Sequence[int]) -> Callable[[str], Menu[Target]]:
    """Several may be merged into one of themselves. One that is merged into itself loses its subfolders."""
    proposal, alone = review.proposal, labels[0] if len(labels) == 1 else None
    rows = np.concatenate([proposal.rows(label, deep=True) for label in labels])
    inside = [] if alone is None else proposal.folders.subtree(alone)
    choices = folder_choices(proposal, (label for label in _places(review, rows) if label not in inside))
    if alone is not None and len(rows) > len(proposal.rows(alone)):
        choices.insert(0, Choice(name_of(proposal, alone), "itself, without subfolders", alone))
    return lambda typed: or_new(choices, typed, review.check_name)


def parent_menu(review: Review, labels: Sequence[int]) -> Callable[[str], Menu[Target]]:
    """For folders. Those that have subfolders come first."""
    proposal, folders = review.proposal, review.proposal.folders
    inside = {below for label in labels for below in folders.subtree(label)}
    shown = [
        node.label for node in sorted(outline(proposal), key=lambda node: not node.children) if node.folder
    ]
    own = [label for label, folder in enumerate(folders) if folder.exists and not folder.sealed]
    choices = folder_choices(
        proposal, (label for label in dict.fromkeys(shown + own) if label not in {*inside, folders.base})
    )
    if any(folders[label].parent != folders.base for label in labels):
        choices.insert(0, Choice("top level", "", TOP_LEVEL))
    return lambda typed: or_new(choices, typed, review.check_name)


def folder_choices(proposal: Proposal, labels: Iterable[int]) -> list[Choice[Target]]:
    sizes = {node.label: counted(node.total, "message") for node in outline(proposal)}

    def note(label: int) -> str:
        return "existing folder" if label >= 0 and proposal.folders[label].exists else sizes.get(label, "")

    return [Choice(name_of(proposal, label), note(label), label) for label in labels]


def _places(review: Review, rows: Labels) -> list[int]:
    """With the parents that have no mail of their own."""
    return list(dict.fromkeys([*review.places(rows), *(node.label for node in outline(review.proposal))]))
