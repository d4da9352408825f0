"""A widget for text whose layout depends on the room that there is."""

from collections.abc import Callable, Sequence

from textual.content import Content
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from mailsort.tui.widgets.text import fit, line

Painter = Callable[[int, int], Sequence[Content]]
"""Returns the lines for a width and a height."""


class Canvas(Widget):
    def __init__(self, id: str | None = None, painter: Painter = lambda *_: ()) -> None:
        super().__init__(id=id)
        self._painter, self.auto_links = painter, False
        self._lines: Sequence[Content] = ()
        self._painted_for: Size | None = None

    def paint(self, painter: Painter) -> None:
        self._painter, self._painted_for = painter, None
        self.refresh(layout=self.styles.is_auto_height)

    def render_line(self, y: int) -> Strip:
        if self._painted_for != (size := self.size):
            self._lines, self._painted_for = self._painter(*size), size
        shown = fit(self._lines[y] if y < len(self._lines) else "", size.width)
        return Strip(shown.render_segments(self.visual_style), size.width)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._painter(width, viewport.height))


def set_titles(widget: Widget, title: str, subtitle: str = "") -> None:
    for name, text in (("border_title", title), ("border_subtitle", subtitle)):
        # Setting one draws the whole widget again.
        if getattr(widget, name) != (content := line(text)).markup:
            setattr(widget, name, content)
