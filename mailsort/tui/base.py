"""What every app of mailsort has: the stylesheet, the themes, the palette, and keys that keep their order."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from textual import events
from textual.app import App, SystemCommand
from textual.await_complete import AwaitComplete
from textual.binding import Binding
from textual.command import CommandPalette
from textual.screen import Screen

from mailsort import locations
from mailsort.tui import keys
from mailsort.tui.driver import TerminalDriver
from mailsort.tui.themes import COLOURLESS, DARK, LIGHT
from mailsort.tui.widgets.dialogs import reporting
from mailsort.tui.widgets.field import Field
from mailsort.tui.widgets.page import Page


class _Palette(CommandPalette):
    def dismiss(self, result: None = None) -> AwaitComplete:
        # Otherwise a second Enter that comes quickly closes the screen beneath as well.
        return super().dismiss(result) if self.app.screen is self else AwaitComplete()


class BaseApp(App[Any]):
    CSS_PATH = "app.tcss"
    TITLE = "mailsort"
    ALLOW_SELECT = False
    BINDINGS = keys.APP

    def __init__(self) -> None:
        # Without it, NO_COLOR turns the terminal's own two colours into black on black.
        super().__init__(TerminalDriver, ansi_color=True if "NO_COLOR" in os.environ else None)
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        chosen = ""
        with suppress(OSError, ValueError):
            chosen = locations.theme_file().read_text(encoding="utf-8")
        self.theme = COLOURLESS if self.no_color else chosen if chosen in self.available_themes else DARK.name

    def on_mount(self) -> None:
        self.watch(self, "theme", self._remember_theme, init=False)

    async def on_event(self, event: events.Event) -> None:
        # Textual would queue a letter for the field, where a later Enter overtakes it.
        if isinstance(event, events.Key) and event.is_printable and isinstance(self.focused, Field):
            self.focused.enter(event.character or "")
        else:
            await super().on_event(event)

    async def run_action(self, *arguments: Any, **options: Any) -> bool:
        """Whatever a key does, a failure is a notice and not a crash."""
        with reporting(self):
            return await super().run_action(*arguments, **options)
        return True

    def get_key_display(self, binding: Binding) -> str:
        return keys.spelt(binding.key)

    def action_toggle_theme(self) -> None:
        if not self.no_color:
            self.theme = LIGHT.name if self.current_theme.dark else DARK.name

    def action_command_palette(self) -> None:
        if isinstance(self.screen, Page):
            self.push_screen(_Palette(id="--command-palette"))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        if isinstance(screen, Page):
            for node, each, *_ in screen.commands():
                if each.description and each.id != "commands":
                    yield SystemCommand(
                        each.description, each.tooltip, partial(self.run_action, each.action, node)
                    )
        yield SystemCommand("Theme", "Choose among all themes", self.action_change_theme)

    def _remember_theme(self, name: str) -> None:
        # Not worth a complaint: the theme then lasts until the app closes.
        with suppress(OSError):
            locations.theme_file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            locations.theme_file().write_text(name, encoding="utf-8")
