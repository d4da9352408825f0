"""The widgets that nearly everything is drawn on. They show `lines`, which is quick and never markup."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Input

from mailsort.text import plain
from mailsort.tui.lines import Line, Span, fit_line
from mailsort.tui.themes import styles_of

_MAX_TYPED = 1024


def key(keys: str, action: str, name: str = "", explanation: str = "") -> Binding:
    """Priority makes each key take effect before the next is read, however fast they are typed."""
    return Binding(keys, action, name, tooltip=explanation, priority=True)


def field(prompt: str, id: str | None = None) -> Input:
    entry = Input(placeholder=prompt, id=id, compact=True, max_length=_MAX_TYPED)
    entry.cursor_blink = False
    return entry


def set_titles(widget: Widget, title: str, subtitle: str = "") -> None:
    for name, text in (("border_title", title), ("border_subtitle", subtitle)):
        # Setting one draws the whole widget again.
        if getattr(widget, name) != (content := Content(plain(text))).markup:
            setattr(widget, name, content)


class _Inked(Widget):
    """Turns lines into Textual's strips."""

    def render_lines(self, crop: Region) -> list[Strip]:
        self._paper, self._inks = self.rich_style, styles_of(self.app)
        return super().render_lines(crop)

    def strip(self, line: Line, width: int, backdrop: str = "") -> Strip:
        base, segments = self._paper + self._inks[backdrop], []
        for text, role, action in fit_line(line, width):
            style = base + self._inks[role]
            segments.append(Segment(text, style + _clickable(action) if action else style))
        return Strip(segments, width)


@cache
def _clickable(action: str) -> Style:
    return Style(meta={"action": action})


class Canvas(_Inked):
    """Shows what a painter returns for its width and height."""

    _painter: Callable[[int, int], Sequence[Line]] | None = None
    _painted: tuple[Size, Sequence[Line]] | None = None

    def paint(self, painter: Callable[[int, int], Sequence[Line]]) -> None:
        before, self._painter = self._painted, painter
        self._painted = before and (before[0], painter(*before[0]))
        if not before or self._painted != before:
            self.refresh()

    def render_line(self, y: int) -> Strip:
        size = self.size
        if self._painted is None or self._painted[0] != size:
            self._painted = size, self._painter(*size) if self._painter else []
        lines = self._painted[1]
        return self.strip(lines[y] if y < len(lines) else [], size.width)

    async def on_click(self, event: events.Click) -> None:
        if action := event.style.meta.get("action"):
            self.app.call_later(self.app.run_action, action, self.screen)


class Sheet(Canvas):
    """As tall as the lines that it is given for its width."""

    def __init__(self, lines: Callable[[int], list[Line]] = lambda width: [], id: str | None = None) -> None:
        super().__init__(id=id)
        self.write(lines)

    def write(self, lines: Callable[[int], list[Line]]) -> None:
        self._lines = cache(lines)
        self.paint(lambda width, _: self._lines(width))
        self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._lines(width))


class Rows(ScrollView, _Inked, can_focus=True, inherit_bindings=False):
    """A list with a cursor that draws only the rows in view, so its length costs nothing."""

    BINDINGS: ClassVar[list[BindingType]] = [
        key("down,j", "step(1)"),
        key("up,k", "step(-1)"),
        key("pagedown,ctrl+f", "page(1)"),
        key("pageup,ctrl+b", "page(-1)"),
        key("ctrl+d", "page(0.5)"),
        key("ctrl+u", "page(-0.5)"),
        key("home,g", "go(0)"),
        key("end,G", "go(-1)"),
    ]

    class Chosen(Message):
        """A row was clicked twice, or once where that is enough."""

        def __init__(self, rows: "Rows") -> None:
            super().__init__()
            self.rows = rows

    def __init__(
        self, id: str, moved: Callable[[], None] = lambda: None, *, pinned: int = 0, menu: bool = False
    ) -> None:
        """The last `pinned` rows never scroll out of view. A `menu` needs no focus, and one click."""
        super().__init__(id=id)
        self.count = self.cursor = 0
        self.can_focus = not menu
        self._moved, self._pinned, self._menu = moved, pinned, menu
        self._painter: Callable[[int, int], Line] = lambda index, width: []
        self._heading: Callable[[int], Line] | None = None
        self._empty = ""

    def show(
        self,
        count: int,
        painter: Callable[[int, int], Line],
        cursor: int | None = None,
        *,
        heading: Callable[[int], Line] | None = None,
        empty: str = "",
    ) -> None:
        """`painter` is given the index of a row and the width."""
        self.count, self._painter, self._heading, self._empty = count, painter, heading, empty
        self.virtual_size = Size(0, count + bool(heading))
        self._place(self.cursor if cursor is None else cursor)
        self.refresh()

    def move_to(self, index: int) -> None:
        before, top = self.cursor, self.scroll_offset.y
        self._place(index)
        if self.cursor != before:
            for y in range(self.size.height if top == self.scroll_offset.y else 0):
                if self._index_at(y) in (before, self.cursor):
                    self.refresh(Region(0, y, self.size.width, 1))
            self._moved()

    def action_step(self, rows: int) -> None:
        self.move_to(self.cursor + rows)

    def action_page(self, pages: float) -> None:
        self.action_step(round(pages * self._room))

    def action_go(self, index: int) -> None:
        self.move_to(index % max(self.count, 1))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (index := self._index_at(offset.y)) is not None:
            self.move_to(index)
            if event.chain == (1 if self._menu else 2):
                self.post_message(self.Chosen(self))

    def on_resize(self) -> None:
        self._place(self.cursor)

    def render_line(self, y: int) -> Strip:
        width, index = self.scrollable_content_region.width, self._index_at(y)
        if index is None:
            line = [Span(self._empty, "muted")] if y == bool(self._heading) and not self.count else []
            line = self._heading(width - 2) if self._heading and y == 0 else line
            return self.strip([Span(" "), *line], width)
        line = self._painter(index, width - 2)
        if index != self.cursor:
            return self.strip([Span(" "), *line], width)
        if self.has_focus or self._menu:
            return self.strip([Span("▌", "primary"), *line], width, "cursor")
        return self.strip([Span("▌", "faint"), *line], width, "resting")

    @property
    def _room(self) -> int:
        """For the rows that scroll."""
        return max(1, self.size.height - bool(self._heading) - self._pinned)

    def _index_at(self, y: int) -> int | None:
        y -= bool(self._heading)
        scrolling = self.count - self._pinned
        index = scrolling + y - self._room if self._room <= min(y, scrolling) else self.scroll_offset.y + y
        return index if y >= 0 and 0 <= index < self.count else None

    def _place(self, index: int) -> None:
        self.cursor = max(0, min(index, self.count - 1))
        if self.size.height:
            last = self.count - self._pinned - 1
            shown = min(self.cursor, last)
            top = min(max(self.scroll_offset.y, shown - self._room + 1), shown, last - self._room + 1)
            self.scroll_to(y=max(top, 0), animate=False, force=True)
