"""Adds a rule to the user's config file or removes one, and leaves the rest as they wrote it."""

import os
import shutil
import tempfile
from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT

from mailsort import locations
from mailsort.config import Config, Rule, load_config, parse_config
from mailsort.errors import MailsortError
from mailsort.mailbox.opening import Mailbox


def add_rule(mailbox: Mailbox, rule: Rule) -> Mailbox:
    """Returns the mailbox with its new settings. A rule with the same conditions gets the new folder."""
    rules = list(load_config(locations.config_file()).rules)
    same = [at for at, each in enumerate(rules) if msgspec.structs.replace(each, folder=rule.folder) == rule]
    fields = msgspec.to_builtins(rule)
    fields["folder"] = fields.pop("folder")

    def add(written: Any) -> None:
        if same:
            written[same[0]][_as_typed(written[same[0]], "folder")] = rule.folder
        else:
            table = tomlkit.table() if isinstance(written, AoT) else tomlkit.inline_table()
            table.update(fields)
            written.append(table)

    rules[slice(same[0], same[0] + 1) if same else slice(len(rules), None)] = [rule]
    return _edit(mailbox, add, rules)


def remove_rule(mailbox: Mailbox, rule: Rule) -> Mailbox:
    """Returns the mailbox with its new settings."""
    rules = list(load_config(locations.config_file()).rules)
    if rule not in rules:
        raise MailsortError(f"That rule is no longer in {locations.config_file()}.")
    del rules[at := rules.index(rule)]
    return _edit(mailbox, lambda written: written.pop(at), rules)


def _edit(mailbox: Mailbox, change: Callable[[Any], object], rules: list[Rule]) -> Mailbox:
    """Writes nothing unless the file then differs by having just those `rules`."""
    path = Path(os.path.realpath(locations.config_file()))
    raw = path.read_bytes() if path.exists() else b""
    refusal = MailsortError(f"mailsort cannot edit {path} without disturbing it.", "Edit its rules by hand.")
    try:
        document = tomlkit.parse(
            "".join(f"{line.decode()}\n" for line in raw.removeprefix(BOM_UTF8).splitlines())
        )
        key = _as_typed(document, "rules")
        written = document.get(key, tomlkit.aot())
        change(written)
        if key not in document:
            document[key] = written
        text = tomlkit.dumps(document)
    except TOMLKitError as error:
        raise refusal from error
    wanted: Config = msgspec.structs.replace(load_config(path), rules=tuple(rules))
    if parse_config(text, path) != wanted:
        raise refusal
    content = text.replace("\n", "\r\n" if b"\r\n" in raw else "\n").encode()
    _replace(path, BOM_UTF8 + content if raw.startswith(BOM_UTF8) else content)
    return msgspec.structs.replace(
        mailbox, config=msgspec.structs.replace(mailbox.config, rules=wanted.rules)
    )


def _as_typed(table: Any, key: str) -> str:
    return next((str(typed) for typed in table if typed.lower() == key), key)


def _replace(path: Path, content: bytes) -> None:
    """In one step, as the watcher may read the file at any moment."""
    if path.exists() and not os.access(path, os.W_OK):
        raise MailsortError(f"{path} is read-only.", "Edit the rules where that file comes from.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as directory:
        with open(draft := Path(directory, path.name), "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
