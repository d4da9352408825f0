"""What the full screens share: a title bar, a line of news, a footer and the help."""

from bisect import bisect
from itertools import accumulate
from typing import ClassVar, TypeVar

from textual.binding import ActiveBinding
from textual.content import Content
from textual.screen import Screen

from mailsort.tui import keys
from mailsort.tui.widgets.canvas import Canvas
from mailsort.tui.widgets.dialogs import Reader
from mailsort.tui.widgets.footer import KeyFooter
from mailsort.tui.widgets.text import KEY, MUTED, Part, apart, fit, line, paragraph

_Result = TypeVar("_Result")
WIDE, TALL = 120, 36
FRAME = 6
"""The rows of a page that a list with a heading cannot use."""
_KEY_WIDTH = 11


class Page(Screen[_Result]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (TALL, "-tall")]  # noqa: RUF012
    LEGEND: ClassVar[dict[str, str]] = {}
    """What the marks on the screen mean."""

    def __init__(self) -> None:
        super().__init__()
        self.heading, self.news = Canvas("heading"), Canvas("news")
        self.footer = KeyFooter()

    def set_heading(self, left: Part, right: Part) -> None:
        self.heading.paint(
            lambda width, _: [apart(line(("mailsort  ", "bold $primary"), left), right, width)]
        )

    def say(self, text: str, style: str = "", tail: Part = "") -> None:
        """The `tail` shows even if the text is too long."""
        self.news.paint(lambda width, _: [apart((text, style), tail, width)])

    def refuse(self, reason: str) -> None:
        self.say(reason, "$error")

    def suggest(self, *ids: str) -> None:
        """Names keys that the footer has no room for."""
        active = {each.binding.id: each.binding.description for each in self.commands()}
        hints = [line((keys.named(id), "$accent"), (f" {active[id]}  ", MUTED)) for id in ids if id in active]
        ends = list(accumulate(hint.cell_length for hint in hints))
        self.news.paint(lambda width, _: [line(*hints[: bisect(ends, width + 2)]).rstrip()])

    def commands(self) -> list[ActiveBinding]:
        """The explained bindings that apply now."""
        return list(
            {
                each.binding.id: each
                for each in self.active_bindings.values()
                if each.binding.id and each.tooltip
            }.values()
        )

    async def action_help(self) -> None:
        entries = [((keys.named(each.binding.id or ""), KEY), each.tooltip) for each in self.commands()]
        entries += [(("", ""), ""), *(((mark, "$primary"), text) for mark, text in self.LEGEND.items())]

        def paint(width: int, height: int) -> list[Content]:
            return [
                fit("" if number else name, _KEY_WIDTH) + part
                for name, text in entries
                for number, part in enumerate(paragraph(text, width - _KEY_WIDTH))
            ]

        await self.app.push_screen(Reader("Help", paint))
