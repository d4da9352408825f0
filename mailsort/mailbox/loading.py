"""From files to messages, through the cache."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from operator import attrgetter
from sqlite3 import Connection
from zlib import crc32

import msgspec

from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.skipped import Skipped
from mailsort.maildir.files import MailFile, scan_mail
from mailsort.progress import Progress, silently
from mailsort.reading.batches import LASTING_REASONS, read_batches
from mailsort.reading.message import Message
from mailsort.store import cache
from mailsort.store.database import use_cache

_KEY_BYTES = 32
_decode = msgspec.msgpack.Decoder(Message).decode


@dataclass(frozen=True)
class Loaded:
    files: list[MailFile]
    """The readable ones, in the order of their content keys, so that no result depends on file names."""
    messages: Iterator[Message]
    """One for each file. Each is decoded when it is asked for, and not kept."""
    unreadable: list[Skipped]


def load_messages(mailbox: Mailbox, files: Sequence[MailFile], progress: Progress = silently) -> Loaded:
    """Reads the files that the cache does not have."""
    return use_cache(
        mailbox.cache_path, cache.SCHEMA, cache.VERSION, lambda connection: _load(connection, files, progress)
    )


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


def _load(connection: Connection, files: Sequence[MailFile], progress: Progress) -> Loaded:
    # One block goes back to the system when it is freed, which a hundred thousand small ones do not.
    packed = bytearray()
    places: list[tuple[bytes, int, int, MailFile]] = []
    unreadable = []
    for file, result in _results(connection, files, progress):
        if isinstance(result, str):
            unreadable.append(Skipped("", file.path, result))
        else:
            # An encoded message starts with its key. The checksum orders those that share one.
            rank = result[:_KEY_BYTES] + crc32(result).to_bytes(4)
            places.append((rank, len(packed), len(packed) + len(result), file))
            packed += result
    places.sort()
    messages = (_decode(packed[start:stop]) for _, start, stop, _ in places)
    return Loaded([place[-1] for place in places], messages, sorted(unreadable, key=attrgetter("path")))


def _results(
    connection: Connection, files: Sequence[MailFile], progress: Progress
) -> Iterator[tuple[MailFile, bytes | str]]:
    """Each file with its encoded message, or the reason why it has none."""
    missing = []
    # In the order of inodes, both the disk and the cache are read and written from front to back.
    for file, known in cache.look_up(connection, sorted(files, key=attrgetter("inode"))):
        if known is None:
            missing.append(file)
        else:
            yield file, known
    if not missing:
        return
    done = 0
    progress("Reading mail", done, len(missing))
    with closing(read_batches([file.path for file in missing])) as batches:
        for batch in batches:
            read = list(zip(missing[done : done + len(batch)], batch, strict=True))
            lasting = [
                (file, each) for file, each in read if isinstance(each, bytes) or each in LASTING_REASONS
            ]
            cache.remember(connection, lasting)
            yield from read
            done += len(batch)
            progress("Reading mail", done, len(missing))
