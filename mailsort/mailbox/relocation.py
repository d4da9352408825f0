"""Finds the state of a Maildir that has been moved or copied to another path.

State is kept by path, and mailsort leaves no mark in a Maildir. So a Maildir without state is compared with
what each other state says about its own.
"""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from itertools import islice
from pathlib import Path

from mailsort import locations
from mailsort.errors import MailsortError
from mailsort.maildir.files import is_signed, scan_mail, unique_part
from mailsort.maildir.layouts import walk_folders
from mailsort.maildir.tree import Tree
from mailsort.store.journal import split_column
from mailsort.store.locking import locked

_NOTE = "maildir"
_BATCHES_TRIED = 10
_FOLDERS_TRIED = 20
_READ_PER_FOLDER = 2


def note_root(state_file: Path, root: Path) -> None:
    """Writes beside the state where its Maildir is."""
    note = state_file.with_name(_NOTE)
    if not note.exists():
        with suppress(OSError):
            note.touch(0o600)
            note.write_bytes(os.fsencode(root))


def adopt_state(tree: Tree) -> bool:
    """Gives a Maildir without state the one that it had at another path, and says whether it did.

    While the other path still holds a Maildir, that keeps its state, and this one gets a copy.
    """
    own = locations.state_file(tree.root)
    if own.parent.exists() or not (others := list(own.parent.parent.glob(f"*/{own.name}"))):
        return False
    with suppress(OSError, sqlite3.Error, MailsortError), locked(own.parent.parent):
        # The state that was used last knows most.
        for other in sorted(others, key=lambda path: -path.stat().st_mtime):
            if not own.parent.exists():
                with suppress(sqlite3.Error):
                    _adopt_if_ours(tree, other, own)
    return own.exists()


def _adopt_if_ours(tree: Tree, other: Path, own: Path) -> None:
    note = other.with_name(_NOTE)
    former = Path(os.fsdecode(note.read_bytes())) if note.exists() else None
    linked = former is not None and former.resolve() == tree.root
    left = linked or (former is not None and not any(walk_folders(former, 3)))
    with closing(sqlite3.connect(f"{other.as_uri()}?mode=rw", uri=True)) as state:
        # Two Maildirs may well hold the same mail. While both exist, only mailsort's own file names count.
        if not (linked or _has_moved_files(tree, state) or ((left or not former) and _has_mail(tree, state))):
            return
        if not left:
            draft = own.parent.with_name(f".{own.parent.name}")
            shutil.rmtree(draft, ignore_errors=True)
            shutil.copytree(
                other.parent, draft, ignore=shutil.ignore_patterns(f"{own.name}-*", "*.lock", _NOTE)
            )
            with closing(sqlite3.connect(draft / own.name)) as copy:
                state.backup(copy)
            draft.rename(own.parent)
            return
    note.unlink()
    other.parent.rename(own.parent)
    with suppress(OSError):
        cache = locations.cache_file(tree.root).parent
        cache.with_name(other.parent.name).rename(cache)


def _has_moved_files(tree: Tree, state: sqlite3.Connection) -> bool:
    """Whether a file has the random name that the journal gave it, in the folder that it went to."""
    query = """SELECT target, new_files FROM batches JOIN batch_messages ON batch = id
        WHERE settled IS NOT NULL AND closed < count ORDER BY id DESC LIMIT ?"""
    for folder, files in state.execute(query, (_BATCHES_TRIED,)).fetchall():
        names = {unique_part(file[4:]) for file in split_column(files) if is_signed(file)}
        present = scan_mail(tree.path(folder)) if tree.exists(folder) else ()
        if any(unique_part(entry.name) in names for _, entry in present):
            return True
    return False


def _has_mail(tree: Tree, state: sqlite3.Connection) -> bool:
    """Whether the state knows most of a sample of the mail, in the folders where it lies."""
    from mailsort.reading.identity import content_key
    from mailsort.reading.source import UnreadableMessageError

    query = """SELECT 1 FROM files JOIN directories ON id = directory WHERE key = ?1 AND folder = ?2
        UNION ALL SELECT 1 FROM batches JOIN batch_messages ON batch = id
        WHERE target = ?2 AND undoes IS NULL AND instr(keys, CAST(?1 AS BLOB)) LIMIT 1"""
    named = "SELECT folder FROM directories UNION SELECT target FROM batches WHERE undoes IS NULL"
    paths, known = tree.paths(), []
    folders = [name for (name,) in state.execute(named) if name in paths]
    for folder in folders[:_FOLDERS_TRIED]:
        for side, entry in islice(scan_mail(paths[folder]), _READ_PER_FOLDER):
            with suppress(OSError, UnreadableMessageError):
                key = content_key(f"{paths[folder]}/{side}/{entry.name}")
                known.append(state.execute(query, (key, folder)).fetchone() is not None)
    return 2 * sum(known) > len(known)
