"""Opens the two SQLite files, which only their owner may read.

The state's tables are made by the scripts in `migrations/<format>/<topic>.sql`. A new file runs them all,
and an older one those of the later formats. The scripts of a released format never change.
"""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TypeVar

from mailsort.errors import MailsortError
from mailsort.store.clock import pull_back_future
from mailsort.store.locking import locked

MIGRATIONS = Path(__file__).parent / "migrations"
_BUSY_SECONDS = 60
_Result = TypeVar("_Result")


class _OtherVersionError(Exception):
    """The file is a database, but of a format that cannot be brought to the one asked for."""


@contextmanager
def open_state(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection of the caller's own. It commits on leaving the block, unless that raised."""
    latest = max(int(directory.name) for directory in MIGRATIONS.glob("[0-9]*"))
    try:
        with closing(_connect(path, latest, _migrations_after)) as connection, connection:
            pull_back_future(connection)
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


def use_cache(
    path: Path, schema: str, version: int, work: Callable[[sqlite3.Connection], _Result]
) -> _Result:
    """Does `work` and commits. A damaged file, or one of another version, is replaced first."""

    def script(found: int) -> str:
        if found:
            raise _OtherVersionError
        return schema

    def attempt() -> _Result:
        with closing(_connect(path, version, script)) as connection, connection:
            return work(connection)

    try:
        return attempt()
    except (_OtherVersionError, sqlite3.DatabaseError) as error:
        if isinstance(error, sqlite3.DatabaseError) and not _is_damage(error):
            _explain(path, error)
            raise
    for suffix in ("-wal", "-shm", ""):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    return attempt()


def _migrations_after(found: int) -> str:
    scripts = sorted((int(file.parent.name), file) for file in MIGRATIONS.glob("[0-9]*/*.sql"))
    return "\n".join(file.read_text(encoding="utf-8") for number, file in scripts if number > found)


def _connect(path: Path, version: int, script: Callable[[int], str]) -> sqlite3.Connection:
    """`script` gives the SQL that leads from an earlier format to `version`. It runs in one transaction."""
    with _setting_up(path):
        connection = sqlite3.connect(path, timeout=_BUSY_SECONDS)
        try:
            # On macOS, a plain fsync leaves the data in the drive's cache.
            connection.execute("PRAGMA fullfsync = ON")
            found = connection.execute("PRAGMA user_version").fetchone()[0]
            if found > version or (
                found < 1 and connection.execute("SELECT 1 FROM sqlite_master").fetchall()
            ):
                raise _OtherVersionError
            if found < version:
                connection.executescript(
                    "PRAGMA journal_mode = WAL; BEGIN IMMEDIATE;"
                    f"{script(found)}\n; PRAGMA user_version = {version}; COMMIT;"
                )
        except BaseException:
            connection.close()
            raise
    return connection


@contextmanager
def _setting_up(path: Path) -> Iterator[None]:
    """Makes the file private before SQLite sees it, and lets one process at a time change its tables."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with locked(path.parent):
            # Closing a file drops this process's locks on it, so one that SQLite may have open is left alone.
            if not path.exists():
                path.touch(0o600)
            yield
    except OSError as error:
        raise MailsortError(
            f"Cannot write {path}: {error.strerror}.", "Correct that, and try again."
        ) from error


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
