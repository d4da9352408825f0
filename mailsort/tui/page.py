"""What the home and review screens share: a title bar, a line of news and a line of keys."""

from collections.abc import Iterator, Sequence
from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.screen import Screen

from mailsort.tui.dialogs import Reader
from mailsort.tui.hints import Hint, hint_line
from mailsort.tui.lines import Line, Span, apart, width_of, wrapped
from mailsort.tui.widgets import Canvas, key

_Result = TypeVar("_Result")
_ALWAYS = [Hint("?", "Help", "help"), Hint("q", "Quit", "app.quit")]
_MOVING = {
    "↑ ↓  j k": "Move. g and G go to the ends; ctrl+d and ctrl+u go half a page",
    "← →  h l": "Go to the other list. So does tab",
}
_KEY_WIDTH = 11


class Page(Screen[_Result]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]  # noqa: RUF012
    LEGEND: ClassVar[dict[str, str]] = {}
    BINDINGS: ClassVar[list[BindingType]] = [
        key("t", "app.toggle_theme", "Light or dark", "Switch between the light and dark themes"),
        key("colon", "app.command_palette", "Commands", "Find a command or a theme by name. So does ctrl+p"),
        key("question_mark,f1", "help", "Help", "List the keys"),
        key("q", "app.quit", "Quit", "Quit. Your edits are kept as a draft"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.heading, self.news, self.hints = Canvas(id="heading"), Canvas(id="news"), Canvas(id="hints")

    def set_heading(self, left: Line, right: Line) -> None:
        line = [Span("mailsort  ", "title"), *left]
        self.heading.paint(lambda width, _: [apart(line, right, width)])

    def say(self, text: str, role: str = "") -> None:
        self.news.paint(lambda *_: [[Span(text, role)]])

    def set_hints(self, hints: Sequence[Hint], *, typing: bool = False) -> None:
        def paint(width: int, height: int) -> list[Line]:
            always = hint_line([] if typing else _ALWAYS, width)
            return [apart(hint_line(hints, width - width_of(always) - 2), always, width)]

        self.hints.paint(paint)

    def commands(self) -> Iterator[Binding]:
        """The explained bindings, for the help and the palette."""
        for bindings in (self.BINDINGS, Page.BINDINGS):
            yield from (each for each in bindings if isinstance(each, Binding) and each.tooltip)

    async def action_help(self) -> None:
        await self.app.push_screen(Reader("Help", self._help))

    def _help(self, width: int) -> list[Line]:
        keys = dict(_MOVING)
        for binding in self.commands():
            keys[self.app.get_key_display(binding.with_key(binding.key.partition(",")[0]))] = binding.tooltip
        lines: list[Line] = []
        for role, table in (("key", keys), ("primary", self.LEGEND)):
            for name, text in table.items():
                for number, part in enumerate(wrapped(text, width - _KEY_WIDTH)):
                    lines.append([Span(("" if number else name).ljust(_KEY_WIDTH), role), Span(part)])
            lines.append([])
        return lines[:-1]
