"""The first screen when no Maildir was found."""

import asyncio
import os
from functools import partial
from pathlib import Path
from typing import Final, Literal

from textual.app import ComposeResult
from textual.widgets import Button

from mailsort.errors import FAILURES, explained
from mailsort.importing.copying import Imported
from mailsort.importing.plan import ImportPlan, plan_import, plan_lines, result_lines, run_import
from mailsort.importing.starter import default_root, starter_configuration, starter_steps
from mailsort.mailbox.opening import Mailbox, remember_maildir
from mailsort.mailbox.ways_in import is_importable
from mailsort.tui import keys, lifetime
from mailsort.tui.base import BaseApp
from mailsort.tui.widgets.dialogs import Confirmation, Dialog, Notice, Text
from mailsort.tui.widgets.field import Field
from mailsort.tui.widgets.job import Job

DEMO: Final = "demo"
WayIn = Mailbox | Literal["demo"] | list[str]
"""A list is an mbsync configuration with its steps, to be printed where the user can copy it."""
_WAYS = [
    "  The path of a Maildir, to open it.",
    "  The path of an mbox, Takeout or Thunderbird profile, to import.",
    "  Your mail address, to fetch an IMAP account with mbsync.",
]


class Welcome(Dialog[WayIn]):
    AUTO_FOCUS = "Field"
    BINDINGS = keys.WELCOME

    def __init__(self, problem: str) -> None:
        super().__init__("Welcome to mailsort")
        self._problem, self._complaint, self._field = problem, Text(), Field("A path, or you@example.org")

    def content(self) -> ComposeResult:
        promise = "mailsort proposes folders for your mail, and moves nothing until you accept."
        yield Text([promise, "", f"{self._problem} Type one of these:", "", *_WAYS])
        yield from (self._field, self._complaint.add_class("complaint"))
        yield Button("Or try it on a sample mailbox", compact=True)

    def on_button_pressed(self) -> None:
        self.answer(DEMO)

    async def action_choose(self) -> None:
        if self.focused is not self._field:
            self.answer(DEMO)
        # A path that was dragged into the terminal comes in quotes.
        elif typed := self._field.value.strip().strip("'\""):
            try:
                way = await asyncio.to_thread(_way_in, typed)
            except FAILURES as error:
                self._complaint.set_lines([explained(error).message])
                return
            if isinstance(way, ImportPlan):
                await Confirmation("Copy this mail?", [*plan_lines(way), "The original is not changed."]).ask(
                    partial(self._import, way)
                )
            else:
                self.answer(way)

    async def _import(self, plan: ImportPlan, _: bool) -> None:
        async def report(imported: Imported) -> None:
            mailbox = await asyncio.to_thread(remember_maildir, plan.root)
            await self.app.push_screen(Notice("Done", result_lines(imported)), lambda _: self.answer(mailbox))

        await Job("Copying mail").start(partial(run_import, plan), report)


def _way_in(typed: str) -> WayIn | ImportPlan:
    path = Path(os.path.expanduser(typed))
    if "@" in typed and "/" not in typed and not path.exists():
        root = default_root()
        return [*starter_configuration(typed, root).splitlines(), "", *starter_steps(root)]
    try:
        return remember_maildir(path)
    except FAILURES:
        if not is_importable(path):
            raise
    return plan_import(path)


class WelcomeApp(BaseApp):
    def __init__(self, problem: str) -> None:
        super().__init__()
        self._problem = problem

    def on_mount(self) -> None:
        self.push_screen(Welcome(self._problem), self.exit)


def ask_for_mail(problem: str) -> WayIn | None:
    """None if the user quits."""
    return lifetime.run(WelcomeApp(problem))
