"""The user's folders come first: which of the mail being reorganized fits one that exists."""

import numpy as np

from mailsort.arrays import UNASSIGNED
from mailsort.clustering.ballot import Ballot
from mailsort.features.corpus import Corpus
from mailsort.filing.rules import Rules
from mailsort.maildir.files import list_mail
from mailsort.organize.filing.roles import roles_around
from mailsort.organize.loading import load_messages
from mailsort.organize.mailbox import Mailbox
from mailsort.progress import Progress

SAMPLE = 6000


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
        from mailsort.filing.model import Example, train

        progress("Learning your folders", 0, 0)
        known = []
        for name in names:
            files = sorted(list_mail(roles.paths[name]), key=lambda file: file.mtime_ns)
            loaded = load_messages(mailbox, files[-SAMPLE // len(names) :], progress)
            known += [Example(message, name) for message in loaded.messages]
        if known:
            model = train(names, known)
            guesses, confidence[:] = model.guess(corpus.messages, corpus.counts)
            confidence[confidence < model.judge.threshold(mailbox.config.precision)] = 0
            order = np.lexsort((confidence, corpus.threads))
            surest = order[np.flatnonzero(np.diff(corpus.threads[order], append=-1))][corpus.threads]
            confidence = confidence[surest]
            labels[:] = np.where(confidence > 0, guesses[surest], UNASSIGNED)
    rules = Rules(mailbox.config.rules)
    for at, message in enumerate(corpus.messages if mailbox.config.rules else ()):
        if (rule := rules.match(message)) and (folder := roles.find(rule.folder)):
            folder = source if folder == roles.inbox else folder
            if folder not in names:
                names.append(folder)
            thread = corpus.threads == corpus.threads[at]
            labels[thread], confidence[thread] = names.index(folder), 1
    return names, Ballot(labels, confidence)
