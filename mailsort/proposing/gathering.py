"""From folders to the corpus of their mail."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mailsort.features.corpus import Corpus, build_corpus
from mailsort.mailbox.loading import forget_deleted_mail, load_messages
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.skipped import Skipped
from mailsort.maildir.files import MailFile, irregular_files, list_mail
from mailsort.progress import Progress
from mailsort.reading.message import Message

_IRREGULAR = "it is a link or a directory, which mailsort does not follow"


class Gathered(NamedTuple):
    files: list[MailFile]
    corpus: Corpus | None
    """None if no file can be read."""
    unreadable: list[Skipped]


def gather(mailbox: Mailbox, folders: Sequence[str], progress: Progress) -> Gathered:
    """Mail that is marked as deleted is left out."""
    progress("Listing mail", 0, 0)
    paths = [mailbox.tree.path(name) for name in folders]
    listed = [file for path in paths for file in list_mail(path)]
    irregular = [Skipped("", f"{path}/{name}", _IRREGULAR) for path in paths for name in irregular_files(path)]
    loaded = load_messages(mailbox, [file for file in listed if not file.trashed], progress)
    forget_deleted_mail(mailbox, listed)
    corpus = build_corpus(_reporting(loaded.messages, len(loaded.files), progress)) if loaded.files else None
    return Gathered(loaded.files, corpus, [*loaded.unreadable, *irregular])


def _reporting(messages: Iterable[Message], total: int, progress: Progress) -> Iterator[Message]:
    for done, message in enumerate(messages):
        if done % 2000 == 0:
            progress("Counting words", done, total)
        yield message
