"""Reads the stores and channels of an mbsync configuration."""

import os
import re
from collections import defaultdict
from pathlib import Path

import msgspec

from mailsort.maildir.layouts import Layout
from mailsort.maildir.names import INBOX
from mailsort.maildir.syncers.access import (
    TOKEN_MECHANISMS,
    Access,
    Secret,
    Security,
    Trust,
    shell_command,
)
from mailsort.maildir.syncers.syncer import reading_config

Section = dict[str, list[str]]

_SECTIONS = ("maildirstore", "imapstore", "imapaccount", "channel", "group")
_SYNONYMS = {
    "master": "far",
    "slave": "near",
    "pattern": "patterns",
    "ssltype": "tlstype",
    "authmech": "authmechs",
    "disableextension": "disableextensions",
}
_INHERITED = ("sync", "create", "expunge", "expungesolo", "copyarrivaldate")
_WORD = re.compile(r'(?:"(?:\\.|[^"\\])*"?|\\.|[^\s"\\])+')
_STYLES = {"verbatim": "nested", "maildir++": "maildir++-mbsync", "legacy": "legacy"}
_SECURITY: dict[str, Security] = {"none": "none", "starttls": "starttls", "imaps": "tls"}
_YES = {"yes", "true", "on", "1"}
_KINDS = {"new", "old", "renew", "upgrade", "delete", "gone", "flags", "all", "full"}
_UNITS = {"k": 1 << 10, "m": 1 << 20}


class Remote(msgspec.Struct, frozen=True):
    """The store at the other end of a channel."""

    name: str
    access: Access | None
    """Set for an IMAP store."""
    layout: Layout | None
    """Set for another Maildir."""
    prefix: str | None
    """What comes before the name of each box. None is the server's own namespace."""
    delimiter: str
    flatten: str
    mapped_inbox: str
    keeps_trash: bool
    subscribed_only: bool
    max_size: int
    """In bytes. 0 is no limit."""


class Channel(msgspec.Struct, frozen=True):
    """A channel as the Maildir sees it, whichever side that is."""

    name: str
    remote: Remote
    local_store: str
    remote_box: str
    local_box: str
    """The one box that is synced or, with patterns, the start of every name."""
    swapped: bool
    """The Maildir is the `Far` side."""
    patterns: tuple[str, ...]
    creates: bool
    uploads: bool
    deletes: bool
    expunges: bool
    follows: bool
    """It brings down both new mail and deletions."""
    expunges_locally: bool
    trashes_locally: bool
    copies_dates: bool
    max_download: int
    own_state: str
    shared_state: str

    def matches(self, box: str) -> bool:
        if not self.patterns:
            return box == (self.local_box or INBOX)
        if box.startswith(self.local_box):
            for pattern in reversed(self.patterns):
                if _matches(pattern.removeprefix("!"), box.removeprefix(self.local_box)):
                    return not pattern.startswith("!")
        return False

    def remote_name(self, box: str) -> str:
        """What the other store calls a box of this channel."""
        if not self.patterns:
            return self.remote_box or INBOX
        return self.remote_box + box.removeprefix(self.local_box)


def _matches(pattern: str, box: str) -> bool:
    """Follows all ways to match at once, as a regular expression with many wildcards can take hours."""
    ends = {0}
    for symbol in pattern:
        if symbol in "*%":
            for at in range(min(ends, default=len(box)), len(box)):
                if at in ends and (symbol == "*" or box[at] != "/"):
                    ends.add(at + 1)
        else:
            ends = {at + 1 for at in ends if box.startswith(symbol, at)}
    return len(box) in ends


def read_mbsync_config(path: Path) -> dict[Layout, list[Channel]]:
    """Each Maildir store that the file describes, with the channels that fill it."""
    found: dict[Layout, list[Channel]] = {}
    with reading_config(path, "mbsync") as text:
        shared, sections = _sections(text)
        stores = sections["imapstore"] | sections["maildirstore"]
        layouts = {name: _layout(store, path.parent) for name, store in sections["maildirstore"].items()}
        for channel in sections["channel"].values():
            # A channel's MaxSize is written into its stores, and so holds for all their channels.
            for side in ("far", "near") if "maxsize" in channel else ():
                stores.setdefault(_end(channel, side)[0], {}).setdefault("maxsize", []).extend(
                    channel["maxsize"]
                )
        for name, own in sections["channel"].items():
            for here, there in (("near", "far"), ("far", "near")):
                local, other = _end(own, here)[0], _end(own, there)[0]
                if local in layouts:
                    access = _access(other, sections, path.parent) if other in sections["imapstore"] else None
                    remote = _remote(other, stores.get(other, {}), access, layouts.get(other))
                    channel_of_store = _channel(name, own, shared, here, remote, stores[local], path.parent)
                    found.setdefault(layouts[local], []).append(channel_of_store)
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
            else:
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


def _is_on(section: Section, keyword: str, default: str = "no") -> bool:
    return (_last(section, keyword) or default).lower() in _YES


def _end(channel: Section, side: str) -> tuple[str, str]:
    store, _, box = _last(channel, side).removeprefix(":").partition(":")
    return store, box


def _place(value: str, directory: Path) -> str:
    """A path, or the start of one. Relative ones begin at the file, as they do from mbsync 1.5 on."""
    return value if value in ("", "*") else os.path.join(directory, os.path.expanduser(value))


def _max_size(store: Section) -> int:
    """The strictest limit that any line sets."""
    sizes = (re.fullmatch(r"(\d+)([km]?)b?", size.lower()) for size in store.get("maxsize", ()))
    return min(filter(None, (int(size[1]) * _UNITS.get(size[2], 1) for size in sizes if size)), default=0)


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


def _remote(name: str, store: Section, access: Access | None, layout: Layout | None) -> Remote:
    return Remote(
        name,
        access,
        layout,
        prefix=None if "path" not in store and _is_on(store, "usenamespace", "yes") else _last(store, "path"),
        delimiter=_last(store, "pathdelimiter"),
        flatten=_last(store, "flatten"),
        mapped_inbox=_last(store, "mapinbox"),
        keeps_trash="trash" in store,
        subscribed_only=_is_on(store, "subscribedonly"),
        max_size=_max_size(store),
    )


def _access(name: str, sections: dict[str, dict[str, Section]], directory: Path) -> Access:
    store = sections["imapstore"][name]
    account = sections["imapaccount"].get(_last(store, "account"), {}) | store
    host, user, tunnel = (_last(account, keyword) for keyword in ("host", "user", "tunnel"))
    usual: Security = "tls" if _is_on(account, "useimaps") else "none" if tunnel else "starttls"
    secret = shell_command("PassCmd", _last(account, "passcmd").removeprefix("+"))
    if _last(account, "pass"):
        secret = Secret("Pass", text=_last(account, "pass"))
    elif _is_on(account, "usekeychain"):
        lookup = ("security", "find-internet-password", "-r", "imap", "-s", host, "-a", user, "-w")
        secret = Secret("UseKeychain", command=lookup)
    mechanisms = [word.upper() for word in account.get("authmechs", ())]
    port = _last(account, "port")
    return Access(
        tuple(filter(None, (_last(store, "account"), name))),
        host,
        int(port) if port.isdecimal() else 0,
        _SECURITY.get(_last(account, "tlstype").lower(), usual),
        shell_command("Tunnel", tunnel),
        user,
        shell_command("UserCmd", _last(account, "usercmd").removeprefix("+")),
        secret,
        next((each for each in TOKEN_MECHANISMS if each in mechanisms), ""),
        Trust(
            system=_is_on(account, "systemcertificates", "yes"),
            certificate_file=_place(_last(account, "certificatefile"), directory),
            client_certificate=_place(_last(account, "clientcertificate"), directory),
            client_key=_place(_last(account, "clientkey"), directory),
        ),
        frozenset(word.upper() for word in account.get("disableextensions", ())),
    )


def _channel(
    name: str, own: Section, shared: Section, here: str, remote: Remote, store: Section, directory: Path
) -> Channel:
    """`here` is the Maildir's side, "near" or "far"."""
    words = {key: {word.lower() for word in own.get(key) or shared.get(key) or []} for key in _INHERITED}
    sides = [{"both", "far", "master"}, {"both", "near", "slave"}]
    there, up, down = ("near", "pull", "push") if here == "far" else ("far", "push", "pull")
    remotely, locally = reversed(sides) if here == "far" else sides
    sync, expunged = words["sync"], words["expunge"] | words["expungesolo"]
    return Channel(
        name,
        remote,
        local_store=_end(own, here)[0],
        remote_box=_end(own, there)[1],
        local_box=_end(own, here)[1],
        swapped=here == "far",
        patterns=tuple(own.get("patterns", ())),
        creates=bool(words["create"] & remotely),
        uploads=_carries(sync, up, "new"),
        deletes=_carries(sync, up, "delete", "gone"),
        expunges=bool(expunged & remotely),
        follows=_carries(sync, down, "new") and _carries(sync, down, "delete", "gone"),
        expunges_locally=bool(expunged & locally),
        trashes_locally="trash" in store and not _is_on(store, "trashnewonly"),
        copies_dates=bool(words["copyarrivaldate"] & _YES),
        max_download=_max_size(store),
        own_state=_place(_last(own, "syncstate"), directory),
        shared_state=_place(_last(shared, "syncstate"), directory),
    )


def _carries(words: set[str], direction: str, *spellings: str) -> bool:
    """Whether `Sync` selects a kind of change. Naming only directions selects every kind, and vice versa."""
    if not words or words & {direction + kind for kind in (*spellings, "full")}:
        return True
    directions, kinds = words & {"pull", "push"}, words & _KINDS
    wanted = not kinds or bool(kinds & {*spellings, "all", "full"})
    return bool(directions or kinds) and (not directions or direction in directions) and wanted
