"""Dialogs that only show text, or ask for yes or no."""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from textual.app import App, ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.strip import Strip
from textual.widgets import Button, Static

from mailsort.errors import FAILURES, explained
from mailsort.text import plain
from mailsort.tui import keys
from mailsort.tui.widgets.canvas import Canvas, Painter, set_titles
from mailsort.tui.widgets.footer import KeyFooter

_Result = TypeVar("_Result")


class Dialog(ModalScreen[_Result]):
    """A titled box. Subclasses fill it."""

    FRAME = 6
    """The lines that are needed for all but the text that scrolls."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.box = Vertical(classes="dialog")
        set_titles(self.box, title)
        self._backdrop: list[Strip] = []

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.content()
            yield KeyFooter()

    def render_line(self, y: int) -> Strip:
        """Dims the screen beneath only once. Textual would again at each layout, in up to 40 ms."""
        if not self._backdrop or (self._backdrop[0].cell_length, len(self._backdrop)) != self.size:
            self._backdrop = list(map(super().render_line, range(self.size.height)))
        return self._backdrop[y]

    def content(self) -> ComposeResult:
        raise NotImplementedError

    def on_mount(self) -> None:
        # Textual would wait with this, and a quick key would then find no focus.
        if self.AUTO_FOCUS:
            self.set_focus(self.query_one(self.AUTO_FOCUS))
        self.on_resize()

    def on_resize(self) -> None:
        self.share_height(max(self.app.size.height - self.FRAME, 2))

    def share_height(self, room: int) -> None:
        # In cells, as a box with an automatic height ignores a relative limit on what is in it.
        for text in self.query(VerticalScroll):
            text.styles.max_height = room

    async def ask(self, then: Callable[[_Result], Awaitable[None]]) -> None:
        """Opens the dialog. Unless it is cancelled, `then` has the answer before the next key is read."""

        async def answered(answer: _Result | None) -> None:
            if answer is not None:
                with reporting(self.app):
                    await then(answer)

        await self.app.push_screen(self, answered)

    def action_scroll(self, lines: int) -> None:
        for text in self.query(VerticalScroll):
            text.scroll_relative(y=lines, animate=False)

    def action_cancel(self) -> None:
        self.answer(None)

    def answer(self, result: _Result | None) -> None:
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

    BINDINGS = keys.NOTICE

    def __init__(self, title: str, lines: Iterable[str], *, undo: bool = False) -> None:
        super().__init__(title)
        self._lines, self._undo = list(lines), undo

    def content(self) -> ComposeResult:
        yield Text(self._lines)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "undo" or self._undo

    def action_undo(self) -> None:
        self.answer(True)


@contextmanager
def reporting(app: App[Any]) -> Iterator[None]:
    """Turns a failure into a notice."""
    try:
        yield
    except FAILURES as error:
        failure = explained(error)
        app.push_screen(Notice("That did not work", [failure.message, failure.advice]))


class Buttons(Horizontal):
    def compose(self) -> ComposeResult:
        yield Button(Content("No (n)"), id="no", action="screen.cancel", compact=True)
        yield Button(Content("Yes (y)"), id="yes", action="screen.yes", compact=True)


class Confirmation(Dialog[bool]):
    AUTO_FOCUS = "#no"
    BINDINGS = keys.CONFIRMATION

    def __init__(self, title: str, lines: Iterable[str]) -> None:
        super().__init__(title)
        self._lines = list(lines)

    def content(self) -> ComposeResult:
        yield Text(self._lines)
        yield Buttons()

    def action_yes(self) -> None:
        self.answer(True)


class Reader(Dialog[None]):
    """Styled lines, made for the width that there is."""

    BINDINGS = keys.READER

    def __init__(self, title: str, painter: Painter) -> None:
        super().__init__(title)
        self._painter = painter

    def content(self) -> ComposeResult:
        yield VerticalScroll(Canvas("page", self._painter), can_focus=False)
