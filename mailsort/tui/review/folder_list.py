"""The proposed folders, with the bin and the mail that stays."""

from mailsort.maildir.names import BIN
from mailsort.proposing.editing.insight import Tally
from mailsort.proposing.proposal import BINNED, STAYS, Proposal
from mailsort.tui.charts import bar
from mailsort.tui.lines import Line, Span, marked

_ROOMY, _TIGHT = 46, 30
_LOOSE = 0.4
"""A folder with less cohesion is worth a look."""


def name_of(proposal: Proposal, label: int) -> str:
    if label == STAYS:
        return f"stays in {proposal.survey.source}"
    return BIN if label == BINNED else proposal.folders[label].name


def role_of(proposal: Proposal, label: int) -> str:
    if label < 0:
        return "accent" if label == BINNED else "muted"
    return "success" if proposal.folders[label].exists else "primary"


class FolderList:
    def __init__(self, proposal: Proposal, tallies: list[Tally]) -> None:
        self._proposal, self._tallies = proposal, tallies
        self._most = max(tally.size for tally in tallies)
        self._digits = max(len(f"{self._most:,}") + 1, 4)
        self._unread_digits = len(f"{max(tally.unread for tally in tallies):,}")

    def heading(self, width: int) -> Line:
        titles = ("unread", "cohesion") if width >= _ROOMY else ("●", "coh.")
        unread, cohesion = (Span(title, "muted") for title in titles)
        return self._columns([Span("Folder", "muted")], None, Span("mail", "muted"), unread, cohesion, width)

    def line(self, index: int, width: int) -> Line:
        proposal, tally = self._proposal, self._tallies[index]
        label, size, unread, cohesion = tally
        role, folder = role_of(proposal, label), proposal.folders[label] if label >= 0 else None
        exists = bool(folder and folder.exists)
        text = name_of(proposal, label).removeprefix(f"{proposal.survey.source}/")
        name = Span(text, "muted" if not size else "" if role == "primary" else role)
        marks = [Span("*", "accent")] * bool(folder and folder.edited)
        marks += [Span(" exists", "muted")] * (exists and width >= _TIGHT)
        marks += [Span(" stays", "muted")] * (label == BINNED and proposal.keep_misc)
        return self._columns(
            [name, *marks],
            tally,
            Span(f"{'+' * exists}{size:,}", role if exists else ""),
            Span(f"{unread:,}" if unread else "", "secondary"),
            Span("")
            if cohesion is None
            else Span(f"{min(cohesion, 0.99):.0%}", "error" if cohesion < _LOOSE else "muted"),
            width,
        )

    def _columns(
        self, name: Line, tally: Tally | None, size: Span, unread: Span, cohesion: Span, width: int
    ) -> Line:
        numbers = [size._replace(text=size.text.rjust(self._digits))]
        if width >= _TIGHT:
            widths = (7, 9) if width >= _ROOMY else (self._unread_digits + 2, 5)
            numbers += [
                span._replace(text=span.text.rjust(cells))
                for span, cells in zip((unread, cohesion), widths, strict=True)
            ]
            cells = max(4, (width - 20) // 4)
            drawn = Span(" " * (cells + 1))
            if tally:
                drawn = Span(f" {bar(tally.size, self._most, cells)}", role_of(self._proposal, tally.label))
            numbers.insert(0, drawn)
        return [*marked(name[:1], name[1:], width - sum(len(span.text) for span in numbers)), *numbers]
