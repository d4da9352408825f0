"""All that was found out about the mail to be sorted. Proposals are made from it, and never change it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels, Mask, cluster_count
from mailsort.features.corpus import Corpus
from mailsort.mailbox.skipped import Skipped
from mailsort.maildir.files import MailFile
from mailsort.naming.descriptions import Describer
from mailsort.proposing.holds import Holds
from mailsort.proposing.scope import Scope
from mailsort.proposing.settings import Settings
from mailsort.reading.message import Message
from mailsort.teaching.similarity import Similarity


@dataclass(frozen=True, eq=False)
class Survey:
    """Each list and array has an entry for each message, in the order of their content keys."""

    scope: Scope
    settings: Settings
    files: list[MailFile]
    corpus: Corpus
    unreadable: list[Skipped]
    holds: Holds
    fresh: Mask
    """Its thread has recent unread mail, and stays put rather than go to the bin."""
    groups: Labels
    """Its likeliest folder in the first proposal, or UNASSIGNED."""
    sure: Mask
    """The first proposal put it there."""
    settled: Labels
    """Numbers the lists, senders and existing folders that got their mail without a vote. Else UNASSIGNED."""
    typicality: Floats
    """From 0 to 1: how like the rest of that folder it is."""
    votes: dict[str, Labels]
    """The folder of the first proposal that each member of the ensemble chose."""
    describer: Describer
    unthemed: tuple[str, ...] = ()
    """The user's folders that attract nothing, as their mail has no theme."""

    @property
    def source(self) -> str:
        return self.scope.source

    @property
    def messages(self) -> list[Message]:
        return self.corpus.messages

    @property
    def threads(self) -> Labels:
        return self.corpus.threads

    @cached_property
    def held(self) -> Mask:
        """Its thread moves only if the user insists."""
        return np.asarray(self.holds.causes != UNASSIGNED)

    @cached_property
    def dates(self) -> Labels:
        return dates_of(self.files, self.messages)

    @cached_property
    def unread(self) -> Mask:
        return np.array([file.unread for file in self.files], bool)

    @cached_property
    def similarity(self) -> Similarity:
        """Slow to make, and needed only by answers and edits."""
        return Similarity(self.corpus, list(self.votes.values()), self.settled)

    def whole_threads(self, rows: Labels) -> Labels:
        """The rows of every thread that has one of these."""
        chosen = np.zeros(cluster_count(self.threads), bool)
        chosen[self.threads[rows]] = True
        return np.flatnonzero(chosen[self.threads])


def dates_of(files: list[MailFile], messages: list[Message]) -> Labels:
    """Seconds since 1970. The file's time stands in where a message has no date."""
    pairs = zip(messages, files, strict=True)
    return np.array([message.date or file.mtime_ns // 10**9 for message, file in pairs], np.int64)
