"""A dialog in which typing narrows a list, or adds to it."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from textual.app import ComposeResult
from textual.content import Content

from mailsort.tui import keys
from mailsort.tui.widgets.canvas import Canvas
from mailsort.tui.widgets.dialogs import Dialog
from mailsort.tui.widgets.field import Field
from mailsort.tui.widgets.rows import Rows
from mailsort.tui.widgets.text import MUTED, apart, line, paragraph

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
    """Those that contain the text, and first those whose last level is that, or begins so."""
    wanted = typed.casefold()
    found = [choice for choice in choices if wanted in choice.name.casefold()]

    def rank(choice: Choice[_Value]) -> tuple[bool, bool]:
        last = choice.name.casefold().rpartition("/")[2]
        return wanted not in (last, choice.name.casefold()), not last.startswith(wanted)

    return sorted(found, key=rank)


def or_new(choices: Sequence[Choice[Any]], typed: str, check: Callable[[str], tuple[str, str]]) -> Menu[Any]:
    """The matching folders, and then a new one. `check` gives the nearest allowed name, and why."""
    found = matching(choices, typed)
    name, problem = check(typed) if typed else ("", "")
    if name and not any(f"/{each.name}".casefold().endswith(f"/{name}".casefold()) for each in choices):
        found.append(Choice(name, "new folder", name))
    return Menu(found, "" if found else problem)


def among(choices: Sequence[Choice[_Value]]) -> Callable[[str], Menu[_Value]]:
    """A menu that typing can only narrow."""
    return lambda typed: Menu(found := matching(choices, typed), "" if found else "Nothing matches.")


class Picker(Dialog[_Value]):
    FRAME = 12
    AUTO_FOCUS = "Field"
    BINDINGS = keys.PICKER

    def __init__(
        self, title: str, prompt: str, menu: Callable[[str], Menu[_Value]], tabs: Sequence[str] = ()
    ) -> None:
        """`tabs` are a second choice, which the caller reads from `tab`."""
        super().__init__(title)
        self.tab, self._tabs, self._menu_for, self._menu = 0, tabs, menu, menu("")
        self._typed: str | None = None
        self._input = Field(prompt)
        self._rows, self._problem = Rows("choices", menu=True), Canvas(id="problem")
        self._tab_bar = Canvas(id="tabs")

    def content(self) -> ComposeResult:
        if self._tabs:
            yield self._tab_bar
        yield from (self._input, self._problem, self._rows)

    def share_height(self, room: int) -> None:
        self._rows.styles.height = max(min(len(self._menu_for("").choices), room, _MAX_ROWS), 3)

    def on_mount(self) -> None:
        self.action_turn(0)
        self.on_input_changed()

    def on_input_changed(self) -> None:
        """Also called before a key uses the list, as typing may have run ahead of it."""
        if (typed := " ".join(self._input.value.split())) != self._typed:
            menu = self._menu = self._menu_for(typed)
            self._typed = typed
            self._problem.paint(lambda width, _: paragraph(menu.problem, width, "$error"))
            self._rows.show(len(menu.choices), self._paint, 0)

    def on_rows_chosen(self) -> None:
        self.action_choose()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "turn" or len(self._tabs) > 1

    def action_step(self, rows: int) -> None:
        self.on_input_changed()
        self._rows.action_step(rows)

    def action_turn(self, steps: int) -> None:
        self.tab = (self.tab + steps) % max(len(self._tabs), 1)
        tabs = (
            (f"● {name}  ", "bold $primary")
            if at == self.tab
            else (f"○ {name}  ", f"{MUTED} @click=screen.turn({at - self.tab})")
            for at, name in enumerate(self._tabs)
        )
        shown = line(*tabs)
        self._tab_bar.paint(lambda *_: [shown])

    def action_choose(self) -> None:
        self.on_input_changed()
        if self._menu.choices:
            self.answer(self._menu.choices[self._rows.cursor].value)

    def _paint(self, index: int, width: int) -> Content:
        name, note, _ = self._menu.choices[index]
        room = max(width - line(name).cell_length - 2, width // 3)
        return apart(name, line((note, MUTED)).truncate(room, ellipsis=True), width)
