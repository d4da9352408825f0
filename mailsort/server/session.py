"""The few IMAP commands that mailsort sends. None can mark mail as read, or expunge what it was not given."""

import imaplib
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, suppress
from functools import wraps
from itertools import pairwise
from typing import Concatenate, ParamSpec, TypeVar

from mailsort.maildir.names import INBOX
from mailsort.maildir.syncers.access import Access, Namespace
from mailsort.reading.identity import key_of
from mailsort.reading.source import split_source
from mailsort.server.failures import (
    LOCAL_ADVICE,
    InterruptedSessionError,
    RefusedCommandError,
    ServerError,
)
from mailsort.server.fingerprints import FIELDS, fingerprint
from mailsort.server.signing_in import sign_in

_USES = {"all", "archive", "drafts", "flagged", "important", "junk", "sent", "trash"}
# RFC 7162 asks for commands under 8,192 bytes, and some servers take only 1,000.
_USUAL_BYTES, _SHORT_BYTES = 7500, 800
_MOST_UIDS = 1000
# Enough for a content key, even if every second byte is the CR of a line end.
_BODY_BYTES = 1 << 14
_BUSY = re.compile(
    r"\[(?:UNAVAILABLE|INUSE|LIMIT|THROTTLED|SERVERBUG|EXPIRED|EXPUNGEISSUED)\]|throttl|try again",
    re.IGNORECASE,
)
_UID = re.compile(rb"UID (\d+)")
_BACKOFF = re.compile(r"Backoff Time: (\d{1,9}) milliseconds")
_Arguments = ParamSpec("_Arguments")
_Answer = TypeVar("_Answer")


def _command(
    method: Callable[Concatenate["Session", _Arguments], _Answer],
) -> Callable[Concatenate["Session", _Arguments], _Answer]:
    """Turns whatever a command can raise into a ServerError."""

    @wraps(method)
    def translated(session: "Session", /, *arguments: _Arguments.args, **named: _Arguments.kwargs) -> _Answer:
        try:
            return method(session, *arguments, **named)
        except (OSError, imaplib.IMAP4.error, ValueError, LookupError) as error:
            raise session.failure(error) from None

    return translated


class Session:
    """One signed-in connection. Commands on UIDs go to the folder that was selected last."""

    def __init__(self, access: Access, *, short_commands: bool = False) -> None:
        self._access, self._selected = access, ""
        self._command_bytes = _SHORT_BYTES if short_commands else _USUAL_BYTES
        self.folders: dict[str, str] = {}
        """The special use of each folder that can hold mail, or ""."""
        self._validities: dict[str, int] = {}
        self._validity = 0
        self.namespace = Namespace()
        self.can_move = self.is_gmail = False
        with ExitStack() as closing:
            self._client = sign_in(access, closing)
            self._survey()
            self._closing = closing.pop_all()

    def close(self, *, politely: bool = True) -> None:
        """Never sends CLOSE, which would expunge every message that is marked as deleted."""
        if politely:
            with suppress(OSError, imaplib.IMAP4.error):
                self._client.socket().settimeout(1)
                self._client.logout()
        self._closing.close()

    def failure(self, error: Exception) -> ServerError:
        """An error of the connection or the library, as the user should see it."""
        host, said = self._access.host or "The server", str(error).rstrip(".")
        if _BUSY.search(said):
            pause = _BACKOFF.search(said)
            return InterruptedSessionError(
                f"{host} is busy: {said}.", pause=int(pause[1]) / 1000 if pause else 0
            )
        if isinstance(error, imaplib.IMAP4.readonly) or (
            " failed: " in said and not isinstance(error, OSError)
        ):
            return RefusedCommandError(f"{host} refused: {said.rpartition(' failed: ')[2]}.")
        return InterruptedSessionError(f"The connection to {host} broke: {said}.")

    @_command
    def _survey(self) -> None:
        client = self._client
        # Servers name most extensions only after login.
        announced = client.imap.capability()[1][-1].decode("ascii", "replace").upper().split()
        if "IMAP4REV2" in announced:
            announced += ["MOVE", "UIDPLUS"]
        offered = set(announced) - self._access.disabled
        self.can_move, self.is_gmail = "MOVE" in offered, "X-GM-EXT-1" in offered
        if not self.can_move and "UIDPLUS" not in offered:
            raise ServerError(
                f"{self._access.host} has neither MOVE nor UIDPLUS, so a move there could delete other mail.",
                LOCAL_ADVICE,
            )
        delimiter = self.list_folders()
        personal = client.namespace().personal if "NAMESPACE" in offered else None
        prefix, delimiter = personal[0] if personal else ("", delimiter)
        self.namespace = Namespace(prefix, delimiter or "/")

    @_command
    def list_folders(self) -> str:
        """Renews `folders`, and returns the delimiter of their levels."""
        listed, self.folders, self._validities, self._selected = self._client.list_folders(), {}, {}, ""
        for attributes, _, name in listed:
            marks = {attribute.decode().lstrip("\\").lower() for attribute in attributes}
            if marks.isdisjoint(("noselect", "nonexistent")):
                self.folders[INBOX if name.upper() == INBOX else name] = min(marks & _USES, default="")
        return str((listed[0][1] or b"").decode())

    @_command
    def create(self, folder: str) -> None:
        self._client.create_folder(folder)
        self.folders[folder] = ""

    @_command
    def subscribe(self, folder: str) -> None:
        self._client.subscribe_folder(folder)

    @_command
    def select(self, folder: str) -> int:
        """Returns its UIDVALIDITY. Selecting another folder expunges nothing."""
        if folder != self._selected:
            self._selected = ""
            self._validity = int(self._client.select_folder(folder)[b"UIDVALIDITY"])
            self._selected = folder
        return self._validity

    @_command
    def catch_up(self) -> None:
        """Until it is asked, a server may hide what other clients have changed in the selected folder."""
        self._client.noop()

    @_command
    def status(self, folder: str) -> tuple[int, int, int]:
        """Its UIDVALIDITY, its UIDNEXT and how many messages it has."""
        found = self._client.folder_status(folder, ["UIDVALIDITY", "UIDNEXT", "MESSAGES"])
        return found[b"UIDVALIDITY"], found[b"UIDNEXT"], found[b"MESSAGES"]

    def validity(self, folder: str) -> int:
        """Its UIDVALIDITY, as it was when first asked for."""
        if folder not in self._validities:
            self._validities[folder] = self.status(folder)[0]
        return self._validities[folder]

    @_command
    def uids_from(self, first: int) -> list[int]:
        self.catch_up()
        # Not `first:*`, which always includes the last message.
        return sorted(uid for uid in self._client.search(["UID", f"{first}:{2**32 - 1}"]) if uid >= first)

    @_command
    def search(self, uids: Collection[int], *criteria: str) -> set[int]:
        """Those of `uids` that exist and meet the criteria."""
        found = (self._client.search(["UID", _joined(part), *criteria]) for part in self.parts(uids))
        return set().union(*found).intersection(uids)

    @_command
    def fingerprints(self, uids: Collection[int]) -> dict[int, str]:
        """The fingerprint of each message that exists."""
        found = {}
        for part in self.parts(uids):
            # This is the one answer that has a line for each message, and imaplib's form of it is enough.
            # IMAPClient would take longer to parse it than the server takes to move the mail.
            status, pieces = self._client.imap.uid(
                "FETCH", _joined(part), f"(BODY.PEEK[HEADER.FIELDS ({FIELDS})])"
            )
            if status != "OK":
                raise imaplib.IMAP4.error(f"fetch failed: {pieces[0].decode('utf-8', 'replace')}")
            for piece, following in pairwise(pieces):
                if isinstance(piece, tuple) and (uid := _UID.search(piece[0]) or _UID.search(following)):
                    found[int(uid[1])] = fingerprint(piece[1])
        return found

    @_command
    def contents(self, uids: Collection[int]) -> dict[int, tuple[str, int]]:
        """The content key and size of each message."""
        found = {}
        wanted = ("BODY.PEEK[HEADER]", f"BODY.PEEK[TEXT]<0.{_BODY_BYTES}>", "RFC822.SIZE")
        for uid, items in self._fetch(uids, *wanted):
            raw = _part(items, b"BODY[HEADER") + _part(items, b"BODY[TEXT")
            found[uid] = key_of(split_source(raw.replace(b"\r", b""))), int(items.get(b"RFC822.SIZE", 0))
        return found

    @_command
    def flags(self, uids: Collection[int]) -> dict[int, frozenset[str]]:
        found = (item for part in self.parts(uids) for item in self._client.get_flags(part).items())
        return {uid: frozenset(map(bytes.decode, flags)) - {"\\Recent"} for uid, flags in found}

    @_command
    def change_flags(self, uids: Collection[int], added: Collection[str], removed: Collection[str]) -> None:
        for part in self.parts(uids):
            for change, flags in ((self._client.add_flags, added), (self._client.remove_flags, removed)):
                if flags:
                    change(part, list(flags), silent=True)

    @_command
    def move(self, uids: Collection[int], folder: str) -> dict[int, int]:
        """Moves one of `parts`, and returns the new UID of each message that the server names.

        Without MOVE, a message that it does not name may be in both folders.
        """
        client = self._client
        # imaplib would keep an EXPUNGE for each message, and IMAPClient does not pass COPYUID on.
        client.imap.untagged_responses.clear()
        if self.can_move:
            # IMAPClient's own check for MOVE can go by what the server said before login.
            client._command_and_check("move", _joined(uids), client._normalise_folder(folder), uid=True)
        else:
            client.copy(_joined(uids), folder)
        new_uids: dict[int, int] = {}
        for line in filter(None, client.imap.response("COPYUID")[1]):
            _, old, new = line.decode().split()
            new_uids.update(zip(_expanded(old), _expanded(new), strict=True))
        new_uids = {uid: new_uids[uid] for uid in uids if uid in new_uids}
        if not self.can_move:
            self.remove_copied(new_uids)
        return new_uids

    @_command
    def remove_copied(self, uids: Collection[int]) -> None:
        """The second half of a move. Call it only for messages that are known to be in the target."""
        for part in self.parts(uids):
            self._client.add_flags(part, ["\\Deleted"], silent=True)
            # Always with UIDs, so that no other deleted message is expunged.
            self._client.expunge(part)

    def parts(self, uids: Iterable[int]) -> list[list[int]]:
        """Non-empty lists of `uids`, each short enough for one command."""
        ordered = sorted(uids)
        size = min(_MOST_UIDS, self._command_bytes // (len(str(ordered[-1])) + 1)) if ordered else 1
        return [ordered[start : start + size] for start in range(0, len(ordered), size)]

    def _fetch(self, uids: Collection[int], *items: str) -> Iterator[tuple[int, dict[bytes, bytes]]]:
        for part in self.parts(uids):
            for uid, found in self._client.fetch(part, items).items():
                # The server may slip in news of another client's flags, and has no text for expunged mail.
                if _part(found, b"BODY[HEADER"):
                    yield uid, found


def _part(items: dict[bytes, bytes], start: bytes) -> bytes:
    """Servers echo the name of a section in their own spelling."""
    for name, value in items.items():
        if name.startswith(start):
            return value or b""
    return b""


def _joined(uids: Iterable[int]) -> str:
    return ",".join(map(str, uids))


def _expanded(uid_set: str) -> Iterator[int]:
    for part in uid_set.split(","):
        ends = sorted(map(int, part.split(":")))
        yield from range(ends[0], min(ends[-1], ends[0] + _MOST_UIDS) + 1)
