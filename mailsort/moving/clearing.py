"""Removes the folders that a finished run has emptied."""

from sqlite3 import Connection

from mailsort.maildir.files import scan_mail
from mailsort.maildir.folders import make_folder, remove_empty_folder
from mailsort.maildir.tree import Tree
from mailsort.moving.outcome import Outcome
from mailsort.store import choices, journal
from mailsort.store.journal import Run


def clear_away(tree: Tree, state: Connection, run: Run, outcome: Outcome) -> None:
    """Removes what a rename has left or an undone run had made, unless another program knows of it."""
    if run.undoes:
        _restore_empty(tree, state, run.undoes)
        batches = journal.batches_of(state, run.undoes)
        follow = choices.Renames(state).follow
        made = set(journal.created_folders(state, run.undoes)) - {
            b.target for b in batches if b.closed < b.count
        }
        undone = journal.find_run(state, run.undoes) or run
        emptied = {follow(folder, undone.started) for folder in made}
    else:
        renames = choices.renames_of(state, run.id, undone=False)
        emptied = {each.old for each in renames} - {each.new for each in renames}
    remaining = set(tree.paths()) if emptied else set()
    for folder in sorted(emptied & remaining, reverse=True):
        path, account = tree.path(folder), tree.account(folder)
        if any(scan_mail(path)) or any(other.startswith(f"{folder}/") for other in remaining):
            continue
        remaining.remove(folder)
        shared = tree.syncer(folder) or account.served
        if not shared and remove_empty_folder(account, path):
            outcome.removed_folders.insert(0, folder)
        else:
            outcome.left_folders.insert(0, folder)


def _restore_empty(tree: Tree, state: Connection, undone: int) -> None:
    """The undo of a rename also brings back the folders that it had no mail to return to."""
    for rename in choices.renames_of(state, undone, undone=True):
        if not tree.exists(rename.old) and not tree.syncer(rename.old):
            make_folder(tree.account(rename.old), tree.path(rename.old))
