"""Wakes the watcher when an inbox changes. The watcher then lists the inbox to see what changed."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from mailsort.maildir.files import SIDES

# Not the opening and closing of files, which reading them would cause.
_WATCHED_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileMovedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]


class Events(events.FileSystemEventHandler):
    def __init__(self, wake: Callable[[], None]) -> None:
        self._wake = wake
        self._watches: dict[tuple[str, int], ObservedWatch] = {}
        self._observer = Observer()
        self._observer.start()

    def dispatch(self, event: events.FileSystemEvent) -> None:
        self._wake()

    def watch(self, inboxes: Iterable[Path]) -> list[str]:
        """Renews the watch on a directory that was replaced. Names those that cannot be watched."""
        wanted, failures = set(), []
        for directory in (f"{inbox}/{side}" for inbox in inboxes for side in SIDES):
            try:
                wanted.add((directory, os.stat(directory).st_ino))
            except OSError as error:
                failures.append(f"{directory}: {error.strerror}")
        # A new directory may get the inode of the old one, whose emitter has then died.
        alive = {emitter.watch for emitter in self._observer.emitters if emitter.is_alive()}
        for place, watch in list(self._watches.items()):
            if place not in wanted or watch not in alive:
                with suppress(KeyError):
                    self._observer.unschedule(self._watches.pop(place))
        for place in wanted - self._watches.keys():
            try:
                self._watches[place] = self._observer.schedule(self, place[0], event_filter=_WATCHED_EVENTS)
            except OSError as error:
                failures.append(f"{place[0]}: {error.strerror}")
        return sorted(failures)

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()
