"""Puts messages into Maildir folders so that a crash leaves each one whole or absent."""

import os
import secrets
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from mailsort.maildir.disk import adopt, flush_path

BATCH_MESSAGES = 1000
BATCH_BYTES = 64 * 1024 * 1024

_SIGNATURE = ".imported"
_FLUSHING_THREADS = 16
"""A file system commits the flushes that wait at one time together."""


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
        with ThreadPoolExecutor(_FLUSHING_THREADS) as pool:
            list(
                pool.map(
                    _flush_files, [drafts[start::_FLUSHING_THREADS] for start in range(_FLUSHING_THREADS)]
                )
            )
        for draft, (folder, name, flags) in zip(drafts, waiting, strict=True):
            os.rename(draft, f"{folder}/cur/{name}:2,{flags}")
        for folder in {folder for folder, _, _ in waiting}:
            flush_path(folder / "cur")


def _flush_files(paths: list[str]) -> None:
    # On macOS this reaches only the drive's cache, which the flush of the directory then empties.
    for path in paths:
        with open(path, "rb", buffering=0) as file:
            os.fsync(file.fileno())
