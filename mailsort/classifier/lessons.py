"""The user's latest moves, which go before what was learned wherever one is a precedent.

Among thousands of examples, one correction would not turn the next decision. So it is followed outright,
but only for its own thread, and for mail of the same sender and list that is much like it.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from mailsort.classifier.decision import Example
from mailsort.classifier.tuning import TUNING
from mailsort.features.subjects import topic_of
from mailsort.features.threads import thread_key
from mailsort.reading.message import Message

MAX_LESSONS = 500
_PER_SENDER = 5


class Precedent(NamedTuple):
    lesson: Example
    cosine: float
    """Of its set of words and that of the new message."""
    nearness: float
    """Its product with the new message, divided by that of the nearest example from another folder."""
    unopposed: bool
    """No recent mail of the sender is in another folder."""


class Lessons:
    def __init__(self, moved: Sequence[Example], unthemed: Collection[str] = ()) -> None:
        """`moved` is in the order of the moves. One to a folder without a theme only holds mail back."""
        moved = [replace(each, folder=None) if each.folder in unthemed else each for each in moved]
        self._by_thread = {thread_key(lesson.message): lesson for lesson in moved}
        self._by_source: dict[tuple[str, str], list[Example]] = defaultdict(list)
        for lesson in reversed(moved):
            self._by_source[lesson.message.sender, lesson.message.list_id].append(lesson)

    def __bool__(self) -> bool:
        return bool(self._by_source)

    def in_thread(self, message: Message) -> Example | None:
        if not message.references:
            return None
        lesson = self._by_thread.get(thread_key(message))
        # People start a new topic by answering an old message.
        return lesson if lesson and _topic(lesson.message) == _topic(message) else None

    def from_sender(self, message: Message) -> list[Example]:
        """Newest first."""
        found = self._by_source.get((message.sender, message.list_id), [])
        return found[:_PER_SENDER] if message.sender else []


def to_follow(precedents: Sequence[Precedent], favoured: str | None) -> Example | None:
    """The newest lesson about mail like this, if it settles where that goes. The model has `favoured`."""
    for lesson, cosine, nearness, unopposed in precedents:
        if nearness >= TUNING.nearness_to_follow and cosine >= TUNING.lesson_cosine:
            # Filing a message from the inbox corrects nothing, so it overrules neither record nor model.
            agreed = unopposed and (lesson.folder is None or favoured in (None, lesson.folder))
            return lesson if lesson.former or agreed else None
    return None


def to_heed(precedents: Sequence[Precedent], proposed: str) -> Example | None:
    """A lesson that speaks against the proposed folder, unless a newer one speaks for it."""
    against = 0
    for lesson, _, nearness, _ in precedents:
        if lesson.folder == proposed:
            break
        if lesson.former == proposed:
            against += 1
            if nearness >= TUNING.nearness_to_doubt or against > 1:
                return lesson
    return None


def _topic(message: Message) -> str:
    return topic_of(message.subject)[0].lower()
