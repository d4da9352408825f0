"""What was read from each message file, so that none is read twice."""

from collections.abc import Iterable, Iterator, Sequence
from sqlite3 import Connection

from mailsort.maildir.files import MailFile

VERSION = 5
"""Raise it whenever reading a file would give a different `Message`."""

# Neither a change of flags nor a move alters a file's inode, size or modification time.
SCHEMA = """CREATE TABLE messages (
    inode INTEGER PRIMARY KEY, size INTEGER NOT NULL, mtime_ns INTEGER NOT NULL, message BLOB NOT NULL
)"""
_SIGNED = (1 << 63) - 1
_QUERY_ROWS = 900


def look_up(cache: Connection, files: Sequence[MailFile]) -> Iterator[tuple[MailFile, bytes | str | None]]:
    """Each file with its encoded message, or why it has none, or None if it is not known as it is now."""
    for start in range(0, len(files), _QUERY_ROWS):
        some = files[start : start + _QUERY_ROWS]
        wanted = list(map(_identity, some))
        query = f"SELECT * FROM messages WHERE inode IN ({','.join('?' * len(wanted))})"
        rows = {row[:3]: row[3] for row in cache.execute(query, [identity[0] for identity in wanted])}
        yield from zip(some, map(rows.get, wanted), strict=True)


def remember(cache: Connection, entries: Iterable[tuple[MailFile, bytes | str]]) -> None:
    rows = [(*_identity(file), message) for file, message in entries]
    cache.execute("PRAGMA synchronous = OFF")
    cache.executemany("REPLACE INTO messages VALUES (?, ?, ?, ?)", rows)
    cache.commit()


def keep_only(cache: Connection, inodes: Iterable[int]) -> None:
    """Forgets deleted mail, whose words should not outlive it."""
    gone = {inode for (inode,) in cache.execute("SELECT inode FROM messages")}
    gone.difference_update(inode & _SIGNED for inode in inodes)
    cache.execute("PRAGMA secure_delete = ON")
    cache.executemany("DELETE FROM messages WHERE inode = ?", zip(gone))


def _identity(file: MailFile) -> tuple[int, int, int]:
    return file.inode & _SIGNED, file.size, file.mtime_ns & _SIGNED
