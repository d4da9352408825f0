"""From files to messages, through the cache."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from sqlite3 import Connection

import msgspec

from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.skipped import Skipped
from mailsort.maildir.files import MailFile, scan_mail
from mailsort.progress import Progress, silently
from mailsort.reading.batches import LASTING_REASONS, read_batches
from mailsort.reading.message import Message
from mailsort.store import cache
from mailsort.store.database import use_cache

_decode = msgspec.msgpack.Decoder(Message).decode


@dataclass(frozen=True)
class Loaded:
    files: list[MailFile]
    """The readable ones, in the order of their content keys, so that no result depends on file names."""
    messages: Iterator[Message]
    """One for each file. Each is decoded when it is asked for, and not kept."""
    unreadable: list[Skipped]


def load_messages(mailbox: Mailbox, files: Sequence[MailFile], progress: Progress = silently) -> Loaded:
    results = use_cache(
        mailbox.cache_path, cache.SCHEMA, cache.VERSION, lambda connection: _read(connection, files, progress)
    )
    pairs = list(zip(results, files, strict=True))
    unreadable = [Skipped("", file.path, reason) for reason, file in pairs if isinstance(reason, str)]
    # An encoded message starts with its key.
    readable = [(encoded, file) for encoded, file in pairs if isinstance(encoded, bytes)]
    readable.sort(key=lambda pair: pair[0])
    waiting = [encoded for encoded, _ in reversed(readable)]
    messages = (_decode(waiting.pop()) for _ in range(len(waiting)))
    return Loaded([file for _, file in readable], messages, unreadable)


def forget_deleted_mail(mailbox: Mailbox, listed: Sequence[MailFile] = ()) -> None:
    """The folders of the `listed` files are not listed again."""
    done = {file.directory for file in listed}
    others = [path for path in mailbox.tree.paths().values() if str(path) not in done]
    inodes = [file.inode for file in listed] + [
        entry.inode() for path in others for _, entry in scan_mail(path)
    ]
    use_cache(
        mailbox.cache_path,
        cache.SCHEMA,
        cache.VERSION,
        lambda connection: cache.keep_only(connection, inodes),
    )


def _read(connection: Connection, files: Sequence[MailFile], progress: Progress) -> list[bytes | str | None]:
    # In the order of inodes, both the disk and the cache are read and written from front to back.
    order = sorted(range(len(files)), key=lambda index: files[index].inode)
    results: list[bytes | str | None] = [None] * len(files)
    for index, known in zip(order, cache.look_up(connection, [files[index] for index in order]), strict=True):
        results[index] = known
    missing = [index for index in order if results[index] is None]
    if not missing:
        return results
    done = 0
    progress("Reading mail", done, len(missing))
    with closing(read_batches([files[index].path for index in missing])) as batches:
        for batch in batches:
            read = list(zip(missing[done : done + len(batch)], batch, strict=True))
            for index, result in read:
                results[index] = result
            lasting = [
                (files[at], each) for at, each in read if isinstance(each, bytes) or each in LASTING_REASONS
            ]
            cache.remember(connection, lasting)
            done += len(batch)
            progress("Reading mail", done, len(missing))
    return results
