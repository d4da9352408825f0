"""The first screen when no Maildir was found."""

import asyncio
from pathlib import Path
from typing import Final, Literal

from textual.app import ComposeResult
from textual.widgets import Button

from mailsort.errors import FAILURES, explained
from mailsort.mailbox.opening import Mailbox, remember_maildir
from mailsort.tui import keys
from mailsort.tui.base import BaseApp
from mailsort.tui.widgets.dialogs import Dialog, Text
from mailsort.tui.widgets.field import Field

DEMO: Final = "demo"


class Welcome(Dialog[Mailbox | Literal["demo"]]):
    AUTO_FOCUS = "Input"
    BINDINGS = keys.WELCOME

    def __init__(self, problem: str) -> None:
        super().__init__("Welcome to mailsort")
        self._problem, self._complaint, self._path = problem, Text(), Field("~/path/to/Maildir")

    def content(self) -> ComposeResult:
        promise = "mailsort proposes folders for your mail, and moves nothing until you accept."
        yield Text([promise, "", f"{self._problem} Where is yours?"])
        yield self._path
        yield self._complaint.add_class("complaint")
        yield Button("Or try it on a sample mailbox", compact=True)

    async def action_choose(self) -> None:
        if self.focused is not self._path:
            self.answer(DEMO)
        # A path that was dragged into the terminal comes in quotes.
        elif typed := self._path.value.strip().strip("'\""):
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
