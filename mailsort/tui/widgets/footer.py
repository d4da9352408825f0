"""The line of keys at the foot of a screen or dialog."""

from typing import Any

from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Footer


class KeyFooter(Footer):
    """Built again only when its keys change. Textual does so at every change of focus, in 50 ms."""

    def __init__(self) -> None:
        super().__init__(show_command_palette=False)
        self._shown: list[Binding] = []

    def bindings_changed(self, screen: Screen[Any]) -> None:
        shown = [each.binding for each in screen.active_bindings.values() if each.binding.show]
        if shown != self._shown and screen.app.app_focus:
            self._shown = shown
            super().bindings_changed(screen)
