"""Every key binding, by the part of the UI that has it. The config's `keys` table remaps them by id."""

import difflib
from collections.abc import Mapping
from typing import cast

from textual.binding import Binding, BindingType
from textual.keys import Keys, format_key, key_to_character

from mailsort.errors import MailsortError

Table = list[BindingType]


def key(id: str, keys: str, label: str = "", help: str = "", *, do: str = "", show: bool = False) -> Binding:
    """Runs the action that is named like the id, or else `do`. Without an id it cannot be remapped."""
    # Priority makes each key take effect before the next is read, however fast they are typed.
    return Binding(keys, do or id, label, show, priority=True, tooltip=help, id=id or None)


APP: Table = [key("", "ctrl+c", do="quit")]
ROWS: Table = [
    key("down", "down,j", "", "Move, also with j and k. g and G go to the ends", do="step(1)"),
    key("up", "up,k", do="step(-1)"),
    key("page_down", "pagedown,ctrl+f", do="page(1)"),
    key("page_up", "pageup,ctrl+b", do="page(-1)"),
    key("half_page_down", "ctrl+d", do="page(0.5)"),
    key("half_page_up", "ctrl+u", do="page(-0.5)"),
    key("first", "home,g", do="go(0)"),
    key("last", "end,G", do="go(-1)"),
]
_PAGE: Table = [
    key("theme", "t", "Light or dark", "Switch between the light and dark themes", do="app.toggle_theme"),
    key("commands", "colon", "Commands", "Find a command or a theme by name", do="app.command_palette"),
    key("help", "question_mark,f1", "Help", "List the keys", show=True),
    key("quit", "q", "Quit", "Quit. Your edits are kept as a draft", do="app.quit", show=True),
]
HOME: Table = [
    key("open", "enter", "Open", "Propose subfolders, or show a run or filing in full", show=True),
    key("finish", "f", "Finish the plan", "Go on with a plan that was stopped or waits", show=True),
    key("undo", "u", "Undo", "Take back the selected run or filing, after asking", show=True),
    key("left", "left,h", do="app.focus('tree')"),
    key("right", "right,l", do="app.focus('activity')"),
    *_PAGE,
]
REVIEW: Table = [
    key("accept", "a", "Accept", "Show what would move, and ask", show=True),
    key("accept_folder", "A", "Accept one folder", "Accept this folder alone", do="accept(True)"),
    key("fewer", "minus", "Fewer folders", "Join the two most alike of the unedited folders"),
    key("more", "plus,equals_sign", "More folders", "Split the loosest of the unedited folders"),
    key("looser", "left_square_bracket", "Less strict", "File more mail, with less certainty"),
    key("stricter", "right_square_bracket", "Stricter", "Send more of the doubtful mail to the bin"),
    key("undo", "u,ctrl+z", "Undo", "Undo the last edit", show=True),
    key("redo", "U,ctrl+r", "Redo", "Redo the last edit that was undone"),
    key("search", "slash", "Search", "Search the mail of all folders as you type", show=True),
    key("order", "o", "Order", "List the most typical, least certain or newest mail first"),
    key("open", "enter", "Open", "Go to the folder's messages, or read the message in full"),
    key("back", "escape", "Back", "End the search, leave the messages, or go to the home screen"),
    key("left", "left,h", do="to_folders"),
    key("right", "right,l", do="to_messages"),
    key("other_pane", "tab,shift+tab", "Other list", "Go to the other list"),
    *(key(f"choice_{number}", str(number), do=f"suggestion({number})") for number in (1, 2, 3)),
    *_PAGE,
]
FOLDERS: Table = [
    key("rename", "r", "Rename", "Rename the folder. 1, 2 and 3 take a suggested name", show=True),
    key("move", "m", "Merge", "Merge the folder into another", show=True),
    key("split", "s", "Split", "Split the folder in two", show=True),
    key("leave", "x", "Reject", "Leave the folder's mail where it is", show=True),
]
MESSAGES: Table = [
    key("move", "m", "Move", "Move the message, its thread, its sender or the results", show=True),
    key("miscellaneous", "b", "Bin", "Send the thread to the bin", show=True),
    key("leave", "x", "Leave", "Leave the thread where it is", show=True),
]

_SCROLLING: Table = [
    key("down", "down,j", do="scroll(1)"),
    key("up", "up,k", do="scroll(-1)"),
    key("page_down", "pagedown,ctrl+f,ctrl+d", do="scroll(10)"),
    key("page_up", "pageup,ctrl+b,ctrl+u", do="scroll(-10)"),
]
_YES_OR_NO: Table = [
    key("", "y", do="yes"),
    key("", "n,escape,q", do="cancel"),
    key("", "left,right,h,l", do="app.focus_next"),
]
CONFIRMATION: Table = [*_SCROLLING, *_YES_OR_NO]
NOTICE: Table = [
    *_SCROLLING,
    key("", "enter,escape,q", "Close", do="cancel", show=True),
    key("undo", "u", "Undo", show=True),
]
READER: Table = [
    key("", "escape,enter,q,question_mark", "Close", do="cancel", show=True),
    key("", "space", "Scroll", do="scroll(10)", show=True),
    *_SCROLLING,
]
JOB: Table = [*_SCROLLING, key("", "escape,q", "Stop", do="stop", show=True)]
PICKER: Table = [
    key("", "enter", "Choose", do="choose", show=True),
    key("", "down,ctrl+n", do="step(1)"),
    key("", "up", do="step(-1)"),
    key("", "tab", "Which mail", do="turn(1)", show=True),
    key("", "shift+tab", do="turn(-1)"),
    key("", "escape", "Cancel", do="cancel", show=True),
]
ACCEPT: Table = [
    *_YES_OR_NO,
    key("down", "down,j", do="step(1)"),
    key("up", "up,k", do="step(-1)"),
    key("", "space", "Tick or untick", do="tick", show=True),
    key("", "a", "All or none", do="tick_all", show=True),
    *_SCROLLING[2:],
]
WELCOME: Table = [
    key("", "enter", "Choose", do="choose", show=True),
    key("", "tab,down", "Next", do="app.focus_next", show=True),
    key("", "up", do="app.focus_previous"),
    key("", "escape", "Quit", do="app.quit", show=True),
]

_TOGETHER = [ROWS + HOME, ROWS + REVIEW + FOLDERS, ROWS + REVIEW + MESSAGES]
"""The bindings that are in force at the same time."""
_NAMED = {each.value for each in Keys}


def checked(keymap: Mapping[str, str]) -> Mapping[str, str]:
    """The config's `keys`, if every id and key exists and no key has two uses on one screen."""
    tables = cast(list[list[Binding]], _TOGETHER)
    ids = {binding.id for table in tables for binding in table if binding.id}
    for id, keys in keymap.items():
        if id not in ids:
            close = "".join(f" Did you mean `{each}`?" for each in difflib.get_close_matches(id, ids, 1))
            raise _refusal(f"there is no action `{id}`.{close}", f"The actions are {', '.join(sorted(ids))}.")
        for name in map(str.strip, keys.split(",")):
            if not _is_key(name):
                advice = 'Write a character, or a name such as "f2", "comma" or "ctrl+s", in lower case.'
                raise _refusal(f"`{id}` has {name!r}, which is not a key.", advice)
    for table in tables:
        uses: dict[str, str | None] = {}
        for each in Binding.make_bindings(one.with_key(keymap.get(one.id or "", one.key)) for one in table):
            if (other := uses.setdefault(each.key, each.id)) != each.id:
                clash = f"{format_key(each.key)} is both `{other}` and `{each.id}`."
                raise _refusal(clash, "Give one of them another key.")
    return keymap


def _is_key(name: str) -> bool:
    *modifiers, base = name.split("+") if len(name) > 1 else [name]
    known = base in _NAMED or (base in (base.lower(), base[:1]) and key_to_character(base) is not None)
    return name == "+" or (known and set(modifiers) <= {"ctrl", "alt", "shift", "super"})


def _refusal(problem: str, advice: str) -> MailsortError:
    return MailsortError(f"In the `keys` table of the config file, {problem}", advice)
