"""Opens the two SQLite files, which only their owner may read."""

import fcntl
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from mailsort.errors import MailsortError

STATE_VERSION = 1
_BUSY_SECONDS = 60
_Result = TypeVar("_Result")


class _OtherVersionError(Exception):
    """The file is a database, but not of the format that was asked for."""


@contextmanager
def open_state(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection of the caller's own. It commits on leaving the block, unless that raised."""
    try:
        with closing(_connect(path, _state_schema, STATE_VERSION)) as connection, connection:
            yield connection
    except _OtherVersionError:
        raise MailsortError(
            f"{path} was written by a newer mailsort, and has been left as it is.", "Upgrade mailsort."
        ) from None
    except sqlite3.DatabaseError as error:
        if _is_damage(error):
            raise MailsortError(
                f"{path} is damaged ({error}), and has been left as it is. Your mail is not affected.",
                "Restore it from a backup, or move it away to start afresh. Past runs then cannot be undone.",
            ) from error
        _explain(path, error)
        raise


def open_cache(path: Path, schema: str, version: int) -> sqlite3.Connection:
    """A connection that the caller closes. A damaged file, or one of another version, is replaced."""
    try:
        return _connect(path, lambda: schema, version)
    except (_OtherVersionError, sqlite3.DatabaseError) as error:
        if isinstance(error, sqlite3.DatabaseError) and not _is_damage(error):
            raise
    _discard(path)
    return _connect(path, lambda: schema, version)


def use_cache(
    path: Path, schema: str, version: int, work: Callable[[sqlite3.Connection], _Result]
) -> _Result:
    """Does `work` and commits. If damage shows only on the way, does it again on an empty cache."""

    def attempt() -> _Result:
        with closing(open_cache(path, schema, version)) as connection, connection:
            return work(connection)

    try:
        return attempt()
    except sqlite3.DatabaseError as error:
        if not _is_damage(error):
            _explain(path, error)
            raise
    _discard(path)
    return attempt()


def _state_schema() -> str:
    files = sorted((Path(__file__).parent / "schema").glob("*.sql"))
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def _connect(path: Path, schema: Callable[[], str], version: int) -> sqlite3.Connection:
    with _setting_up(path):
        connection = sqlite3.connect(path, timeout=_BUSY_SECONDS)
        try:
            # On macOS, a plain fsync leaves the data in the drive's cache.
            connection.execute("PRAGMA fullfsync = ON")
            found = connection.execute("PRAGMA user_version").fetchone()[0]
            empty = not connection.execute("SELECT 1 FROM sqlite_master").fetchall()
            if found == 0 and empty:
                connection.executescript(
                    f"PRAGMA journal_mode = WAL; BEGIN; {schema()}; PRAGMA user_version = {version}; COMMIT;"
                )
            elif found != version:
                raise _OtherVersionError
        except BaseException:
            connection.close()
            raise
    return connection


@contextmanager
def _setting_up(path: Path) -> Iterator[None]:
    """Makes the file private before SQLite sees it, and lets one process at a time create its tables."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        directory = os.open(path.parent, os.O_RDONLY)
        try:
            fcntl.flock(directory, fcntl.LOCK_EX)
            # Closing a file drops this process's locks on it, so one that SQLite may have open is left alone.
            if not path.exists():
                path.touch(0o600)
            yield
        finally:
            os.close(directory)
    except OSError as error:
        raise MailsortError(
            f"Cannot write {path}: {error.strerror}.", "Correct that, and try again."
        ) from error


def _discard(path: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)


def _code(error: sqlite3.DatabaseError) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _is_damage(error: sqlite3.DatabaseError) -> bool:
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _explain(path: Path, error: sqlite3.DatabaseError) -> None:
    """Raises for the failures that a user can do something about."""
    advice = {
        sqlite3.SQLITE_FULL: "Free some space, and try again.",
        sqlite3.SQLITE_IOERR: "The disk may be full. Check it, and try again.",
        sqlite3.SQLITE_CANTOPEN: "Check its permissions and the free space, and try again.",
        sqlite3.SQLITE_READONLY: "Check its permissions, and try again.",
        sqlite3.SQLITE_BUSY: "Another mailsort is using it. Try again when that has finished.",
    }.get(_code(error))
    if advice:
        raise MailsortError(f"Cannot write {path}: {error}.", advice) from error
