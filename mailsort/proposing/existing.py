"""The user's folders come first: which of the mail being reorganized fits one that exists."""

import numpy as np

from mailsort.arrays import UNASSIGNED
from mailsort.clustering.ballot import Ballot
from mailsort.features.corpus import Corpus
from mailsort.filing.rules import Rules
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.roles import roles_of
from mailsort.progress import Progress


def match_existing(
    mailbox: Mailbox, source: str, corpus: Corpus, progress: Progress
) -> tuple[list[str], Ballot]:
    """The account's ordinary folders and, for each message, the one it surely fits or UNASSIGNED.

    If a rule pins mail to the inbox, `source` is among the names, and that mail is to stay where it is.
    """
    roles = roles_of(mailbox, source)
    names = [folder for folder in roles.attracting if folder != source]
    count = len(corpus.messages)
    labels, confidence = np.full(count, UNASSIGNED, np.int32), np.zeros(count, np.float32)
    if names and count:
        from mailsort.filing.training import classifier_beside

        if classifier := classifier_beside(mailbox, roles, source, progress):
            progress("Comparing with your folders", 0, 0)
            numbers = {name: number for number, name in enumerate(names)}
            for at, decision in enumerate(classifier.match(corpus, mailbox.config.precision)):
                if decision.folder in numbers:
                    labels[at], confidence[at] = numbers[decision.folder], decision.confidence
            # A thread goes where its surest message does.
            order = np.lexsort((confidence, corpus.threads))
            surest = order[np.flatnonzero(np.diff(corpus.threads[order], append=-1))][corpus.threads]
            labels, confidence = labels[surest], confidence[surest]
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
