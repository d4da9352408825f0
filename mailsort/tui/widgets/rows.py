"""The list that every screen uses. Textual's DataTable takes over a second to fill with 20,000 rows."""

from collections.abc import Callable, Hashable

from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style

from mailsort.tui import keys
from mailsort.tui.widgets.text import FAINT, KEY, MUTED, Part, fit, line


class Rows(ScrollView, can_focus=True, inherit_bindings=False):
    """A list with a cursor that draws only the rows in view, so its length costs nothing."""

    BINDINGS = keys.ROWS

    class Chosen(Message):
        """A row was clicked twice, or once where that is enough."""

    def __init__(
        self, id: str, moved: Callable[[], None] = lambda: None, *, pinned: int = 0, menu: bool = False
    ) -> None:
        """The last `pinned` rows never scroll out of view. A `menu` needs no focus, and one click."""
        super().__init__(id=id, classes="-menu" if menu else "")
        self.count = self.cursor = 0
        self.can_focus = not menu
        self._moved, self._pinned, self._menu = moved, pinned, menu
        self._painter: Callable[[int, int], Content] = lambda index, width: Content()
        self._heading: Callable[[int], Content] | None = None
        self._empty = ""
        self.selected: set[Hashable] = set()
        """The identities of the rows that the user has ticked."""

    def identity(self, index: int) -> Hashable:
        """What tells a row from the others when rows come and go."""
        return index

    def show(
        self,
        count: int,
        painter: Callable[[int, int], Content],
        cursor: int | None = None,
        *,
        heading: Callable[[int], Content] | None = None,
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

    def action_select(self) -> None:
        if self.count:
            self.selected ^= {self.identity(self.cursor)}
            self.refresh()
            self.action_step(1)

    def unselect(self) -> bool:
        """Whether any row was ticked."""
        before, self.selected = self.selected, set()
        self.refresh()
        return bool(before)

    def action_go(self, index: int) -> None:
        self.move_to(index % max(self.count, 1))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (index := self._index_at(offset.y)) is not None:
            self.move_to(index)
            if event.chain == (1 if self._menu else 2):
                self.post_message(self.Chosen())

    def on_resize(self) -> None:
        self._place(self.cursor)

    def render_line(self, y: int) -> Strip:
        width, index = self.scrollable_content_region.width, self._index_at(y)
        mark: Part = " "
        style = self.visual_style
        if index is not None:
            row = self._painter(index, width - 2)
            if index == self.cursor and (self.has_focus or self._menu):
                mark = ("▌", "$primary")
                style += Style.parse("reverse" if self.app.current_theme.ansi else "on $primary 24%")
            elif index == self.cursor:
                mark = ("▌", FAINT)
            if self.selected and self.identity(index) in self.selected:
                mark, row = ("✓", KEY), row.stylize("$accent")
        elif self._heading and y == 0:
            row = self._heading(width - 2)
        else:
            row = line((self._empty, MUTED) if y == bool(self._heading) and not self.count else "")
        return Strip(fit(line(mark, row), width).render_segments(style), width)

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
