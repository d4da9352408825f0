"""What every front end says about moving mail, as lines of plain text. Light to import."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from mailsort.text import counted

if TYPE_CHECKING:
    from mailsort.mailbox.skipped import Skipped
    from mailsort.moving.outcome import Obstacle, Outcome
    from mailsort.moving.preview import Preview
    from mailsort.moving.runs import RunSummary
    from mailsort.moving.undo import UndoPreview

_NAMED = 3


def advice_lines(text: str, advice: str, lines: Sequence[str]) -> list[str]:
    return [text, *advice.splitlines(), *(f"    {line}" for line in lines)]


def obstacle_lines(obstacles: Sequence[Obstacle]) -> Iterator[str]:
    for obstacle in obstacles:
        yield from advice_lines(obstacle.text, obstacle.advice, obstacle.lines)


def preview_lines(expected: Preview, *, obstacles: bool = True) -> Iterator[str]:
    """All that there is to know before accepting, besides the folders."""
    yield from _skipped_lines(expected.staying, "will stay")
    if expected.on_server:
        size = _megabytes(expected.download_megabytes)
        yield f"The server moves the mail, and {expected.syncer} then downloads {size} again."
    elif expected.syncer:
        yield f"{expected.syncer} will upload {_megabytes(expected.upload_megabytes)} again."
        if expected.resets_arrival_dates:
            yield "On the server, the arrival date of these messages will become the time of that upload."
        else:
            yield "On the server, each will have its file's modification time as its arrival date."
    yield from expected.notes
    if obstacles:
        yield from obstacle_lines(
            [each for each in expected.obstacles if each.needs_user and not each.consent_for]
        )
        if any(obstacle.consent_for for obstacle in expected.obstacles):
            yield "mailsort will ask before it connects."
        if any(not obstacle.needs_user for obstacle in expected.obstacles):
            yield "New folders are made empty, and the mail follows once they have synced."


def undo_lines(expected: UndoPreview) -> Iterator[str]:
    for name, count in expected.returning.items():
        yield f"{count:>8,}  back from {name}"
    if expected.cancelled:
        yield f"{counted(expected.cancelled, 'pending move')} will be cancelled."
    if expected.syncer and expected.returning:
        yield f"{expected.syncer} will transfer these messages again."


def outcome_lines(outcome: Outcome) -> Iterator[str]:
    from mailsort.moving.plan import UNDO

    messages, folders = counted(outcome.total, "message"), list(outcome.moved)
    where = folders[0] if len(folders) == 1 else counted(len(folders), "folder")
    if outcome.total:
        yield f"Moved {messages} {'back ' if outcome.kind == UNDO else ''}to {where}."
    elif not outcome.waiting:
        yield "No mail was moved."
    yield from _skipped_lines(outcome.skipped, "skipped")
    if outcome.removed_folders:
        yield f"Removed {counted(len(outcome.removed_folders), 'empty folder')}."
    if outcome.left_folders:
        yield f"Now empty, but known to another program: {', '.join(outcome.left_folders)}."
        yield "After the next sync, you can delete them in a mail client. Do not remove them from the disk."


def describe_run(run: RunSummary) -> str:
    return f"Run {run.id}, {moment(run.started)}, {run.title}: {run_result(run)}"


def run_result(run: RunSummary, *, brief: bool = False) -> str:
    facts = [f"{run.total:,} moved" if brief else f"{counted(run.total, 'message')} moved"]
    if run.pending:
        facts.append(f"{run.pending:,} pending")
    if run.taken_back:
        facts.append("undone" if run.taken_back == run.total else f"{run.taken_back:,} taken back")
    return ", ".join(facts)


def moment(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def _megabytes(size: float) -> str:
    return f"{size:,.1f} MB" if size >= 0.05 else "less than 0.1 MB"


def _skipped_lines(skipped: Sequence[Skipped], verb: str) -> Iterator[str]:
    by_reason = defaultdict(list)
    for message in skipped:
        by_reason[message.reason].append(message.path)
    for reason, paths in by_reason.items():
        yield f"{counted(len(paths), 'message')} {verb}: {reason}."
        for path in dict.fromkeys(paths) if len(paths) <= _NAMED else ():
            yield f"    {path}"
