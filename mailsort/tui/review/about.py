"""What a folder is about: names, terms, senders and dates."""

import asyncio
import time
from functools import partial

from textual import work
from textual.cache import LRUCache
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Sparkline

from mailsort.naming.descriptions import Description
from mailsort.proposing.editing.insight import cohesion, timeline
from mailsort.proposing.outline import name_of
from mailsort.proposing.proposal import BINNED, Proposal
from mailsort.tui import keys
from mailsort.tui.widgets.canvas import Canvas, set_titles
from mailsort.tui.widgets.text import KEY, MUTED, apart, bar, beside, fit, line, paragraph

_SETTLE_SECONDS = 0.06
"""A description waits this long, so that a key that is held down does not queue them up."""
_PERIODS = 48


class About(Vertical):
    def __init__(self) -> None:
        self._facts, self._dates, self._first, self._last = Canvas("facts"), Sparkline(), Canvas(), Canvas()
        super().__init__(
            self._facts, Horizontal(self._first, self._dates, self._last, id="dates"), id="about"
        )
        self._known: LRUCache[bytes, Description] = LRUCache(64)
        self._shown: Description | None = None

    def show(self, proposal: Proposal, label: int, *, same_folder: bool) -> None:
        # After a small edit, the description from before it stands in until the new one is ready.
        self._shown = self._known.get(_members(proposal, label)) or (self._shown if same_folder else None)
        self._facts.paint(partial(_facts, proposal, label, self._shown))
        rows = proposal.rows(label, deep=True)
        alike = f"cohesion {min(cohesion(proposal, label), 0.99):.0%}" if label >= 0 and len(rows) else ""
        set_titles(self, name_of(proposal, label), alike)
        first, last, self._dates.data = timeline(proposal.survey, rows, _PERIODS)
        self._first.paint(lambda *_: [line((time.strftime("%b %Y", time.localtime(first)), MUTED))])
        self._last.paint(lambda *_: [line((time.strftime(" %b %Y", time.localtime(last)), MUTED))])
        self._describe(proposal, label)

    async def description(self, proposal: Proposal, label: int) -> Description:
        if (members := _members(proposal, label)) not in self._known:
            self._known[members] = await asyncio.to_thread(proposal.describe, label)
        return self._known[members]

    @work(exclusive=True, description="describe")
    async def _describe(self, proposal: Proposal, label: int) -> None:
        await asyncio.sleep(_SETTLE_SECONDS)
        if (about := await self.description(proposal, label)) is not self._shown:
            self._shown = about
            self._facts.paint(partial(_facts, proposal, label, about))


def _members(proposal: Proposal, label: int) -> bytes:
    return proposal.rows(label, deep=True).tobytes()


def _facts(
    proposal: Proposal, label: int, about: Description | None, width: int, height: int
) -> list[Content]:
    about = about or Description([], [], [], [])
    top, each = _introduction(proposal, label, about, width), (width - 2) // 2
    if not len(proposal.rows(label, deep=True)):
        return top
    senders = [apart(name, (f"{count:,}", MUTED), each) for name, count in about.senders]
    return top + beside([_terms(about, each), [line(("Senders", MUTED)), *senders]], each)


def _introduction(proposal: Proposal, label: int, about: Description, width: int) -> list[Content]:
    leave, folder = keys.named("leave"), proposal.folders[label] if label >= 0 else None
    if label == BINNED:
        fate = "stays where it is" if proposal.keep_misc else "gets this folder"
        return paragraph(f"Mail that fits no folder surely. It {fate}; {leave} changes that.", width, MUTED)
    if not folder:
        return paragraph("Flagged, waiting for you, or left alone.", width, MUTED)
    if folder.dissolved:
        return paragraph(f"A bad grouping. {keys.named('dissolve')} brings it back.", width, MUTED)
    if label in proposal.left_alone:
        return paragraph(f"This mail is left alone. {leave} takes that back.", width, MUTED)
    if folder.exists:
        return paragraph("Your own folder. It gains this mail.", width, "$success")
    lines = [line()]
    for number, name in enumerate(about.names[:3], 1):
        offer = line(
            (f"{keys.named(f'choice_{number}')} ", KEY), (name, "bold" if name == folder.name else "")
        )
        if lines[-1] and (lines[-1] + offer).cell_length > width and len(lines) < 2:
            lines.append(line())
        lines[-1] += offer.stylize(f"@click=screen.choose({number})") + "  "
    return [each.rstrip() for each in lines]


def _terms(about: Description, width: int) -> list[Content]:
    roomy, words = width >= 26, min(16, width - 4)
    lines = [apart("Terms", "bits" if roomy else "", width).stylize(MUTED)]
    for word, bits in about.terms:
        score = f" {bits:.3f}" if roomy else ""
        drawn = bar(bits, about.terms[0].bits, width - words - 1 - len(score))
        lines.append(line(fit(word, words), " ", (drawn, "$secondary"), (score, MUTED)))
    return lines
