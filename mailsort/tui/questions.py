"""The screen that asks where one message belongs. Teaching and the rest of the inbox both use it."""

from collections.abc import Callable, Sequence
from typing import Any

from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content

from mailsort.tui import keys
from mailsort.tui.widgets.canvas import Canvas, set_titles
from mailsort.tui.widgets.page import Page
from mailsort.tui.widgets.picker import Choice, Menu, Picker
from mailsort.tui.widgets.reading import ShownMessage
from mailsort.tui.widgets.rows import Rows
from mailsort.tui.widgets.text import KEY, MUTED, apart, line, paragraph, shortened


class QuestionScreen(Page[None]):
    """Subclasses supply the questions, and act on the answers."""

    def __init__(self, side: Rows, guesses: int) -> None:
        """`side` is shown on the left. There is room for so many `guesses`."""
        super().__init__()
        side.can_focus = False
        self._side, self._message, self._choices = side.add_class("side"), Canvas("asked"), Canvas("guesses")
        self._choices.styles.height = guesses + 3
        self.shown: ShownMessage | None = None
        self._guesses: Sequence[Choice[Any]] = ()
        self._scrolled = 0

    def compose(self) -> ComposeResult:
        yield self.heading
        yield Horizontal(self._side, Vertical(self._message, self._choices))
        yield from (self.news, self.footer)

    def menu(self) -> Callable[[str], Menu[Any]]:
        """All the folders, or a new one."""
        raise NotImplementedError

    async def answer(self, target: Any) -> None:
        """`target` is the value of a choice."""
        raise NotImplementedError

    def ask(self, shown: ShownMessage, guesses: Sequence[Choice[Any]], inbox: str, score: str = "") -> None:
        self.shown, self._guesses, self._scrolled = shown, guesses, 0
        self._message.paint(shown.excerpt)
        self._choices.paint(lambda width, height: _choice_lines(guesses, inbox, width, height))
        set_titles(self._choices, "Where does it belong?", score)

    def finish(self, text: str) -> None:
        """Nothing is left to ask."""
        self.shown, self._guesses = None, ()
        self._message.paint(
            lambda width, _: paragraph(f"{text} {keys.named('back')} goes back.", width, "$success")
        )
        self._choices.paint(lambda *_: [])
        set_titles(self._choices, "")

    async def action_choose(self, number: int) -> None:
        for guess in self._guesses[number - 1 : number]:
            await self.answer(guess.value)

    async def action_move(self) -> None:
        if self.shown:
            await Picker("Send to", "Find a folder, or name a new one", self.menu()).ask(self.answer)

    def action_scroll(self, lines: int) -> None:
        if shown := self.shown:
            (width, height), wanted = self._message.size, max(self._scrolled + lines, 0)
            if lines < 0 or len(shown.excerpt(width, height, wanted)) > height - lines:
                self._scrolled = wanted
            self._message.paint(lambda width, height: shown.excerpt(width, height, self._scrolled))


def _choice_lines(guesses: Sequence[Choice[Any]], inbox: str, width: int, height: int) -> list[Content]:
    def offer(id: str, text: str, action: str) -> Content:
        return line((f"{keys.named(id)} ", KEY), text).stylize(f"@click=screen.{action or id}")

    lines = [
        apart(
            offer(f"choice_{number}", shortened(name, width - len(note) - 3), f"choose({number})"),
            (note, MUTED),
            width,
        )
        for number, (name, note, _) in enumerate(guesses, 1)
    ]
    others = [
        offer("move", "Other or new", ""),
        offer("leave", f"Leave in {shortened(inbox, 12)}", ""),
        offer("skip", "Skip", ""),
    ]
    return [*lines, *(line() for _ in range(height - len(lines) - 1)), Content("  ").join(others)]
