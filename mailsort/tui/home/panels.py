"""How the home screen draws an overview."""

import time

from textual.content import Content

from mailsort.moving.runs import RunSummary
from mailsort.reports.history import Filing
from mailsort.reports.overview import Overview, time_of
from mailsort.reports.wording import advice_lines, moment, obstacle_lines, run_result
from mailsort.text import counted
from mailsort.tui import keys
from mailsort.tui.widgets.text import FAINT, MUTED, apart, fit, line, paragraph


def event_line(event: RunSummary | Filing, width: int) -> Content:
    when = (f"{_short_time(time_of(event)):<7}", MUTED)
    if isinstance(event, Filing):
        subject = (event.subject or "(no subject)", "bold" if event.unread else "")
        place = fit((f"→ {event.folder.rpartition('/')[2]}", "$success"), min(width // 4, 24) + 2)
        return apart(line(when, subject, (f"  {event.reason}", MUTED)), place, width)
    title = event.title
    result = (f"  {run_result(event, brief=True)}", "$accent" if event.pending else MUTED)
    return line(when, (title[0].upper() + title[1:], "" if event.can_undo else MUTED), result)


def event_story(event: RunSummary | Filing) -> list[str]:
    if isinstance(event, Filing):
        filed = f"Filed in {event.folder} on {moment(event.time)}."
        return [
            event.subject or "(no subject)",
            f"From {event.sender}",
            "",
            filed,
            event.reason,
        ]
    moved = (f"{count:>8,}  {folder}" for folder, count in event.moved.items())
    return [f"{moment(event.started)}, {event.title}: {run_result(event)}", "", *moved]


def status_lines(overview: Overview, width: int, height: int) -> list[Content]:
    """What needs the user comes first."""
    notes, named = list[tuple[str, str]](), keys.named
    for plan in overview.status.pending:
        waits = " ".join(obstacle_lines(plan.waiting[:1]))
        notes.append(
            (
                "$accent",
                f"{counted(plan.run.pending, 'move')} pending: {named('finish')} finishes the plan. {waits}",
            )
        )
    for name, saved in overview.drafts.items():
        notes.append(
            (
                "$accent",
                f"Your draft for {name} from {moment(saved)} is kept: {named('open')} there resumes it.",
            )
        )
    for each in overview.status.suggestions:
        notes.append(("$accent", f"{each.text} On {each.folder}, {named('open')} proposes a folder."))
    if overview.leftovers:
        left = counted(overview.leftovers, "message")
        notes.append(("$accent", f"{left} left in the inbox: {named('questions')} files them, a key each."))
    notes.append(_filing_note(overview))
    notes += [
        ("$error", "\n".join(advice_lines(each.text, each.advice, each.lines)))
        for each in overview.status.problems
    ]
    return [
        line(("  " if number else "● ", style), part)
        for style, text in notes
        for number, part in enumerate(
            part for each in text.split("\n") for part in paragraph(each, width - 2)
        )
    ]


def _filing_note(overview: Overview) -> tuple[str, str]:
    watcher, folders = overview.status.watcher, counted(len(overview.status.destinations), "folder")
    if watcher and watcher.dry_run:
        return (
            "$accent",
            f"The watcher has run since {moment(watcher.since)}, as a dry run: it moves nothing.",
        )
    if watcher:
        return (
            "$success",
            f"The watcher has run since {moment(watcher.since)}, filing new mail into {folders}.",
        )
    if overview.status.destinations:
        return FAINT, f"The watcher is not running. `mailsort watch` files new mail into {folders}."
    return (
        FAINT,
        f"New mail is not being filed. Accept a proposal, or press {keys.named('filing')} on a folder.",
    )


def _short_time(seconds: float) -> str:
    then = time.localtime(seconds)
    return time.strftime("%H:%M" if then[:3] == time.localtime()[:3] else "%d %b", then)
