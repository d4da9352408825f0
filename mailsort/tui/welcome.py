"""The first screen when no Maildir was found."""

import asyncio
from pathlib import Path
from typing import ClassVar, Final, Literal

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Button, Input

from mailsort.errors import FAILURES, explained
from mailsort.mailbox.opening import Mailbox, remember_maildir
from mailsort.tui.base import BaseApp
from mailsort.tui.dialogs import Dialog, Text
from mailsort.tui.hints import Hint
from mailsort.tui.widgets import field, key

DEMO: Final = "demo"


class Welcome(Dialog[Mailbox | Literal["demo"]]):
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("down", "app.focus_next"),
        key("up", "app.focus_previous"),
        key("escape", "app.quit"),
    ]

    def __init__(self, problem: str) -> None:
        hints = [
            Hint("enter", "Choose"),
            Hint("tab", "Next", "app.focus_next"),
            Hint("esc", "Quit", "app.quit"),
        ]
        super().__init__("Welcome to mailsort", hints)
        self._problem, self._complaint = problem, Text()

    def content(self) -> ComposeResult:
        promise = "mailsort proposes folders for your mail, and moves nothing until you accept."
        yield Text([promise, "", f"{self._problem} Where is yours?"])
        yield field("~/path/to/Maildir")
        yield self._complaint.add_class("complaint")
        yield Button("Or try it on a sample mailbox", compact=True)

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        # A path that was dragged into the terminal comes in quotes.
        if typed := event.value.strip().strip("'\""):
            try:
                self.answer(await asyncio.to_thread(remember_maildir, Path(typed)))
            except FAILURES as error:
                self._complaint.set_lines([explained(error).message])

    def on_button_pressed(self) -> None:
        self.answer(DEMO)


class WelcomeApp(BaseApp):
    def __init__(self, problem: str) -> None:
        super().__init__()
        self._problem = problem

    def on_mount(self) -> None:
        self.push_screen(Welcome(self._problem), self.exit)


def ask_for_maildir(problem: str) -> Mailbox | Literal["demo"] | None:
    """None if the user quits."""
    return WelcomeApp(problem).run()
