"""Dialogs that only show text, or ask for yes or no."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Static

from mailsort.text import plain
from mailsort.tui.hints import Hint, hint_line
from mailsort.tui.lines import Line
from mailsort.tui.widgets import Canvas, Sheet, key, set_titles

_Result = TypeVar("_Result")
SCROLLING: list[BindingType] = [
    key("down,j", "scroll(1)"),
    key("up,k", "scroll(-1)"),
    key("pagedown,ctrl+f,ctrl+d", "scroll(10)"),
    key("pageup,ctrl+b,ctrl+u", "scroll(-10)"),
]


class Dialog(ModalScreen[_Result]):
    """A titled box. Subclasses fill it."""

    FRAME = 6
    """The lines that are needed for all but the text that scrolls."""

    def __init__(self, title: str, hints: Sequence[Hint] = ()) -> None:
        super().__init__()
        self.box, self._hints = Vertical(classes="dialog"), hints
        set_titles(self.box, title)

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.content()
            if self._hints:
                hints = Canvas(classes="hints")
                hints.paint(lambda width, _: [hint_line(self._hints, width)])
                yield hints

    def content(self) -> ComposeResult:
        raise NotImplementedError

    def on_mount(self) -> None:
        self.on_resize()

    def on_resize(self) -> None:
        self.share_height(max(self.app.size.height - self.FRAME, 2))

    def share_height(self, room: int) -> None:
        # In cells, as a box with an automatic height ignores a relative limit on what is in it.
        for text in self.query(VerticalScroll):
            text.styles.max_height = room

    def action_scroll(self, lines: int) -> None:
        for text in self.query(VerticalScroll):
            text.scroll_relative(y=lines, animate=False)

    def answer(self, result: _Result) -> None:
        """Closes the dialog, once however many keys and clicks ask for it."""
        if self.is_active:
            self.dismiss(result)


class Text(VerticalScroll, can_focus=False):
    """Plain lines, wrapped, that scroll if they must."""

    def __init__(self, lines: Iterable[str] = ()) -> None:
        self._static = Static()
        super().__init__(self._static)
        self.set_lines(lines)

    def set_lines(self, lines: Iterable[str]) -> None:
        text = "\n".join(plain(part) for line in lines for part in line.split("\n")).strip("\n")
        self.lines = text.splitlines()
        self._static.update(Content(text))
        self.display = bool(text)


class Notice(Dialog[bool]):
    """Answers whether the user asked for an undo, if that is on offer."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *SCROLLING,
        key("enter,escape,q", "close"),
        key("u", "undo"),
    ]

    def __init__(self, title: str, lines: Iterable[str], *, undo: bool = False) -> None:
        super().__init__(title, [Hint("enter", "Close", "close"), *[Hint("u", "Undo", "undo")] * undo])
        self._lines, self._undo = list(lines), undo

    def content(self) -> ComposeResult:
        yield Text(self._lines)

    def action_close(self) -> None:
        self.answer(False)

    def action_undo(self) -> None:
        if self._undo:
            self.answer(True)


class Buttons(Horizontal):
    def compose(self) -> ComposeResult:
        yield Button(Content("No (n)"), id="no", action="screen.no", compact=True)
        yield Button(Content("Yes (y)"), id="yes", action="screen.yes", compact=True)


YES_OR_NO: list[BindingType] = [
    key("y", "yes"),
    key("n,escape,q", "no"),
    key("left,right,h,l", "app.focus_next"),
]


class Question(Dialog[bool]):
    AUTO_FOCUS = "#no"
    BINDINGS: ClassVar[list[BindingType]] = [*SCROLLING, *YES_OR_NO]

    def __init__(self, title: str, lines: Iterable[str]) -> None:
        super().__init__(title)
        self._lines = list(lines)

    def content(self) -> ComposeResult:
        yield Text(self._lines)
        yield Buttons()

    def action_yes(self) -> None:
        self.answer(True)

    def action_no(self) -> None:
        self.answer(False)


class Reader(Dialog[None]):
    """Styled lines, made for the width that there is."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *SCROLLING,
        key("space", "scroll(10)"),
        key("enter,escape,q,question_mark", "close"),
    ]

    def __init__(self, title: str, lines: Callable[[int], list[Line]]) -> None:
        super().__init__(title, [Hint("esc", "Close", "close"), Hint("↑↓", "Scroll")])
        self._lines = lines

    def content(self) -> ComposeResult:
        yield VerticalScroll(Sheet(self._lines), can_focus=False)

    def action_close(self) -> None:
        self.answer(None)
