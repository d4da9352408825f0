"""Everything that was found out about a folder's mail. Proposals are made from it, and never change it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mailsort.arrays import Floats, Labels, Mask, cluster_count
from mailsort.clustering.hierarchy import Dendrogram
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
    confidence: Floats
    """From 0 to 1, and the same throughout a thread."""
    typicality: Floats
    """The cosine between the message and the middle of its cluster."""
    places: Floats
    """A unit vector, close to those of similar messages. Zero if the message was not clustered."""
    votes: dict[str, Labels]
    """The folder that each member of the ensemble chose, by its position in the first proposal."""
    leaves: Labels
    """The message's leaf of `tree`, or UNASSIGNED if it was not clustered. Threads share one."""
    tree: Dendrogram
    """Each new folder of the first proposal is one node. Nodes below it split it, and those above merge."""
    describer: Describer

    @cached_property
    def dates(self) -> Labels:
        """Seconds since 1970. The file's time stands in where a message has no date."""
        pairs = zip(self.messages, self.files, strict=True)
        return np.array([message.date or file.mtime_ns // 10**9 for message, file in pairs], np.int64)

    @cached_property
    def unread(self) -> Mask:
        return np.array([file.unread for file in self.files], bool)

    def whole_threads(self, chosen: Mask) -> Mask:
        return whole_threads(self.threads, chosen)


def whole_threads(threads: Labels, chosen: Mask) -> Mask:
    """Marks every message of the threads that have a chosen one."""
    return np.bincount(threads[chosen], minlength=cluster_count(threads)).astype(bool)[threads]
