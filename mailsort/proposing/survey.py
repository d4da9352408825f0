"""Everything that was found out about a folder's mail. Proposals are made from it, and never change it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mailsort.arrays import Floats, Labels, Mask, cluster_count
from mailsort.clustering.result import Clustering
from mailsort.mailbox.skipped import Skipped
from mailsort.maildir.files import MailFile
from mailsort.naming.descriptions import Describer
from mailsort.reading.message import Message


@dataclass(frozen=True, eq=False)
class Survey:
    """Each list and array has an entry for each message, in the order of their content keys."""

    source: str
    files: list[MailFile]
    messages: list[Message]
    threads: Labels
    unreadable: list[Skipped]
    held: Mask
    """Its thread never moves: a message in it is flagged, or the user has put it here."""
    fresh: Mask
    """Its thread has recent unread mail, and stays put rather than go to the bin."""
    clustering: Clustering
    """Its labels and votes are positions in the first proposal, so they include the folders that exist."""
    describer: Describer

    @property
    def confidence(self) -> Floats:
        return self.clustering.confidence

    @cached_property
    def dates(self) -> Labels:
        """Seconds since 1970. The file's time stands in where a message has no date."""
        pairs = zip(self.messages, self.files, strict=True)
        return np.array([message.date or file.mtime_ns // 10**9 for message, file in pairs], np.int64)

    @cached_property
    def unread(self) -> Mask:
        return np.array([file.unread for file in self.files], bool)


def whole_threads(threads: Labels, chosen: Mask) -> Mask:
    """Marks every message of the threads that have a chosen one."""
    return np.bincount(threads[chosen], minlength=cluster_count(threads)).astype(bool)[threads]
