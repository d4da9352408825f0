"""Which messages go where: a plain value, and its form as a JSON file that people can edit."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec

from mailsort.errors import MailsortError
from mailsort.maildir.files import SIDES, MailFile, irregular_files
from mailsort.maildir.tree import Tree
from mailsort.store.choices import FolderRename
from mailsort.typos import slip_in

REORGANIZE = "reorganize"
FILING = "filing"
UNDO = "undo"
CHOICE = "choice"
"""The user picked the folder for a message that filing had left."""
RENAME = "rename"
SWITCH = "switch"
"""Filing into a folder was switched on or off. No mail moves."""
_FORMAT = 1
_MAX_FILE_BYTES = 1 << 30
# Of the surrogates, only those that stand for a byte can be in a name.
_FILE_NAME = re.compile("(?![.])[^/\0\ud800-\udc7f\udd00-\udfff]{1,255}")


class PlannedMessage(msgspec.Struct, frozen=True, gc=False):
    file: MailFile
    """May lie in any folder of the account, not only in the plan's source."""
    key: str
    subject: str = ""
    sender: str = ""
    despite_flag: bool = False
    """The user asked for this very message to move, so a flag does not hold it back."""


class Destination(msgspec.Struct, frozen=True):
    folder: str
    """The whole name, such as `INBOX/Receipts`."""
    messages: Sequence[PlannedMessage]


class Plan(msgspec.Struct, frozen=True):
    source: str
    destinations: Sequence[Destination]
    kind: str = REORGANIZE
    """A FILING plan never makes a folder, and is not kept if it has to wait."""
    renames: Sequence[FolderRename] = ()
    """What the moves of a RENAME amount to."""


class _SavedMessage(msgspec.Struct, gc=False, forbid_unknown_fields=True):
    file: str
    key: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{1,64}\Z")]
    size: int = 0
    folder: str = ""
    subject: str = ""
    sender: str = ""
    despite_flag: bool = False


class _SavedFolder(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    messages: list[_SavedMessage]


class _SavedPlan(msgspec.Struct, forbid_unknown_fields=True):
    format: int
    source: str
    folders: list[_SavedFolder]
    maildir: str = ""


def save_plan(plan: Plan, tree: Tree, path: Path) -> None:
    """Writes a message to a line, so that moving one to another folder is moving that line."""
    encode = json.JSONEncoder(ensure_ascii=False).encode
    directories = {message.file.directory for each in plan.destinations for message in each.messages}
    names = {directory: tree.name_of(directory) for directory in directories}

    def line(message: PlannedMessage) -> str:
        file = message.file
        fields: dict[str, object] = {"subject": message.subject, "sender": message.sender}
        if message.despite_flag:
            fields["despite_flag"] = True
        if names[file.directory] != plan.source:
            fields["folder"] = names[file.directory]
        return encode(fields | {"file": f"{file.side}/{file.name}", "key": message.key, "size": file.size})

    folders = ",\n".join(
        f'    {{"name": {encode(each.folder)}, "messages": [\n      '
        + ",\n      ".join(map(line, each.messages))
        + "\n    ]}"
        for each in plan.destinations
    )
    head = f'"format": {_FORMAT},\n  "maildir": {encode(str(tree.root))},\n  "source": {encode(plan.source)}'
    try:
        # Private, as it quotes mail. The bytes of a file name that is not UTF-8 become JSON escapes.
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        with open(descriptor, "w", encoding="utf-8", errors="backslashreplace") as file:
            file.write(f'{{\n  {head},\n  "folders": [\n{folders}\n  ]\n}}\n')
    except OSError as error:
        raise MailsortError(f"Cannot write {path}: {error.strerror}.", "Choose another place.") from error


def load_plan(path: Path, tree: Tree) -> Plan:
    """A saved plan. It may have been edited, so nothing in it is trusted."""
    saved = _read(path)
    if saved.maildir and os.path.realpath(saved.maildir) != str(tree.root):
        raise MailsortError(
            f"{path} is a plan for {saved.maildir}, not for {tree.root}.", f"Add --maildir {saved.maildir}"
        )
    source = tree.resolve(saved.source)
    folders = {message.folder for folder in saved.folders for message in folder.messages}
    directories = {name: str(tree.path(tree.resolve(name) if name else source)) for name in folders}
    irregular = {
        name: {file[4:] for file in irregular_files(Path(path))} for name, path in directories.items()
    }
    listed: set[tuple[str, str]] = set()

    def planned(message: _SavedMessage) -> PlannedMessage:
        side, _, name = message.file.partition("/")
        if side not in SIDES or not _FILE_NAME.fullmatch(name) or name in irregular[message.folder]:
            raise MailsortError(f"{path}: {message.file!r} is not a message file.", "Remove that line.")
        if (place := (directories[message.folder], name)) in listed:
            raise MailsortError(f"{path}: {message.file!r} is listed twice.", "Remove one of the two lines.")
        listed.add(place)
        file = MailFile(directories[message.folder], side, name, message.size, 0, 0)
        return PlannedMessage(file, message.key, message.subject, message.sender, message.despite_flag)

    return Plan(source, [Destination(each.name, list(map(planned, each.messages))) for each in saved.folders])


def _read(path: Path) -> _SavedPlan:
    advice = "Correct it, or write it again with `mailsort reorganize FOLDER --save PLAN`."
    try:
        if path.stat().st_size > _MAX_FILE_BYTES:
            raise MailsortError(f"{path} is larger than the 1 GB that a plan may have.", advice)
        saved = msgspec.convert(json.loads(path.read_bytes()), _SavedPlan, strict=False)
    except OSError as error:
        raise MailsortError(f"Cannot read {path}: {error.strerror}.", "Check the path.") from error
    except UnicodeError as error:
        raise MailsortError(f"{path} is not UTF-8 text.", "Save it as UTF-8.") from error
    except json.JSONDecodeError as error:
        raise MailsortError(f"{path} is not a valid plan: {error}.", _slip(error) or advice) from error
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise MailsortError(f"{path} is not a valid plan: {error}.", advice) from error
    if saved.format != _FORMAT:
        raise MailsortError(f"{path} has format {saved.format}, but this mailsort reads {_FORMAT}.", advice)
    return saved


def _slip(error: json.JSONDecodeError) -> str | None:
    """Moving and removing lines leaves commas in the wrong places."""
    if not error.doc.strip():
        return "It is empty. Write it again with `mailsort reorganize FOLDER --save PLAN`."
    if slip := slip_in(error.doc, error.lineno):
        return slip
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    line = before.count("\n") + 1
    # From Python 3.13 on, the error is at the comma rather than after it.
    if re.match(r".?,\s*[]}]", before[-1:] + after):
        return f"Remove the comma at the end of line {line}."
    return f"Add a comma at the end of line {line}." if before[-1:] + after[:1] == "}{" else None
