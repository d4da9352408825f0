"""The strictness control: a plot of how the bin grows as more certainty is asked for."""

from mailsort.organize.editing.controls import STEPS, bin_sizes, strictness
from mailsort.organize.proposal import Proposal
from mailsort.tui.charts import columns
from mailsort.tui.lines import Line, Span, apart


def dial_lines(proposal: Proposal, width: int, height: int) -> list[Line]:
    sizes, now = bin_sizes(proposal), round(strictness(proposal))
    steps = [cell * (STEPS + 1) // width for cell in range(width)]
    legend = height > 4
    plot = columns([sizes[step] for step in steps], sizes[-1], height - 1 - 2 * legend)
    roles = ["accent" if step <= now else "faint" for step in steps]
    knob = min(range(width), key=lambda cell: abs(steps[cell] - now))
    axis = "─" * knob + "●" + "─" * (width - knob - 1)
    lines = [
        [Span(mark, role, f"strictness({step})") for mark, role, step in zip(row, roles, steps, strict=True)]
        for row in (*plot, axis)
    ]
    if legend:
        looser = [Span("[", "key", "looser"), Span(" file more", "muted", "looser")]
        stricter = [Span("be surer ", "muted", "stricter"), Span("]", "key", "stricter")]
        top = apart([Span("Mail in the bin", "muted")], [Span(f"{sizes[-1]:,}", "muted")], width)
        return [top, *lines, apart(looser, stricter, width)]
    return lines
