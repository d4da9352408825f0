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

Text = Annotated[str, msgspec.Meta(min_length=1)]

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


class Rule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Pins the mail of one sender, domain or list to a folder."""

    folder: Text
    sender: Text | None = None
    domain: Text | None = None
    list: Text | None = None

    def __post_init__(self) -> None:
        if [self.sender, self.domain, self.list].count(None) != 2:
            raise ValueError("A rule needs exactly one of `sender`, `domain` and `list`")


class Config(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    maildir: Text | None = None
    layout: Text | None = None
    unsynced: bool = False
    sync_command: tuple[str, ...] = ()
    after_move: tuple[str, ...] = ()
    keep_misc: bool = False
    precision: Annotated[float, msgspec.Meta(ge=0.5, le=1)] = 0.95
    rules: tuple[Rule, ...] = ()
    keys: dict[str, Text] = {}
    """The id of a binding in the UI, and its keys with commas between them."""

    def __post_init__(self) -> None:
        if self.layout is not None and self.layout not in LAYOUTS:
            raise ValueError(f"`layout`: {self.layout!r} is not one of {', '.join(LAYOUTS)}")


def load_config(path: Path) -> Config:
    """The settings in `path`, or the defaults if there is no such file."""
    advice = "Correct the file, or remove it to use the defaults."
    try:
        text = path.read_text(encoding="utf-8-sig")
        return msgspec.convert(_tidied(tomllib.loads(text)), Config, strict=False)
    except FileNotFoundError:
        return Config()
    except UnicodeDecodeError as error:
        raise MailsortError(f"{path} is not UTF-8 text.", "Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise MailsortError(
            f"{path} is not valid TOML: {error}.", _slip(text, str(error)) or advice
        ) from error
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise MailsortError(f"{path}: {_by_key(str(error))}", advice) from error


def _tidied(table: dict[str, Any]) -> dict[str, Any]:
    """One spelling for each key and layout, and a list of words for a command that is one string."""
    tidy: dict[str, Any] = {}
    for typed, value in table.items():
        key = typed.lower().replace("-", "_")
        if key in tidy:
            raise ValueError(f"`{key}` is set twice")
        if isinstance(value, list):
            value = [_tidied(item) if isinstance(item, dict) else item for item in value]
        elif isinstance(value, str) and key in ("sync_command", "after_move"):
            value = _words(key, value)
        elif isinstance(value, str) and key == "layout":
            value = value.strip().lower()
        elif isinstance(value, dict) and key == "keys":
            value = dict(_bindings(value))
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
    try:
        words = shlex.split(command)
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

        known = (Rule if key else Config).__struct_fields__
        close = difflib.get_close_matches(unknown[1], known, 1)
        problem = f"unknown key `{unknown[1]}`" + (f" (did you mean `{close[0]}`?)" if close else "")
    return f"`{key}: {problem}." if key else f"{problem}."
