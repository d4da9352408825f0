"""Puts messages into Maildir folders so that a crash leaves each one whole or absent."""

import ctypes
import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from mailsort.maildir.disk import adopt, flush

BATCH_MESSAGES = 5000
BATCH_BYTES = 128 * 1024 * 1024

_SIGNATURE = ".imported"
_syncfs = getattr(ctypes.CDLL(None, use_errno=True), "syncfs", None)


class Delivery:
    """Messages wait in `tmp`, and are flushed and shown in batches. Leaving the block shows the last."""

    def __init__(self) -> None:
        self._waiting: list[tuple[Path, str, str]] = []
        self._bytes = 0
        self._cleared: set[Path] = set()

    def __enter__(self) -> "Delivery":
        return self

    def __exit__(self, *_: object) -> None:
        self._show()

    def add(self, folder: Path, pieces: Iterable[bytes], flags: str, date: int) -> None:
        """`date` becomes the file's time, which clients and syncers take for the arrival."""
        if folder not in self._cleared:
            self._cleared.add(folder)
            for leftover in (folder / "tmp").glob(f"*{_SIGNATURE}"):
                leftover.unlink()
        name = f"{date}.R{secrets.token_hex(8)}{_SIGNATURE}"
        draft = folder / f"tmp/{name}"
        try:
            with open(draft, "xb") as file:
                self._bytes += sum(map(file.write, pieces))
            adopt(draft, folder)
            os.utime(draft, (date, date))
        except BaseException:
            draft.unlink(missing_ok=True)
            raise
        self._waiting.append((folder, name, flags))
        if len(self._waiting) >= BATCH_MESSAGES or self._bytes >= BATCH_BYTES:
            self._show()

    def _show(self) -> None:
        waiting, self._waiting, self._bytes = self._waiting, [], 0
        drafts = [f"{folder}/tmp/{name}" for folder, name, _ in waiting]
        folders = {folder for folder, _, _ in waiting}
        _flush(drafts, folders)
        for draft, (folder, name, flags) in zip(drafts, waiting, strict=True):
            os.rename(draft, f"{folder}/cur/{name}:2,{flags}")
        _flush([f"{folder}/cur" for folder in folders], folders)


def _flush(paths: list[str], folders: set[Path]) -> None:
    """Linux flushes a whole file system many times faster than a thousand files on it."""
    if _syncfs is None:
        for path in paths:
            with _opened(path) as descriptor:
                os.fsync(descriptor)
    for folder in {folder.stat().st_dev: folder for folder in folders}.values():
        with _opened(folder) as descriptor:
            if _syncfs is None:
                flush(descriptor)  # On macOS, only this empties the drive's cache.
            elif _syncfs(descriptor):
                raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), str(folder))


@contextmanager
def _opened(path: str | Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)
