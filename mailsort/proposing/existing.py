"""The user's folders come first: which of the mail being reorganized fits one that exists."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels, Mask, relabel
from mailsort.classifier.classifier import Classifier
from mailsort.classifier.decision import Example
from mailsort.classifier.model import train_for_pile
from mailsort.classifier.piles import SAMPLE, least_confidence
from mailsort.features.corpus import Corpus
from mailsort.filing.account import FilingAccount, filing_lock
from mailsort.filing.rules import Rules
from mailsort.filing.tracking import update_ledger
from mailsort.filing.training import latest_moves
from mailsort.mailbox.loading import load_messages
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import Roles, roles_of
from mailsort.maildir.files import MailFile, list_mail
from mailsort.progress import Progress

FILED_SAMPLE = 4000
LEAST_PER_FOLDER = 10


class Matches(NamedTuple):
    """Each array has a cell for each message, and all but `acquainted` are the same throughout a thread."""

    names: list[str]
    labels: Labels
    """The likeliest folder, however unsure. UNASSIGNED where that is one which may not get mail."""
    probability: Floats
    """Calibrated: that the user would put the message there."""
    sure: Mask
    pinned: Mask
    """A rule keeps it in the inbox."""
    ruled: Mask
    """A rule names its folder."""
    acquainted: Labels
    """The folder with most of its sender's recent mail, or UNASSIGNED."""
    unthemed: list[str]
    """The folders that attract nothing, as they have no theme."""


def match_existing(
    mailbox: Mailbox,
    sources: Sequence[str],
    corpus: Corpus,
    files: Sequence[MailFile],
    progress: Progress,
    among: Sequence[str],
) -> Matches:
    """Matches the mail of `sources` to the folders `among`. `files` are those of `corpus`, in its order.

    Every other ordinary folder is a rival. A rule may name any folder but a source.
    """
    roles, count = roles_of(mailbox, sources[0]), len(files)
    names = [name for name in among if name not in sources]
    labels: Labels = np.full(count, UNASSIGNED, np.int32)
    probability: Floats = np.zeros(count)
    acquainted, unthemed = labels.copy(), list[str]()
    if names and count:
        rivals = sorted({*names, *roles.ordinary}.difference(sources))
        classifier, unthemed = _classifier_beside(mailbox, roles, rivals, files, progress)
        if classifier:
            progress("Comparing with your folders", 0, 0)
            numbers = {name: number for number, name in enumerate(names)}
            targets = np.array([numbers.get(name or "", UNASSIGNED) for name in classifier.model.folders])
            classes, probability = classifier.match(corpus)
            labels, acquainted = (
                relabel(classes, targets),
                relabel(classifier.homes(corpus.messages), targets),
            )

    pinned, ruled = np.zeros((2, count), bool)
    if by_thread := _ruled_threads(mailbox, roles, corpus, files):
        names += sorted(set(by_thread.values()) - {roles.inbox, *sources, *names})
        for row, thread in enumerate(corpus.threads.tolist()):
            if folder := by_thread.get(thread):
                ruled[row], pinned[row] = folder in names, folder not in names
                labels[row], probability[row] = names.index(folder) if ruled[row] else UNASSIGNED, 1
    probability[labels == UNASSIGNED] = 0
    sure = probability >= least_confidence(mailbox.config.precision)
    return Matches(names, labels, probability, sure, pinned, ruled, acquainted, unthemed)


def _classifier_beside(
    mailbox: Mailbox, roles: Roles, folders: Sequence[str], pile: Sequence[MailFile], progress: Progress
) -> tuple[Classifier | None, list[str]]:
    """One for the `pile`, if any of the `folders` has a theme, and the names of those without."""
    listed = {name: list_mail(roles.paths[name]) for name in folders}
    homes: dict[MailFile, str | None] = {file: name for name, file in _sample(listed)}
    if not homes:
        return None, []
    homes |= dict.fromkeys(pile[:SAMPLE])
    loaded = load_messages(mailbox, list(homes), progress)
    known = [
        Example(message, homes[file]) for file, message in zip(loaded.files, loaded.messages, strict=True)
    ]
    model, unthemed = train_for_pile(known, progress)
    if not model:
        return None, unthemed
    with mailbox.state() as state:
        tracked = FilingAccount(mailbox, state, roles).ledger.position()
    if not tracked:
        return Classifier(model), unthemed
    with filing_lock(mailbox, progress) as state:
        update_ledger(account := FilingAccount(mailbox, state, roles), progress)
        moves = [each for each in latest_moves(account) if each.folder is None or each.folder in listed]
    return Classifier(model, (), moves), unthemed


def _sample(listed: dict[str, list[MailFile]]) -> list[tuple[str, MailFile]]:
    """Small folders whole, and an equal number from each of the others.

    Files are drawn by a hash of their size, so that neither their names nor one more changes the draw.
    """
    sizes = np.array([len(files) for files in listed.values()])
    each = LEAST_PER_FOLDER
    while each < sizes.max(initial=0) and np.minimum(sizes, 1.25 * each).sum() <= FILED_SAMPLE:
        each = int(1.25 * each)
    return [
        (name, file)
        for name, files in listed.items()
        for file in sorted(files, key=lambda file: (crc32(b"%d" % file.size), file.mtime_ns))[:each]
    ]


def _ruled_threads(
    mailbox: Mailbox, roles: Roles, corpus: Corpus, files: Sequence[MailFile]
) -> dict[int, str]:
    """The folder that a rule names for a thread. One that keeps it in the inbox wins."""
    rules, found = Rules(mailbox.config.rules, roles), dict[int, str]()
    if mailbox.config.rules:
        for thread, message, file in zip(corpus.threads.tolist(), corpus.messages, files, strict=True):
            if (folder := rules.folder_for(message, file.path)) and found.get(thread) != roles.inbox:
                found[thread] = folder
    return found
