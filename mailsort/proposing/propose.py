"""From a folder to a proposal. Changes nothing in the Maildir."""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from mailsort.arrays import UNASSIGNED, Labels, Mask, cluster_count, cluster_sizes, relabel
from mailsort.clustering.ballot import threshold_for
from mailsort.errors import MailsortError
from mailsort.features.corpus import build_corpus
from mailsort.mailbox.loading import forget_deleted_mail, load_messages
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import bin_of
from mailsort.mailbox.skipped import Skipped
from mailsort.maildir.files import MailFile, list_mail
from mailsort.maildir.names import BIN
from mailsort.naming.descriptions import Describer
from mailsort.naming.names import distinct_names
from mailsort.progress import Progress, silently
from mailsort.proposing.earlier import recall
from mailsort.proposing.existing import match_existing
from mailsort.proposing.groups import find_groups
from mailsort.proposing.methods import MIN_MESSAGES
from mailsort.proposing.proposal import BINNED, STAYS, Folder, Proposal
from mailsort.proposing.settings import Settings
from mailsort.proposing.survey import Survey, whole_threads
from mailsort.reading.message import Message
from mailsort.text import counted

FRESH_SECONDS = 14 * 86400


class NothingToProposeError(MailsortError):
    """No failure: front ends show its message as a plain sentence."""

    def __init__(self, message: str, unreadable: Sequence[Skipped] = ()) -> None:
        super().__init__(message)
        self.unreadable = unreadable


def propose(mailbox: Mailbox, folder: str, settings: Settings, progress: Progress = silently) -> Proposal:
    tree = mailbox.tree
    source = tree.resolve(folder)
    progress("Listing mail", 0, 0)
    folders = [name for name in dict.fromkeys((source, bin_of(tree, source))) if tree.exists(name)]
    files = [file for name in folders for file in list_mail(tree.path(name))]
    loaded = load_messages(mailbox, files, progress)
    forget_deleted_mail(mailbox, files)
    if not loaded.files:
        empty = "has no readable mail" if loaded.unreadable else "is empty"
        raise NothingToProposeError(f"{source} {empty}, so there is nothing to sort.", loaded.unreadable)
    corpus = build_corpus(_reporting(loaded.messages, len(loaded.files), progress))
    earlier = recall(mailbox, source, loaded.files, corpus.messages)
    existing, fits = match_existing(mailbox, source, corpus, progress)
    if len(loaded.files) < MIN_MESSAGES and (fits.labels == UNASSIGNED).all() and not earlier.binned.any():
        sentence = f"{source} has only {counted(len(loaded.files), 'message')}, too few to sort into folders."
        raise NothingToProposeError(sentence, loaded.unreadable)

    threads = corpus.threads
    held = np.array([file.flagged for file in loaded.files]) | earlier.put_back
    if source in existing:
        held |= fits.labels == existing.index(source)
    held, old = whole_threads(threads, held), ~whole_threads(threads, ~earlier.binned)
    rejected = whole_threads(threads, earlier.rejected)
    compared = relabel(fits.labels, np.array([name in earlier.folders for name in existing], np.int32)) == 1
    fits.labels[held | rejected | (old & compared)] = UNASSIGNED
    existing, fitted = _used(existing, fits.labels)

    found = find_groups(corpus, (fitted == UNASSIGNED) & ~rejected, ~held, ~old, settings, progress)
    found = found.relabelled(np.arange(cluster_count(found.labels)) + len(existing))
    homes = np.where(found.labels == UNASSIGNED, fitted, found.labels)
    homes[rejected] = STAYS
    progress("Naming folders", 0, 0)
    survey = Survey(
        source=source,
        files=loaded.files,
        messages=corpus.messages,
        threads=threads,
        unreadable=loaded.unreadable,
        held=held,
        fresh=whole_threads(threads, _recent_and_unread(loaded.files)),
        clustering=replace(
            found,
            labels=np.maximum(homes, UNASSIGNED),
            confidence=np.where(fitted == UNASSIGNED, found.confidence, 1),
            typicality=np.where(fitted == UNASSIGNED, found.typicality, fits.confidence),
        ),
        describer=Describer(corpus),
    )
    threshold = found.threshold if settings.loss is None else _threshold_for(settings.loss, survey, homes)
    old_folders = tuple(Folder(name, exists=True) for name in existing)
    proposal = Proposal(survey, old_folders, homes, threshold, settings.keep_misc or mailbox.config.keep_misc)
    offers = [
        survey.describer.names(proposal.rows(cluster), found.terms.get(cluster))
        for cluster in range(len(existing), cluster_count(found.labels))
    ]
    # A namesake elsewhere in the tree would be legal, but confusing.
    namesakes = [name.rpartition("/")[2] for name in tree.paths()]
    names = distinct_names(offers, [*taken_names(mailbox, source), *namesakes])
    return replace(proposal, folders=(*old_folders, *map(Folder, names)))


def taken_names(mailbox: Mailbox, source: str) -> list[str]:
    """What a new folder in `source` cannot be called, as that is a folder already."""
    prefix = mailbox.tree.child(source, BIN).removesuffix(BIN)
    return [BIN, *(name.removeprefix(prefix) for name in mailbox.tree.paths() if name.startswith(prefix))]


def _used(names: list[str], labels: Labels) -> tuple[list[str], Labels]:
    sizes = cluster_sizes(labels, len(names))
    order = np.argsort(-sizes, kind="stable")
    return [names[at] for at in order if sizes[at]], relabel(labels, np.argsort(order))


def _recent_and_unread(files: Sequence[MailFile]) -> Mask:
    recent = (time.time() - FRESH_SECONDS) * 1e9
    return np.array([file.mtime_ns > recent and file.unread for file in files])


def _threshold_for(loss: float, survey: Survey, homes: Labels) -> float:
    """The one that bins this share of the mail, or a little less so that a thread stays whole."""
    movable = (homes != STAYS) & ~survey.held
    return threshold_for(loss, np.where(homes == BINNED, 0, survey.confidence)[movable])


def _reporting(messages: Iterable[Message], total: int, progress: Progress) -> Iterator[Message]:
    for done, message in enumerate(messages):
        if done % 2000 == 0:
            progress("Counting words", done, total)
        yield message
