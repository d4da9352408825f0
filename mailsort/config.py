"""The optional TOML configuration."""

import re
import shlex
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import msgspec

from mailsort.errors import MailsortError
from mailsort.typos import slip_in

Text = Annotated[str, msgspec.Meta(pattern=r"\S")]
Texts = Text | Annotated[tuple[Text, ...], msgspec.Meta(min_length=1)]

LAYOUTS = {
    "nested": "INBOX/Kid (mbsync Verbatim, OfflineIMAP sep = /, Dovecot LAYOUT=fs, mutt, aerc)",
    "dotted": "INBOX.Kid (OfflineIMAP, mbsync Flatten .)",
    "flat": "Kid, beside INBOX (mbsync without SubFolders)",
    "legacy": "INBOX/.Kid (mbsync Legacy)",
    "maildir++": ".INBOX.Kid (Dovecot)",
    "maildir++-flat": ".Kid (Dovecot with the prefix INBOX., Courier)",
    "maildir++-mbsync": "..Kid (mbsync Maildir++, Evolution)",
    "kmail": ".inbox.directory/Kid (KMail)",
}
"""Each value of `layout`, with the directory that it gives to a new folder in INBOX."""

_SYNONYMS = {"from": "sender", "to": "recipient", "list_id": "list", "headers": "header"}


class Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Pins the mail that meets all its conditions to a folder. Of several values, one must match."""

    folder: Text
    sender: Texts | None = None
    domain: Texts | None = None
    list: Texts | None = None
    recipient: Texts | None = None
    plus: Texts | None = None
    subject: Texts | None = None
    header: dict[str, Texts] = {}

    def __post_init__(self) -> None:
        if not any(msgspec.structs.astuple(self)[1:]):
            raise ValueError(f"A rule needs a condition: {', '.join(self.__struct_fields__[1:])}")
        for name in self.header:
            if not re.fullmatch("[!-9;-~]+:?", name):
                raise ValueError(f"{name!r} is not the name of a header")


class FolderSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """When mail may leave the inbox for one folder and its subfolders."""

    once_read: bool = False
    after_days: Annotated[float, msgspec.Meta(ge=0, le=36500)] = 0
    hold: bool | None = None
    """Overrides the setting of that name."""


class ServerSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How to reach an IMAP server, where the syncer's configuration gives that as Python expressions."""

    account: Text | None = None
    """The syncer's name for the account. None stands for any."""
    host: Text | None = None
    port: Annotated[int, msgspec.Meta(ge=1, le=65535)] | None = None
    user: Text | None = None
    password_command: tuple[str, ...] = ()
    token_command: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.password_command and self.token_command:
            raise ValueError("A server takes `password_command` or `token_command`, not both")


class Config(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    maildir: Text | None = None
    layout: Text | None = None
    unsynced: bool = False
    sync_command: tuple[str, ...] = ()
    after_move: tuple[str, ...] = ()
    keep_misc: bool = False
    precision: Annotated[float, msgspec.Meta(ge=0.5, le=1)] = 0.95
    moves: str = "server"
    servers: tuple[ServerSettings, ...] = ()
    never: tuple[Text, ...] = ()
    hold: bool = True
    """Whether mail that the user may be waiting for stays in the inbox."""
    folders: dict[Text, FolderSettings] = {}
    rules: tuple[Rule, ...] = ()
    keys: dict[str, Text] = {}
    """The id of a binding in the UI, and its keys with commas between them."""

    def __post_init__(self) -> None:
        if self.layout is not None and self.layout not in LAYOUTS:
            raise ValueError(f"`layout`: {self.layout!r} is not one of {', '.join(LAYOUTS)}")
        if self.moves not in ("server", "local"):
            raise ValueError(f'`moves`: {self.moves!r} is neither "server" nor "local"')


def load_config(path: Path) -> Config:
    """The settings in `path`, or the defaults if there is no such file."""
    try:
        return parse_config(path.read_text(encoding="utf-8-sig"), path)
    except FileNotFoundError:
        return Config()
    except UnicodeDecodeError as error:
        raise MailsortError(f"{path} is not UTF-8 text.", "Save it as UTF-8.") from error


def parse_config(text: str, path: Path) -> Config:
    """`path` is only named in errors."""
    advice = "Correct the file, or remove it to use the defaults."
    try:
        return msgspec.convert(_tidied(tomllib.loads(text)), Config, strict=False)
    except tomllib.TOMLDecodeError as error:
        raise MailsortError(
            f"{path} is not valid TOML: {error}.", _slip(text, str(error)) or advice
        ) from error
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise MailsortError(f"{path}: {_by_key(str(error))}", advice) from error


def _tidied(table: dict[str, Any]) -> dict[str, Any]:
    """One spelling for each key and choice, and a list where one string may stand for it."""
    tidy: dict[str, Any] = {}
    for typed, value in table.items():
        key = typed.lower().replace("-", "_")
        key = _SYNONYMS.get(key, key)
        if key in tidy:
            raise ValueError(f"`{key}` is set twice")
        match key, value:
            case _, list():
                value = [_tidied(item) if isinstance(item, dict) else item for item in value]
            case "sync_command" | "after_move" | "password_command" | "token_command", str():
                value = _words(key, value)
            case "layout" | "moves", str():
                value = value.strip().lower()
            case "never", str():
                value = [value]
            case "keys", dict():
                value = dict(_bindings(value))
            case "folders", dict():
                value = {
                    name: _tidied(each) if isinstance(each, dict) else each for name, each in value.items()
                }
        tidy[key] = value
    return tidy


def _bindings(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    """TOML reads an id with a dot in it as a nested table."""
    for name, keys in table.items():
        if isinstance(keys, dict):
            yield from _bindings(keys, f"{prefix}{name}.")
        else:
            yield prefix + name, ",".join(map(str, keys)) if isinstance(keys, list) else keys


def _words(key: str, command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    lexer.whitespace += "\xa0"  # A command that was copied from a web page may have no-break spaces.
    try:
        words = list(lexer)
    except ValueError as error:
        raise ValueError(f"`{key}`: {error}") from error
    if any(word in ("&&", "||", "|", ">", "&") or word.endswith(";") for word in words):
        raise ValueError(f'`{key}` is not run by a shell. Put it in a script, or write ["sh", "-c", "..."]')
    return words


def _slip(text: str, problem: str) -> str | None:
    line = re.search(r"at line (\d+)", problem)
    slip = slip_in(text, int(line[1]) if line else text.rstrip().count("\n") + 1)
    if not slip and problem.startswith("Invalid value"):
        return 'Text needs "quotes", and true and false are in lower case.'
    return slip


def _by_key(problem: str) -> str:
    """msgspec's complaint, reworded to start with the key at fault."""
    problem, _, key = problem.partition(" - at `$.")
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        import difflib

        tables = {"rules": Rule, "folders": FolderSettings, "servers": ServerSettings}
        known = tables.get(key.partition("[")[0], Config).__struct_fields__
        close = difflib.get_close_matches(unknown[1], known, 1)
        problem = f"unknown key `{unknown[1]}`" + (f" (did you mean `{close[0]}`?)" if close else "")
    problem = problem.replace(r"Expected `str` matching regex '\\S'", "It is empty")
    return f"`{key}: {problem}." if key else f"{problem}."
