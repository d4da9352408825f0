"""The whole evaluation: clustering, and filing in date order."""

from collections import Counter

import msgspec

from mailsort.classifier.replay import Replay, replay
from mailsort.errors import MailsortError
from mailsort.evaluation.pool import Pool
from mailsort.evaluation.recovery import Recovery, recover
from mailsort.features.corpus import build_corpus
from mailsort.mailbox.skipped import Skipped
from mailsort.progress import Progress, silently
from mailsort.proposing.methods import MIN_MESSAGES
from mailsort.proposing.settings import Settings
from mailsort.text import counted

_ADVICE = (
    "It needs mail that is already sorted into two or more folders. Inboxes, bins, Sent, Drafts, Trash, "
    "Junk and Archive do not count.\n`--labelled DIR` reads a directory with a subdirectory for each label."
)


class Evaluation(msgspec.Struct, frozen=True):
    folders: dict[str, int]
    """How many messages each holds."""
    unlabelled: int
    shared: int
    """Messages that lie in several folders. Each copy is scored, and only one of them can be right."""
    clustering: Recovery
    filing: Replay | None
    unreadable: list[Skipped]


def evaluate_pool(
    pool: Pool, settings: Settings, precision: float | None, progress: Progress = silently
) -> Evaluation:
    """`precision` is the one that filing aims at. None leaves the replay out."""
    labelled = pool.only(set(pool.folders))
    _require_enough(labelled, len(pool.unreadable))
    progress("Counting words", 0, 0)
    clustering = recover(pool, build_corpus(pool.messages), settings, progress)
    filing = None
    if precision is not None:
        filing = replay(labelled.messages, labelled.homes, precision=precision, progress=progress)
    sizes = Counter(labelled.homes)
    places = {(message.key, home) for message, home in zip(labelled.messages, labelled.homes, strict=True)}
    return Evaluation(
        folders={folder: sizes[folder] for folder in pool.folders},
        unlabelled=len(pool.messages) - len(labelled.messages),
        shared=sum(count > 1 for count in Counter(key for key, _ in places).values()),
        clustering=clustering,
        filing=filing,
        unreadable=pool.unreadable,
    )


def _require_enough(pool: Pool, unreadable: int) -> None:
    folders, aside = pool.folders, f" {counted(unreadable, 'file')} cannot be read." if unreadable else ""
    if not folders:
        raise MailsortError(f"There are no folders with mail to evaluate on.{aside}", _ADVICE)
    if len(folders) == 1:
        raise MailsortError(f"There is only {folders[0]}, and no folder to tell it from.{aside}", _ADVICE)
    if len(pool.messages) < MIN_MESSAGES:
        raise MailsortError(
            f"The folders hold only {counted(len(pool.messages), 'message')}, too few to evaluate on.{aside}",
            f"It takes at least {MIN_MESSAGES}, and a few hundred for figures that mean much.",
        )
