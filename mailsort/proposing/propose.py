"""From folders to a proposal. Changes nothing in the Maildir."""

from collections.abc import Sequence

import numpy as np

from mailsort.arrays import UNASSIGNED, Mask, relabel
from mailsort.clustering.ballot import threshold_for
from mailsort.clustering.result import Clustering
from mailsort.errors import MailsortError
from mailsort.features.corpus import Corpus
from mailsort.filing.holds import must_stay, recent_and_unread
from mailsort.mailbox.opening import Mailbox
from mailsort.mailbox.skipped import Skipped
from mailsort.maildir.files import MailFile
from mailsort.progress import Progress, silently
from mailsort.proposing.building import TreeBuilder
from mailsort.proposing.earlier import recall
from mailsort.proposing.editing.answers import with_answers
from mailsort.proposing.existing import Matches, match_existing
from mailsort.proposing.folders import FolderTree
from mailsort.proposing.gathering import clustering_file, gather
from mailsort.proposing.groups import find_groups
from mailsort.proposing.holds import FLAGGED, OUTSIDE_AGE, Holds, whole_threads
from mailsort.proposing.methods import MIN_MESSAGES
from mailsort.proposing.proposal import BINNED, STAYS, Proposal
from mailsort.proposing.scope import find_scope
from mailsort.proposing.settings import Settings
from mailsort.proposing.survey import Survey, dates_of
from mailsort.store.answers import answers_for
from mailsort.store.holds import Cause
from mailsort.store.results import digest_of, load_result, save_result
from mailsort.text import counted


class NothingToProposeError(MailsortError):
    """No failure: front ends show its message as a plain sentence."""

    def __init__(self, message: str, unreadable: Sequence[Skipped] = ()) -> None:
        super().__init__(message)
        self.unreadable = unreadable


def propose(
    mailbox: Mailbox,
    folders: Sequence[str],
    settings: Settings,
    progress: Progress = silently,
    *,
    keep: bool = True,
) -> Proposal:
    """One proposal for the mail of all `folders`, starting from any answers that the user has given.

    With `keep`, the slow steps are stored, so that proposing again for the same mail is quick.
    """
    scope = find_scope(mailbox, folders, settings)
    settings = settings._replace(keep_misc=settings.keep_misc or mailbox.config.keep_misc)
    files, corpus, unreadable, digest = gather(mailbox, scope.sources, progress, keep=keep)
    if corpus is None:
        empty = "has no readable mail" if unreadable else "is empty"
        raise NothingToProposeError(f"{scope.source} {empty}, so there is nothing to sort.", unreadable)
    threads, earlier = corpus.threads, recall(mailbox, scope, files, corpus.messages)
    matches = match_existing(mailbox, scope.sources, corpus, files, progress, scope.among)
    if len(files) < MIN_MESSAGES and not (matches.sure.any() or earlier.binned.any() or settings.dissolve):
        sentence = f"{scope.source} has only {counted(len(files), 'message')}, too few to sort into folders."
        raise NothingToProposeError(sentence, unreadable)

    outside = _outside_age(files, corpus, settings)
    placed_here = matches.pinned if settings.dissolve else matches.pinned | earlier.put_back
    holds = _holds(mailbox, files, corpus, matches, placed_here, outside)
    held, old = holds.causes != UNASSIGNED, ~whole_threads(threads, ~earlier.binned)
    rejected = whole_threads(threads, earlier.rejected)
    compared = (
        relabel(matches.labels, np.array([name in earlier.folders for name in matches.names], np.int32)) == 1
    )
    eligible = ~rejected & ~outside

    builder = TreeBuilder(FolderTree.of_account(mailbox.tree, scope), scope, settings, corpus, matches)
    builder.add_matches(eligible & ~(old & compared))
    if settings.by_kind:
        builder.add_senders(eligible, ~old & ~held)
    rest = eligible & (builder.labels == UNASSIGNED)
    digest = digest_of(
        digest, rest, held, old, settings._replace(older_than=None, since=None), builder.room_at_top
    )
    if not (found := load_result(clustering_file(mailbox), digest, Clustering)):
        found = find_groups(corpus, rest, ~held, ~old, settings, progress, most_parents=builder.room_at_top)
        if keep:
            save_result(clustering_file(mailbox), digest, found)
    progress("Naming folders", 0, 0)
    builder.add_topics(found)

    grouped, threshold = np.where(rejected, STAYS, builder.labels), found.threshold
    if settings.loss is not None:
        threshold = threshold_for(settings.loss, builder.confidence[eligible & ~held])
    survey = Survey(
        scope=scope,
        settings=settings,
        files=files,
        corpus=corpus,
        unreadable=unreadable,
        holds=holds,
        fresh=whole_threads(threads, np.array(recent_and_unread(files, corpus.messages))),
        groups=builder.labels,
        sure=(builder.confidence >= threshold) & (builder.labels != BINNED),
        settled=builder.settled,
        typicality=builder.typicality,
        votes=builder.votes,
        describer=builder.describer,
        unthemed=tuple(matches.unthemed),
    )
    with mailbox.state() as state:
        answers = answers_for(state, scope.source)
    if answers:
        progress("Following your answers", 0, 0)
    return with_answers(
        Proposal.unedited(survey, builder.folders, grouped, builder.confidence, threshold), answers
    )


def _outside_age(files: list[MailFile], corpus: Corpus, settings: Settings) -> Mask:
    """A thread is as old as its latest message."""
    if settings.older_than is None and settings.since is None:
        return np.zeros(len(files), bool)
    latest = np.zeros(len(files), np.int64)
    np.maximum.at(latest, corpus.threads, dates_of(files, corpus.messages))
    ages = latest[corpus.threads]
    return np.asarray((ages < (settings.since or -np.inf)) | (ages >= (settings.older_than or np.inf)))


def _holds(
    mailbox: Mailbox,
    files: list[MailFile],
    corpus: Corpus,
    matches: Matches,
    placed_here: Mask,
    outside: Mask,
) -> Holds:
    def folder_of(row: int) -> str | None:
        return matches.names[matches.labels[row]] if matches.sure[row] else None

    held = {OUTSIDE_AGE: outside, FLAGGED: placed_here.copy()}
    for row, hold in must_stay(mailbox, files, corpus.messages, corpus.threads.tolist(), folder_of).items():
        if (reason := FLAGGED if hold.cause == Cause.FLAGGED else hold.cause.value) not in held:
            held[reason] = np.zeros(len(files), bool)
        held[reason][row] = True
    return Holds.of(corpus.threads, held)
