"""Removes the folders that a finished run has emptied."""

from sqlite3 import Connection

from mailsort.maildir.files import scan_mail
from mailsort.maildir.folders import remove_empty_folder
from mailsort.maildir.tree import Tree
from mailsort.moving.outcome import Outcome
from mailsort.store import journal
from mailsort.store.journal import Run


def clear_away(tree: Tree, state: Connection, run: Run, outcome: Outcome) -> None:
    """After an undo, removes the folders that the undone run made, unless another program knows of them."""
    if not run.undoes:
        return
    in_use = {batch.target for batch in journal.batches_of(state, run.undoes) if batch.closed < batch.count}
    for folder in sorted(set(journal.created_folders(state, run.undoes)) - in_use, reverse=True):
        path, account = tree.path(folder), tree.account(folder)
        if not tree.exists(folder) or any(scan_mail(path)):
            continue
        shared = tree.syncer(folder) or account.served
        if not shared and remove_empty_folder(account, path):
            outcome.removed_folders.insert(0, folder)
        else:
            outcome.left_folders.insert(0, folder)
