"""What a folder is about: names, terms, senders and dates."""

import time

from mailsort.arrays import Labels
from mailsort.naming.descriptions import Description
from mailsort.proposing.editing.insight import timeline
from mailsort.proposing.proposal import BINNED, Proposal
from mailsort.tui.charts import bar, columns
from mailsort.tui.lines import Line, Span, apart, beside, fit, paragraph

_THREE_COLUMNS = 70


def about_lines(
    proposal: Proposal, label: int, about: Description | None, width: int, height: int
) -> list[Line]:
    """`about` is None while it is being worked out."""
    rows, about = proposal.rows(label), about or Description([], [], [], [])
    top = _introduction(proposal, label, about, width)
    if not len(rows):
        return [*top, [], [Span("No mail goes here at the moment.", "muted")]]
    top += [[]] * (height > 9)
    room = height - len(top)
    if width >= _THREE_COLUMNS:
        each = (width - 6) // 3
        dates = [[Span("Dates", "muted")], *_dates(proposal, rows, each, min(room - 2, 5))]
        return top + beside([_terms(about, each), _senders(about, each), dates], each, 3)
    each = (width - 2) // 2
    table = beside([_terms(about, each), _senders(about, each)], each, 2)[: room - 1]
    first, last = _span(proposal, rows)
    sparkline = _dates(proposal, rows, width - len(first + last) - 2, 1)[0]
    dates_line = [Span(f"{first} ", "muted"), *sparkline, Span(f" {last}", "muted")]
    return [*top, *table, *[[]] * (room - 1 - len(table)), dates_line]


def _introduction(proposal: Proposal, label: int, about: Description, width: int) -> list[Line]:
    if label == BINNED:
        fate = "stays where it is" if proposal.keep_misc else "gets a folder of its own"
        return paragraph(
            f"Mail that fits no folder, or none surely. It {fate}; x changes that.", width, "muted"
        )
    if label < 0:
        return paragraph("Flagged, rejected, or recent and unread with no folder to go to.", width, "muted")
    if proposal.folders[label].exists:
        return paragraph("This folder exists already, and gains this mail.", width, "success")
    line = [Span("Names  ", "muted")] * (width >= _THREE_COLUMNS)
    lines = [line]
    for number, name in enumerate(about.names, 1):
        action = f"suggestion({number})"
        if sum(len(span.text) for span in lines[-1]) + len(name) + 2 > width and lines[-1] and len(lines) < 2:
            lines.append([])
        chosen = name == proposal.folders[label].name
        lines[-1] += [
            Span(f"{number} ", "key", action),
            Span(name, "strong" if chosen else "", action),
            Span("  "),
        ]
    return lines


def _terms(about: Description, width: int) -> list[Line]:
    roomy = width >= 26
    lines = [apart([Span("Terms", "muted")], [Span("bits" * roomy, "muted")], width)]
    words = min(14, width * 3 // 5)
    for word, bits in about.terms:
        score = f" {bits:.3f}" * roomy
        drawn = bar(bits, about.terms[0].bits, width - words - 1 - len(score))
        lines.append([Span(f"{fit(word, words)} "), Span(drawn, "secondary"), Span(score, "muted")])
    return lines


def _senders(about: Description, width: int) -> list[Line]:
    lines = [apart([Span(name)], [Span(f"{count:,}", "muted")], width) for name, count in about.senders]
    return [[Span("Senders", "muted")], *lines]


def _dates(proposal: Proposal, rows: Labels, width: int, height: int) -> list[Line]:
    counts = timeline(proposal.survey, rows, max(width, 1)).counts
    *upper, base = columns(counts, max(counts), max(height, 1))
    floor = [Span("▁", "faint") if mark == " " else Span(mark, "primary") for mark in base]
    first, last = ([Span(month, "muted")] for month in _span(proposal, rows))
    return [*([Span(row, "primary")] for row in upper), floor, apart(first, last, width)]


def _span(proposal: Proposal, rows: Labels) -> tuple[str, str]:
    first, last, _ = timeline(proposal.survey, rows[:1], 1)
    return time.strftime("%b %Y", time.localtime(first)), time.strftime("%b %Y", time.localtime(last))
