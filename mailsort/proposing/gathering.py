"""From folders to the corpus of their mail."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mailsort.arrays import Labels
from mailsort.features.corpus import Corpus, build_corpus
from mailsort.mailbox.loading import forget_deleted_mail, load_messages
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.skipped import Skipped
from mailsort.maildir.files import MailFile, irregular_files, list_mail
from mailsort.progress import Progress
from mailsort.reading.message import Message
from mailsort.store.results import digest_of, load_result, save_result

_IRREGULAR = "it is a link or a directory, which mailsort does not follow"


class Gathered(NamedTuple):
    files: list[MailFile]
    corpus: Corpus | None
    """None if no file can be read."""
    unreadable: list[Skipped]
    digest: str
    """Of the files, whatever their names and flags."""


@dataclass(frozen=True)
class _KeptCorpus:
    positions: Labels
    """That of each message's file, among all the files in the order of their inodes."""
    corpus: Corpus


def gather(mailbox: Mailbox, folders: Sequence[str], progress: Progress, *, keep: bool = False) -> Gathered:
    """Mail that is marked as deleted is left out. With `keep`, the same files are quick to gather again."""
    progress("Listing mail", 0, 0)
    paths = [mailbox.tree.path(name) for name in folders]
    listed = [file for path in paths for file in list_mail(path)]
    irregular = [
        Skipped("", f"{path}/{name}", _IRREGULAR) for path in paths for name in irregular_files(path)
    ]
    files = sorted((file for file in listed if not file.trashed), key=attrgetter("inode"))
    digest = digest_of([(file.inode, file.size, file.mtime_ns) for file in files])
    if kept := load_result(_corpus_file(mailbox), digest, _KeptCorpus):
        failed = np.delete(np.arange(len(files)), kept.positions).tolist()
        retried = load_messages(mailbox, [files[at] for at in failed], progress)
        if not retried.files:
            readable = [files[at] for at in kept.positions.tolist()]
            return Gathered(readable, kept.corpus, [*retried.unreadable, *irregular], digest)
    forget_results(mailbox)
    loaded = load_messages(mailbox, files, progress)
    forget_deleted_mail(mailbox, listed)
    corpus = build_corpus(_reporting(loaded.messages, len(loaded.files), progress)) if loaded.files else None
    if keep and corpus:
        position = {id(file): at for at, file in enumerate(files)}
        positions = np.array([position[id(file)] for file in loaded.files])
        save_result(_corpus_file(mailbox), digest, _KeptCorpus(positions, corpus))
    return Gathered(loaded.files, corpus, [*loaded.unreadable, *irregular], digest)


def clustering_file(mailbox: Mailbox) -> Path:
    return mailbox.cache_path.with_name("clustering.npz")


def forget_results(mailbox: Mailbox) -> None:
    """For when the mail has changed or is about to move, as its words should not be kept for nothing."""
    for path in (_corpus_file(mailbox), clustering_file(mailbox)):
        path.unlink(missing_ok=True)


def _corpus_file(mailbox: Mailbox) -> Path:
    return mailbox.cache_path.with_name("corpus.npz")


def _reporting(messages: Iterable[Message], total: int, progress: Progress) -> Iterator[Message]:
    for done, message in enumerate(messages):
        if done % 2000 == 0:
            progress("Counting words", done, total)
        yield message
