"""Finds the UID of each message of a batch, and checks with the server that it is that message."""

import os
import re
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

import msgspec

from mailsort.maildir.files import flags_of
from mailsort.maildir.finder import Finder
from mailsort.maildir.move import GONE, ON_SERVER, UNREADABLE, Moves
from mailsort.maildir.syncers.syncer import Synced
from mailsort.moving.look_ahead import Fingerprints
from mailsort.server.fingerprints import file_fingerprint
from mailsort.server.session import Session

_NOT_UPLOADED = "not on the server, as far as the syncer knows"
_UID = re.compile(r",U=(\d{1,10})(,FMD5=\w+)?")


class Located(msgspec.Struct, gc=False):
    position: int
    uid: int
    """0 while it is not known."""
    fingerprint: str
    file: str
    """Its `side/name` now. Empty if the syncer has not downloaded it."""
    synced_flags: str | None = None
    """Its flags at the last sync, if known."""
    flags: str = ""

    def __post_init__(self) -> None:
        # The flags are at the end of the name, and searching all of it is slow.
        self.flags = flags_of(self.file[self.file.rfind(",U=") + 1 :])


def reference(validity: int, uid: int, fingerprint: str) -> str:
    """What the journal has in place of a new file, for a message that the server moved."""
    return f"{ON_SERVER}/{int(time.time())}.{validity}.{uid}.{fingerprint}"


class Locator:
    """For one folder, which has to be selected."""

    def __init__(self, session: Session, finder: Finder, synced: Synced, uid_mark: str) -> None:
        self._session, self._finder, self._synced, self._uid_mark = session, finder, synced, uid_mark
        self._files_by_uid: dict[int, str] | None = None
        self._last_synced, self._directory = 0, str(finder.folder)
        self._of_files: Mapping[str, str] = {}
        self._synced_flags: dict[int, str | None] | None = None

    def locate(self, moves: Moves, since: float, known: Fingerprints) -> tuple[list[Located], dict[int, str]]:
        """The messages that the server has, and why each of the others cannot move."""
        wanted, skipped, self._of_files = [], {}, known.of_files
        for position, old in enumerate(moves.old_files):
            try:
                found = self._find(position, old, moves.keys[position], since)
            except PermissionError:
                skipped[position] = UNREADABLE
                continue
            if found:
                wanted.append(found)
            else:
                skipped[position] = GONE
        unknown = [each.uid for each in wanted if each.uid and each.uid not in known.of_uids]
        theirs = {**known.of_uids, **self._session.fingerprints(unknown)}
        sure: dict[int, Located] = {}
        doubtful = []
        for each in wanted:
            if each.uid and each.uid not in theirs:
                skipped[each.position] = GONE
            elif theirs.get(each.uid) == each.fingerprint and each.uid not in sure:
                sure[each.uid] = each
            else:
                doubtful.append(each)
        if doubtful:
            skipped |= {each.position: _NOT_UPLOADED for each in self._search(doubtful, moves, sure)}
        return list(sure.values()), skipped

    def read_ahead(self, old_files: Sequence[str]) -> tuple[dict[str, str], list[int]]:
        """The fingerprints of the files, and their likely UIDs. Another thread may call this."""
        of_files, uids = {}, []
        for old in old_files:
            if old.startswith(ON_SERVER):
                uids.append(int(old.split(".")[2]))
            elif pair := self._synced.pairs.get(self._local_uid(old)):
                uids.append(pair[0])
                with suppress(OSError):
                    of_files[old] = file_fingerprint(f"{self._directory}/{old}")
        return of_files, uids

    def discarded(self) -> set[int]:
        """The UIDs whose files have been deleted, or moved away, since the last sync."""
        files = self._downloaded()
        return {uid for uid in self._flags_at_sync() if uid not in files or "T" in flags_of(files[uid])}

    def _find(self, position: int, old: str, key: str, since: float) -> Located | None:
        if not old.startswith(ON_SERVER):
            return self._by_file(position, old, key, since)
        _, validity, number, fingerprint = old.split(".")
        uid, holds = int(number), int(validity) == self._synced.validity
        if holds and (file := self._downloaded().get(uid)):
            return Located(position, uid, fingerprint, file, self._flags_at_sync()[uid])
        # With no record of a download, the syncer has yet to fetch it, or leaves it out as old or large.
        only_there = (
            Located(position, uid, fingerprint, "") if holds and uid not in self._flags_at_sync() else None
        )
        if only_there and uid > self._last_synced:
            return only_there
        return self._by_file(position, old, key, since) or only_there

    def _by_file(self, position: int, old: str, key: str, since: float) -> Located | None:
        file: str | None = None if old.startswith(ON_SERVER) else old
        for attempt in range(3):
            try:
                if file:
                    return self._of_file(position, file)
            except FileNotFoundError:
                if attempt:
                    self._finder.forget()
            file = self._finder.by_name(file or old) or self._finder.by_content(key, since)
            if file is None:
                break
        return None

    def _of_file(self, position: int, file: str) -> Located:
        uid, flags = self._synced.pairs.get(self._local_uid(file), (0, None))
        path = f"{self._directory}/{file}"
        if fingerprint := self._of_files.get(file):
            os.lstat(path)  # The flags are in the name, so it has to be the name still.
        return Located(position, uid, fingerprint or file_fingerprint(path), file, flags)

    def _local_uid(self, file: str) -> int:
        found = _UID.search(file)
        return int(found[1]) if found and (found[2] or "") == self._uid_mark else 0

    def _downloaded(self) -> dict[int, str]:
        """The file of each UID on the server."""
        if self._files_by_uid is None:
            pairs = ((self._synced.pairs.get(self._local_uid(file)), file) for file in self._finder.listing())
            self._files_by_uid = {pair[0]: file for pair, file in pairs if pair}
        return self._files_by_uid

    def _flags_at_sync(self) -> dict[int, str | None]:
        if self._synced_flags is None:
            self._synced_flags = dict(self._synced.pairs.values())
            self._last_synced = max(self._synced_flags, default=0)
        return self._synced_flags

    def _search(self, doubtful: list[Located], moves: Moves, sure: dict[int, Located]) -> list[Located]:
        """Adds to `sure` those that it finds by content, newest mail first, and returns the others."""
        missing: dict[tuple[str, str], list[Located]] = {}
        for each in doubtful:
            missing.setdefault((each.fingerprint, moves.keys[each.position]), []).append(each)
        # A UID that another file stands for is not this file's, even if the two are copies.
        free = self._flags_at_sync().keys() - sure.keys()
        free -= self._downloaded().keys() - {each.uid for each in doubtful}
        for part in reversed(self._session.parts(free)):
            for uid, identity in identify(self._session, part, {each[0] for each in missing}).items():
                if identity in missing:
                    found = sure[uid] = missing[identity].pop()
                    found.uid, found.synced_flags = uid, self._flags_at_sync()[uid]
                    if not missing[identity]:
                        del missing[identity]
            if not missing:
                break
        return [each for copies in missing.values() for each in copies]


def identify(session: Session, uids: Collection[int], wanted: Collection[str]) -> dict[int, tuple[str, str]]:
    """The fingerprint and content key of those `uids` that have one of the `wanted` fingerprints."""
    likely = {uid: found for uid, found in session.fingerprints(uids).items() if found in wanted}
    return {uid: (likely[uid], key) for uid, (key, _) in session.contents(likely).items()}
