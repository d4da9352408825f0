"""A dialog in which typing narrows a list, or adds to it."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, NamedTuple, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType

from mailsort.tui.dialogs import Dialog
from mailsort.tui.hints import Hint
from mailsort.tui.lines import Line, Span, apart, fit, paragraph, width_of
from mailsort.tui.widgets import Canvas, Rows, field, key

_Value = TypeVar("_Value")
_MAX_ROWS = 16


class Choice(NamedTuple, Generic[_Value]):
    name: str
    note: str
    value: _Value


class Menu(NamedTuple, Generic[_Value]):
    choices: list[Choice[_Value]]
    problem: str = ""
    """Why what was typed is not among them."""


def matching(choices: Sequence[Choice[_Value]], typed: str) -> list[Choice[_Value]]:
    """Those that contain the text, and first any that is nothing else."""
    wanted = typed.casefold()
    found = [choice for choice in choices if wanted in choice.name.casefold()]
    return sorted(found, key=lambda choice: choice.name.casefold().rpartition("/")[2] != wanted)


class Picker(Dialog[_Value | None]):
    FRAME = 12
    BINDINGS: ClassVar[list[BindingType]] = [
        key("down,ctrl+n", "step(1)"),
        key("up", "step(-1)"),
        key("tab", "turn(1)"),
        key("shift+tab", "turn(-1)"),
        key("escape", "cancel"),
    ]

    def __init__(
        self, title: str, prompt: str, menu: Callable[[str], Menu[_Value]], tabs: Sequence[str] = ()
    ) -> None:
        """`tabs` are a second choice, which the caller reads from `tab`."""
        hints = [Hint("enter", "Choose", "choose"), *[Hint("tab", "Which mail", "turn(1)")] * (len(tabs) > 1)]
        super().__init__(title, [*hints, Hint("esc", "Cancel", "cancel")])
        self.tab, self._tabs, self._menu_for, self._menu = 0, tabs, menu, menu("")
        self._input = field(prompt)
        self._rows, self._problem = Rows("choices", menu=True), Canvas(id="problem")
        self._tab_bar = Canvas(id="tabs")

    def content(self) -> ComposeResult:
        if self._tabs:
            yield self._tab_bar
        yield from (self._input, self._problem, self._rows)

    def share_height(self, room: int) -> None:
        self._rows.styles.height = max(min(len(self._menu_for("").choices), room, _MAX_ROWS), 3)

    def on_mount(self) -> None:
        self.set_focus(self._input)
        self.action_turn(0)
        self.on_input_changed()

    def on_input_changed(self) -> None:
        menu = self._menu = self._menu_for(" ".join(self._input.value.split()))
        self._problem.paint(lambda width, _: paragraph(menu.problem, width, "error"))
        self._rows.show(len(menu.choices), self._paint, 0)

    def on_input_submitted(self) -> None:
        self.action_choose()

    def on_rows_chosen(self) -> None:
        self.action_choose()

    def action_step(self, rows: int) -> None:
        self._rows.action_step(rows)

    def action_turn(self, steps: int) -> None:
        self.tab = (self.tab + steps) % max(len(self._tabs), 1)
        line: Line = []
        for number, name in enumerate(self._tabs):
            mark, role = ("●", "title") if number == self.tab else ("○", "muted")
            line.append(Span(f"{mark} {name}  ", role, f"turn({number - self.tab})"))
        self._tab_bar.paint(lambda *_: [line])

    def action_choose(self) -> None:
        if self._menu.choices:
            self.answer(self._menu.choices[self._rows.cursor].value)

    def action_cancel(self) -> None:
        self.answer(None)

    def _paint(self, index: int, width: int) -> Line:
        name, note, _ = self._menu.choices[index]
        room = max(width - width_of([Span(name)]) - 2, width // 3)
        return apart([Span(name)], [Span(fit(note, room).rstrip(), "muted")], width)
