"""Reads the stores and channels of an mbsync configuration, and nothing else in it."""

import os
import re
from collections import defaultdict
from pathlib import Path

import msgspec

from mailsort.maildir.layouts import Layout
from mailsort.maildir.syncers.syncer import read_text

Section = dict[str, list[str]]

_SECTIONS = ("maildirstore", "imapstore", "imapaccount", "channel", "group")
_SYNONYMS = {"master": "far", "slave": "near", "pattern": "patterns"}
_INHERITED = ("sync", "create", "expunge", "copyarrivaldate")
_WANTED = {*_INHERITED, "far", "near", "patterns", "syncstate", "maxsize", "trash"}
_WANTED |= {"path", "inbox", "subfolders", "flatten", "mapinbox", "subscribedonly"}
_WORD = re.compile(r'(?:"(?:\\.|[^"\\])*"|\\.|[^\s"\\])+')
_STYLES = {"verbatim": "nested", "maildir++": "maildir++-mbsync", "legacy": "legacy"}
_YES = {"yes", "true", "on", "1"}
_KINDS = {"new", "old", "renew", "upgrade", "delete", "gone", "flags", "all", "full"}
_UNITS = {"k": 1 << 10, "m": 1 << 20}


class Channel(msgspec.Struct, frozen=True):
    name: str
    far_store: str
    near_store: str
    near_box: str
    """The one box that is synced or, with patterns, the start of every name."""
    patterns: tuple[str, ...]
    creates: bool
    uploads: bool
    deletes: bool
    expunges: bool
    keeps_trash: bool
    copies_dates: bool
    subscribed_only: bool
    max_upload: int
    """In bytes. 0 is no limit."""
    own_state: str
    shared_state: str

    def matches(self, box: str) -> bool:
        if not self.patterns:
            return box == (self.near_box or "INBOX")
        if box.startswith(self.near_box):
            for pattern in reversed(self.patterns):
                expression = re.escape(pattern.removeprefix("!")).replace(r"\*", ".*").replace("%", "[^/]*")
                if re.fullmatch(expression, box.removeprefix(self.near_box)):
                    return not pattern.startswith("!")
        return False


def read_mbsync_config(path: Path) -> dict[Layout, list[Channel]]:
    """Each local store that the file describes, with the channels that fill it."""
    shared, sections = _sections(read_text(path))
    stores = sections["imapstore"] | sections["maildirstore"]
    found: dict[Layout, list[Channel]] = {}
    for name, own in sections["channel"].items():
        far_store, near_store = _end(own, "far")[0], _end(own, "near")[0]
        if near_store in sections["maildirstore"]:
            channel = _channel(name, own, shared, stores.get(far_store, {}), path.parent)
            found.setdefault(_layout(stores[near_store], path.parent), []).append(channel)
    return found


def _sections(text: str) -> tuple[Section, dict[str, dict[str, Section]]]:
    shared: Section = {}
    sections: dict[str, dict[str, Section]] = defaultdict(dict)
    current = shared
    for line in text.splitlines():
        if not line.strip():
            current = shared
        elif words := _words(line):
            keyword = _SYNONYMS.get(words[0].lower(), words[0].lower())
            if keyword in _SECTIONS and len(words) > 1 and current is shared:
                current = sections[keyword][words[1]] = {}
            elif keyword in _WANTED:
                current.setdefault(keyword, []).extend(words[1:])
    return shared, sections


def _words(line: str) -> list[str]:
    words = []
    for word in _WORD.findall(line):
        if word.startswith("#"):
            break
        words.append(re.sub(r'\\(.)|"', lambda found: found[1] or "", word))
    return words


def _last(section: Section, keyword: str) -> str:
    return (section.get(keyword) or [""])[-1]


def _end(channel: Section, side: str) -> tuple[str, str]:
    store, _, box = _last(channel, side).removeprefix(":").partition(":")
    return store, box


def _place(value: str, directory: Path) -> str:
    """A path, or the start of one. Relative ones begin at the file, as they do from mbsync 1.5 on."""
    return value if value in ("", "*") else os.path.join(directory, os.path.expanduser(value))


def _layout(store: Section, directory: Path) -> Layout:
    inbox = Path(_place(_last(store, "inbox") or "~/Maildir", directory)).resolve()
    style = _STYLES.get(_last(store, "subfolders").lower(), "flat")
    base, prefix = inbox, ""
    if path := _place(_last(store, "path"), directory):
        parent, prefix = os.path.split(path)
        base = Path(parent).resolve()
    if mapped := _last(store, "mapinbox"):
        inbox = base / (prefix + mapped)
    separator = _last(store, "flatten")
    if separator:
        style = "dotted"
    # Where Path is Inbox, a directory in it would be both a child of INBOX and a top-level folder.
    nests_in_base = base == inbox and style in ("nested", "legacy")
    has_children = not mapped and not (nests_in_base and path)
    return Layout(style, base, inbox, separator or ".", prefix, has_children, nests_in_base and not path)


def _channel(name: str, own: Section, shared: Section, far: Section, directory: Path) -> Channel:
    words = {key: {word.lower() for word in own.get(key) or shared.get(key) or []} for key in _INHERITED}
    on_server = {"both", "far", "master"}
    size = re.fullmatch(r"(\d+)([km]?)b?", (_last(own, "maxsize") or _last(far, "maxsize")).lower())
    return Channel(
        name,
        _end(own, "far")[0],
        *_end(own, "near"),
        patterns=tuple(own.get("patterns", ())),
        creates=bool(words["create"] & on_server),
        uploads=_pushes(words["sync"], "new"),
        deletes=_pushes(words["sync"], "delete") or _pushes(words["sync"], "gone"),
        expunges=bool(words["expunge"] & on_server),
        keeps_trash="trash" in far,
        copies_dates=bool(words["copyarrivaldate"] & _YES),
        subscribed_only=_last(far, "subscribedonly").lower() in _YES,
        max_upload=int(size[1]) * _UNITS.get(size[2], 1) if size else 0,
        own_state=_place(_last(own, "syncstate"), directory),
        shared_state=_place(_last(shared, "syncstate"), directory),
    )


def _pushes(words: set[str], kind: str) -> bool:
    """Naming only directions selects every kind of change, and the other way round."""
    if not words or words & {f"push{kind}", "pushfull"}:
        return True
    directions, kinds = words & {"pull", "push"}, words & _KINDS
    wanted = not kinds or bool(kinds & {kind, "all", "full"})
    return bool(directions or kinds) and directions != {"pull"} and wanted
