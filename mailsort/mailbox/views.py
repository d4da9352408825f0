"""Recognises a server's view, such as Gmail's Important, by its holding copies of other folders' mail.

Copies have the same size, and the sizes of a folder's largest messages are rare. So reading those few, and
the files of their sizes, tells enough. Verdicts are cached until a folder has changed much.
"""

import heapq
import json
import time
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from sqlite3 import Connection

from mailsort.maildir.files import change_times, scan_live_mail
from mailsort.maildir.purposes import may_name_view
from mailsort.store.database import use_cache

_SAMPLE = 10
_LEAST_COPIES = 3
_COPIED_SHARE = 0.8
_COPIED_SHARE_IF_NAMED = 0.3
"""For a folder called Important. Much of a view's mail may be in an All Mail that is not synced."""
_MOST_OF_ONE_SIZE = 50
_CHANGED_SHARE = 0.25
_VALID_SECONDS = 86400
_SCHEMA = "CREATE TABLE verdicts (folder TEXT PRIMARY KEY, time REAL, sizes TEXT)"
"""`sizes` has the folder's and, for a view, those of the folders that it copies."""


def find_views(cache_path: Path, homes: Mapping[str, Path], suspects: Collection[str]) -> set[str]:
    """The `suspects` that are views. `homes` are the folders in which mail lives, the suspects among them."""

    def judge(connection: Connection) -> set[str]:
        rows = connection.execute("SELECT * FROM verdicts")
        known = {name: (judged, json.loads(sizes)) for name, judged, sizes in rows}
        if not all(name in known and _still_holds(homes, *known[name]) for name in suspects):
            now, mail = time.time(), {name: _sized_mail(path) for name, path in homes.items()}
            views = _views(mail, suspects)
            known = {
                name: (now, {f: len(mail[f]) for f in (name, *views.get(name, ()))}) for name in suspects
            }
            connection.execute("DELETE FROM verdicts WHERE time < ?", (now - _VALID_SECONDS,))
            connection.executemany(
                "REPLACE INTO verdicts VALUES (?, ?, ?)", [(n, now, json.dumps(known[n][1])) for n in known]
            )
        return {name for name in suspects if len(known[name][1]) > 1}

    return use_cache(cache_path.with_name("views.sqlite"), _SCHEMA, 1, judge) if suspects else set()


def _still_holds(homes: Mapping[str, Path], judged: float, sizes: Mapping[str, int]) -> bool:
    def is_alike(folder: Path, size: int) -> bool:
        # A second covers the coarse clock by which directories are stamped.
        untouched = max(change_times(folder), default=0) / 1e9 < judged - 1
        return untouched or abs(sum(1 for _ in scan_live_mail(folder)) - size) < max(
            _LEAST_COPIES, _CHANGED_SHARE * size
        )

    recent = 0 <= time.time() - judged < _VALID_SECONDS
    return recent and all(name in homes and is_alike(homes[name], size) for name, size in sizes.items())


def _sized_mail(folder: Path) -> list[tuple[int, str]]:
    """The size and path of each message."""
    found, directory = [], str(folder)
    for side, entry in scan_live_mail(folder):
        try:
            found.append((entry.stat().st_size, f"{directory}/{side}/{entry.name}"))
        except FileNotFoundError:
            continue
    return found


def _views(mail: Mapping[str, list[tuple[int, str]]], suspects: Collection[str]) -> dict[str, set[str]]:
    """Each view, with the folders that it copies."""
    from mailsort.reading.identity import content_key
    from mailsort.reading.source import UnreadableMessageError

    by_size: dict[int, list[tuple[str, str]]] = defaultdict(list)
    for name, files in mail.items():
        for size, path in files:
            by_size[size].append((name, path))

    @cache
    def key(path: str) -> str:
        with suppress(OSError, UnreadableMessageError):
            return content_key(path)
        return path

    def holders(name: str) -> list[set[str]]:
        """For each sampled message the other folders that hold it. Empty as soon as too few do."""
        sample, found = heapq.nlargest(_SAMPLE, mail[name]), []
        for size, path in sample:
            alike = [each for each in by_size[size] if each[0] != name][:_MOST_OF_ONE_SIZE]
            found.append({folder for folder, other in alike if key(other) == key(path)})
            if not _enough(name, len(sample) - found.count(set()), len(sample)):
                return []
        return found

    copied = {name: found for name in suspects if (found := holders(name))}

    def breadth(name: str) -> tuple[bool, int, float, str]:
        found = copied[name]
        return may_name_view(name), len(set().union(*found)), sum(map(bool, found)) / len(found), name

    # A folder's mail is in the view just as the view's is in the folder. The view draws on more folders.
    views: dict[str, set[str]] = {}
    for name in sorted(copied, key=breadth, reverse=True):
        if _enough(name, sum(bool(folders - views.keys()) for folders in copied[name]), len(copied[name])):
            views[name] = set().union(*copied[name]) - views.keys()
    return views


def _enough(name: str, copies: int, sampled: int) -> bool:
    share = _COPIED_SHARE_IF_NAMED if may_name_view(name) else _COPIED_SHARE
    return copies >= max(_LEAST_COPIES, share * sampled)
