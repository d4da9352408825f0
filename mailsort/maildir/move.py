"""A local move: a single rename, under a fresh name."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack

import msgspec

from mailsort.maildir.disk import flush, rename
from mailsort.maildir.dovecot import UIDLIST_LOCK, KeywordError, Keywords, dot_lock
from mailsort.maildir.files import INFO, flags_of, open_side, renamed, unique_part
from mailsort.maildir.finder import Finder

FLAGGED = "flagged"
DELETED = "marked as deleted"
COPY = "the destination already holds a copy"
GONE = "moved or deleted in the meantime"
UNREADABLE = "permission to read it is denied"
_RESTLESS = "being renamed by another program"
ON_SERVER = "uid"
"""In place of a side: the message is known by a UID, so its file has to be found by content."""
_ATTEMPTS = 6
_ENCODING = (sys.getfilesystemencoding(), "surrogateescape")


class Moves(msgspec.Struct, frozen=True):
    """Three lists of one length. Files are written `side/name`."""

    keys: Sequence[str]
    old_files: Sequence[str]
    new_files: Sequence[str]


class Result(msgspec.Struct):
    """By position in the moves: the file that each message now is, or why it stayed."""

    moved: dict[int, str] = {}
    skipped: dict[int, str] = {}


class Renamer(msgspec.Struct, frozen=True):
    """Moves messages from one folder to another."""

    source: Finder
    target: Finder
    keep_flagged: bool
    served: bool
    """Dovecot works in these folders."""
    refusal: Callable[[str], str | None] | None
    """Why the syncer would mishandle the message at a path."""
    fixed_letters: str = ""
    """The keyword letters that mean the same in every folder."""

    def move(self, moves: Moves, since: float, *, resumed: bool) -> Result:
        """A `resumed` batch may be partly done. After an OSError, `arrived` tells how far this got."""
        result = Result()
        files = dict(enumerate(moves.old_files))
        for attempt in range(_ATTEMPTS):
            missing = self._rename_all(moves, files, result)
            if missing and attempt:
                self.source.forget()
            last_seen, files = files, {}
            for index in missing:
                if file := self.source.by_name(last_seen[index]):
                    files[index] = file
                elif resumed and (file := self._in_target(moves, index, since)):
                    result.moved[index] = file
                elif file := self.source.by_content(moves.keys[index], since):
                    files[index] = file
                else:
                    result.skipped[index] = GONE
            if not files:
                break
        result.skipped.update(dict.fromkeys(files, _RESTLESS))
        return result

    def arrived(self, moves: Moves, since: float) -> dict[int, str]:
        """Which of the moves were made, going by the disk alone."""
        left = [index for index, file in enumerate(moves.old_files) if not self.source.by_name(file)]
        return {index: file for index in left if (file := self._in_target(moves, index, since))}

    def _in_target(self, moves: Moves, index: int, since: float) -> str | None:
        found = self.target.by_name(moves.new_files[index])
        # With no name to miss in the source, a copy in the target does not show that the message has left.
        if found or moves.old_files[index].startswith(ON_SERVER):
            return found
        return self.target.by_content(moves.keys[index], since)

    def _rename_all(self, moves: Moves, files: Mapping[int, str], result: Result) -> list[int]:
        """Returns the positions of the files that were not there."""
        source, target = self.source.folder, self.target.folder
        missing = []
        with ExitStack() as stack:
            sides = {
                side: [stack.enter_context(open_side(folder, side)) for folder in (source, target)]
                for side in {file.partition("/")[0] for file in files.values()} - {ON_SERVER}
            }
            for folder in sorted((source, target)) if self.served else ():
                stack.enter_context(dot_lock(folder / UIDLIST_LOCK))
            keywords = Keywords(source, target, self.fixed_letters)
            for index, file in files.items():
                side, _, name = file.partition("/")
                if side == ON_SERVER:
                    missing.append(index)
                    continue
                new_name = moves.new_files[index].partition("/")[2]
                if file != moves.old_files[index]:
                    new_name = renamed(name, unique_part(new_name))
                # The flags are part of the name, so they cannot change between this look and the rename.
                flags = flags_of(name)
                try:
                    reason = (
                        DELETED if "T" in flags else FLAGGED if self.keep_flagged and "F" in flags else None
                    )
                    if reason or (self.refusal and (reason := self.refusal(f"{source}/{file}"))):
                        if not os.path.lexists(f"{source}/{file}"):
                            raise FileNotFoundError
                        result.skipped[index] = reason
                        continue
                    if flags != flags.upper():
                        new_name = _with_flags(new_name, keywords.translate(flags))
                    here, there = sides[side]
                    rename(here, name.encode(*_ENCODING), there, new_name.encode(*_ENCODING))
                    result.moved[index] = f"{side}/{new_name}"
                except FileNotFoundError:
                    missing.append(index)
                except PermissionError as error:
                    # Any other refusal is the folder's, and would meet every message.
                    if error.filename != f"{source}/{file}":
                        raise
                    result.skipped[index] = UNREADABLE
                except KeywordError as error:
                    result.skipped[index] = str(error)
            for here, there in sides.values():
                flush(there)
                flush(here)
        return missing


def _with_flags(name: str, flags: str) -> str:
    info = INFO.search(name)
    return name[: info.start(1)] + flags + name[info.end(1) :] if info else name
