"""What the full screens share: a title bar, a line of news, a footer and the help."""

from typing import ClassVar, TypeVar

from textual.binding import ActiveBinding
from textual.content import Content
from textual.screen import Screen

from mailsort.tui.widgets.canvas import Canvas
from mailsort.tui.widgets.dialogs import Reader
from mailsort.tui.widgets.footer import KeyFooter
from mailsort.tui.widgets.text import KEY, Part, apart, fit, line, paragraph

_Result = TypeVar("_Result")
WIDE, TALL = 120, 36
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

    def say(self, text: str, style: str = "") -> None:
        self.news.paint(lambda *_: [line((text, style))])

    def commands(self) -> list[ActiveBinding]:
        """The explained bindings that apply now, each with its first key."""
        found: dict[str | None, ActiveBinding] = {}
        for each in self.active_bindings.values():
            if each.tooltip:
                found.setdefault(each.binding.id, each)
        return [each for id, each in found.items() if id]

    async def action_help(self) -> None:
        entries = [((self.app.get_key_display(each.binding), KEY), each.tooltip) for each in self.commands()]
        entries += [(("", ""), ""), *(((mark, "$primary"), text) for mark, text in self.LEGEND.items())]

        def paint(width: int, height: int) -> list[Content]:
            return [
                fit("" if number else name, _KEY_WIDTH) + part
                for name, text in entries
                for number, part in enumerate(paragraph(text, width - _KEY_WIDTH))
            ]

        await self.app.push_screen(Reader("Help", paint))
