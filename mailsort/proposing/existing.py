"""The user's folders come first: which of the mail being reorganized fits one that exists."""

from typing import TYPE_CHECKING

import numpy as np

from mailsort.arrays import UNASSIGNED, Floats, Labels, relabel, row_blocks
from mailsort.classifier.decision import Example
from mailsort.clustering.ballot import Ballot
from mailsort.features.corpus import Corpus
from mailsort.filing.account import FilingAccount
from mailsort.filing.rules import Rules
from mailsort.mailbox.loading import load_messages
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import Roles, roles_around
from mailsort.maildir.files import list_mail
from mailsort.progress import Progress

if TYPE_CHECKING:
    from mailsort.classifier.model import Model

SAMPLE = 2400
UNSORTED_SAMPLE = 600
_LEAST_PER_FOLDER = 10
_BELONGING = 0.3


def match_existing(
    mailbox: Mailbox, source: str, corpus: Corpus, progress: Progress
) -> tuple[list[str], Ballot]:
    """The account's ordinary folders and, for each message, the one it surely fits or UNASSIGNED.

    If a rule pins mail to the inbox, `source` is among the names, and that mail is to stay where it is.
    """
    roles = roles_around(mailbox.tree, source, mailbox.tree.paths())
    names = [folder for folder in roles.ordinary if folder != source]
    count = len(corpus.messages)
    labels, confidence = np.full(count, UNASSIGNED, np.int32), np.zeros(count, np.float32)
    if names and count:
        model = _stored_model(mailbox, roles, source, progress) or _model_of(
            mailbox, roles, names, source, progress
        )
        if model:
            progress("Comparing with your folders", 0, 0)
            labels[:], confidence[:] = _fits(model, names, corpus, mailbox.config.precision)
    rules, pinned = Rules(mailbox.config.rules, roles), np.full(count, UNASSIGNED, np.int32)
    for at, message in enumerate(corpus.messages if mailbox.config.rules else ()):
        if folder := rules.folder_for(message):
            folder = source if folder == roles.inbox else folder
            if folder not in names:
                names.append(folder)
            pinned[corpus.threads[at]] = names.index(folder)
    ruled = pinned[corpus.threads] != UNASSIGNED
    labels[ruled], confidence[ruled] = pinned[corpus.threads][ruled], 1
    return names, Ballot(labels, confidence)


def _stored_model(mailbox: Mailbox, roles: Roles, source: str, progress: Progress) -> "Model | None":
    """Filing's own, unless it takes the mail of `source` to belong where it is."""
    from mailsort.filing.training import stored

    with mailbox.state() as state:
        usable = source not in roles.ordinary and FilingAccount(mailbox, state, roles).destinations()
    classifier = stored(mailbox, roles, progress) if usable else None
    return classifier.model if classifier else None


def _model_of(
    mailbox: Mailbox, roles: Roles, names: list[str], source: str, progress: Progress
) -> "Model | None":
    """Trained on the newest mail of each folder. That of `source` shows what else there is."""
    from mailsort.classifier.model import train

    def sample(folder: str, label: str | None, size: int) -> list[Example]:
        files = sorted(list_mail(roles.paths[folder]), key=lambda file: (file.mtime_ns, file.size))
        return [
            Example(message, label) for message in load_messages(mailbox, files[-size:], progress).messages
        ]

    size = max(_LEAST_PER_FOLDER, SAMPLE // len(names))
    known = [example for name in names for example in sample(name, name, size)]
    # Trials would tell how new mail fares, which says little about a pile of old mail.
    return train(known + sample(source, None, UNSORTED_SAMPLE), progress, tried=False) if known else None


def _fits(model: "Model", names: list[str], corpus: Corpus, precision: float) -> tuple[Labels, Floats]:
    """A thread goes where its surest message does."""
    from mailsort.classifier import surroundings
    from mailsort.classifier.calibration import concatenated
    from mailsort.classifier.traits import traits_of

    rows = np.arange(len(corpus.messages))
    around = surroundings.Surroundings(
        model.witnesses, model.vectors(corpus.counts, rows[: surroundings.SAMPLE])
    )
    blocks, belonging = [], np.zeros(len(rows))
    for block in row_blocks(len(rows)):
        vectors = model.vectors(corpus.counts, rows[block])
        blocks.append(model.verdicts(vectors, traits_of(corpus.messages[block])))
        belonging[block] = around.belonging(vectors, blocks[-1].labels)
    classes, confidence, vouched = verdicts = concatenated(blocks)
    labels = relabel(classes, np.array([names.index(f) if f in names else UNASSIGNED for f in model.folders]))
    confidence[(labels == UNASSIGNED) | (confidence < model.judge.thresholds(precision, verdicts))] = 0
    confidence[(belonging < _BELONGING) & ~vouched] = 0
    order = np.lexsort((confidence, corpus.threads))
    surest = order[np.flatnonzero(np.diff(corpus.threads[order], append=-1))][corpus.threads]
    return np.where(confidence[surest] > 0, labels[surest], UNASSIGNED), confidence[surest]
