"""The two themes."""

from textual.theme import Theme

DARK = Theme(
    name="mailsort-dark",
    primary="#7aa7f7",
    secondary="#b79cf2",
    accent="#f2b866",
    success="#7fd1a0",
    warning="#f2b866",
    error="#f2808f",
    foreground="#d7dcec",
    background="#14171f",
    surface="#1c202c",
    panel="#262b3b",
)
LIGHT = Theme(
    name="mailsort-light",
    primary="#2456b8",
    secondary="#7040b8",
    accent="#a15c00",
    success="#1a7345",
    warning="#a15c00",
    error="#bd2740",
    foreground="#22262f",
    background="#fbfaf7",
    surface="#f0eee8",
    panel="#e2e0d8",
    dark=False,
)
COLOURLESS = "ansi-dark"
"""Under NO_COLOR, Textual draws this one in the terminal's own two colours."""
