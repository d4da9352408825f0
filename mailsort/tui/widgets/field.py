"""A line to type in."""

from dataclasses import replace

from textual.binding import Binding
from textual.widgets import Input

_MAX_TYPED = 1024


class Field(Input, inherit_bindings=False):
    """Each key takes effect before the next is read, so that quick typing keeps its order."""

    BINDINGS = [  # noqa: RUF012
        replace(each, priority=True) for each in Binding.make_bindings(Input.BINDINGS) if each.key != "enter"
    ]

    def __init__(self, prompt: str, id: str | None = None) -> None:
        super().__init__(
            placeholder=prompt, id=id, compact=True, max_length=_MAX_TYPED, select_on_focus=False
        )
        self.cursor_blink = False

    def enter(self, text: str) -> None:
        self.replace(text, *self.selection)
