"""The strictness control: a plot of how the bin grows as more certainty is asked for."""

from bisect import bisect_left
from itertools import pairwise

from mailsort.proposing.editing.controls import STEPS, bin_sizes, strictness
from mailsort.proposing.proposal import BINNED, Proposal
from mailsort.tui.charts import columns
from mailsort.tui.lines import Line, Span, apart


def dial_lines(proposal: Proposal, width: int, height: int) -> list[Line]:
    if width < 1:
        return []
    sizes, now = bin_sizes(proposal), round(strictness(proposal))
    steps = [cell * (STEPS + 1) // width for cell in range(width)]
    legend = height > 4
    plot = columns([sizes[step] for step in steps], sizes[-1], height - 1 - legend)
    knob = max(cell for cell, step in enumerate(steps) if step <= now)
    axis = "─" * knob + "●" + "─" * (width - knob - 1)
    edges = [bisect_left(steps, step) for step in range(STEPS + 2)]
    lines = [
        [
            Span(row[start:end], "accent" if step <= now else "faint", f"strictness({step})")
            for step, (start, end) in enumerate(pairwise(edges))
        ]
        for row in (*plot, axis)
    ]
    if legend:
        binned = [Span(f"{len(proposal.rows(BINNED)):,} in the bin", "accent")]
        top = apart(binned, [Span(f"{sizes[-1]:,} at 100%", "muted")], width)
        return [top, *lines]
    return lines
