"""Takes the fingerprints of a large run's later batches, while the server moves the earlier ones.

A UID stands for one message for as long as its UIDVALIDITY holds, so its fingerprint cannot go stale. Whether
the message is still there, and its flags, are checked just before it moves.
"""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import msgspec

from mailsort.maildir.syncers.access import Access
from mailsort.server.failures import ServerError
from mailsort.server.session import Session


class Fingerprints(msgspec.Struct, frozen=True):
    """Any may be missing, and is then taken when it is needed."""

    of_files: Mapping[str, str] = {}
    of_uids: Mapping[int, str] = {}


Reader = Callable[[Sequence[str]], tuple[dict[str, str], list[int]]]
"""Gives the fingerprints of a batch's old files, and the UIDs that they probably have."""


class LookAhead:
    """It has a thread and a connection of its own, and changes nothing."""

    def __init__(self, access: Access, folder: str, validity: int, read: Reader) -> None:
        self._folder, self._validity, self._read = folder, validity, read
        self._thread = ThreadPoolExecutor(1)
        self._session = self._thread.submit(Session, access)
        self._usable = True
        self._taken: dict[int, Future[Fingerprints]] = {}

    def add(self, batch: int, old_files: Sequence[str]) -> None:
        self._taken[batch] = self._thread.submit(self._take, old_files)

    def fingerprints(self, batch: int) -> Fingerprints:
        return self._taken.pop(batch).result() if batch in self._taken else Fingerprints()

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
        if not self._session.cancelled() and not self._session.exception():
            self._session.result().close()

    def _take(self, old_files: Sequence[str]) -> Fingerprints:
        of_files, uids = self._read(old_files)
        try:
            if self._usable and (session := self._session.result()).select(self._folder) == self._validity:
                return Fingerprints(of_files, session.fingerprints(uids))
        except ServerError:
            # A server may refuse a second connection, and a broken one must not be used again.
            self._usable = False
        return Fingerprints(of_files)
