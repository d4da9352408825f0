"""The two themes, and the text styles that any theme gives to the roles of `lines`."""

from functools import cache

from rich.style import Style
from textual.app import App
from textual.color import Color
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
_COLOURS = ("primary", "secondary", "accent", "success", "error")


def styles_of(app: App[object]) -> dict[str, Style]:
    variables = app.theme_variables
    return _styles(*(variables[name] for name in ("foreground", "background", *_COLOURS)))


@cache
def _styles(*colours: str) -> dict[str, Style]:
    ink, paper, *others = map(Color.parse, colours)
    styles = {name: Style(color=colour.rich_color) for name, colour in zip(_COLOURS, others, strict=True)}
    styles |= {"": Style(), "strong": Style(bold=True), "key": styles["accent"] + Style(bold=True)}
    styles["title"] = styles["primary"] + Style(bold=True)
    if ink.ansi is not None:
        # The terminal's colours are unknown, so they cannot be mixed.
        dim = Style(dim=True)
        return styles | {"muted": dim, "faint": dim, "cursor": Style(reverse=True), "resting": Style()}
    return styles | {
        "muted": Style(color=paper.blend(ink, 0.64).rich_color),
        "faint": Style(color=paper.blend(ink, 0.3).rich_color),
        "cursor": Style(bgcolor=paper.blend(others[0], 0.24).rich_color),
        "resting": Style(bgcolor=paper.blend(ink, 0.08).rich_color),
    }
