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
_BACK = key("back", "escape", "Back", "Go back", show=True)
_SELECT = key("select", "space", "Select", "Tick the row. The next edit is for all that are ticked")
HOME: Table = [
    key("open", "enter", "Propose folders", "Propose subfolders, or show a run or filing in full", show=True),
    key("questions", "i", "File the rest", "File what the watcher left in the inbox, a key each", show=True),
    key("rules", "R", "Rules", "List the rules, and make one from a message", show=True),
    key("finish", "f", "Finish", "Go on with a plan that was stopped or waits", show=True),
    key("undo", "u", "Undo", "Take back the selected run or filing, after asking", show=True),
    key("left", "left,h", do="app.focus('tree')"),
    key("right", "right,l", do="app.focus('activity')"),
    key("other_pane", "tab,shift+tab", "Other list", "Go to the other list", do="app.focus_next"),
    *_PAGE,
]
OWN_FOLDERS: Table = [
    key("rename", "r", "Rename", "Rename the folder. A / in the name moves it"),
    key("nest", "p", "Put under", "Move the folder, with its subfolders, under another"),
    key("move", "m", "Merge", "Move the folder's mail and subfolders into another"),
    key("dissolve", "d", "Dissolve", "Propose where a junk drawer's mail goes in the rest of the tree"),
    key("filing", "o", "Filing on/off", "Switch the filing of new mail into the folder on or off"),
    key("select", "space", "Select", "Tick several folders, to propose for them together"),
    key("back", "escape", do="unselect"),
    key("search", "slash", "Find", "Jump to a folder by its name"),
]
_CHOICES: Table = [key(f"choice_{number}", str(number), do=f"choose({number})") for number in range(1, 6)]
_REDO = key("redo", "U,ctrl+r", "Redo", "Redo the last edit that was undone")
_UNSPREAD = key("unspread", "w", "Take back", "Take back the mail that followed your last edit or answer")
REVIEW: Table = [
    key("questions", "i", "Teach", "Answer a few questions, each of which reshapes the tree", show=True),
    key("accept", "a", "Accept", "Show what would move, and ask", show=True),
    key("accept_folder", "A", "Accept some", "Accept the selected folders alone", do="accept(True)"),
    key("undo", "u,ctrl+z", "Undo", "Undo the last edit", show=True),
    _REDO,
    _UNSPREAD,
    key("search", "slash", "Search", "Search the mail of all folders as you type", show=True),
    key("jump", "f", "Find", "Jump to a folder by its name"),
    key("fewer", "minus", "Fewer folders", "Join the two most alike of the unedited folders"),
    key("more", "plus,equals_sign", "More folders", "Split the loosest of the unedited folders"),
    key("looser", "left_square_bracket", "Less strict", "File more mail, with less certainty"),
    key("stricter", "right_square_bracket", "Stricter", "Send more of the doubtful mail to miscellaneous"),
    key("order", "o", "Order", "List the most typical, least certain or newest mail first"),
    key("open", "enter", "Open", "Go to the folder's messages, or read the message in full"),
    key("back", "escape", "Back", "Untick, end the search, leave the messages, or go home"),
    key("left", "left,h", "", "Fold the folder, or go to its parent"),
    key("right", "right,l", "", "Unfold the folder, or go to its messages"),
    key("other_pane", "tab,shift+tab", "Other list", "Go to the other list"),
    *_CHOICES[:3],
    *_PAGE,
]
FOLDERS: Table = [
    key("rename", "r", "Rename", "Rename it. A / moves it, and 1, 2 and 3 take a suggested name", show=True),
    key("move", "m", "Merge", "Merge the folder into another", show=True),
    key("nest", "p", "Put under", "Move the folder under another, or to the top"),
    key("split", "s", "Split", "Split the folder in two"),
    key("recluster", "c", "Cluster", "Cluster the folder's mail again, into subfolders"),
    key("leave", "x", "Leave", "Leave this mail alone, where it is. Again: take that back", show=True),
    key("dissolve", "d", "Bad grouping", "Dissolve the folder, and regroup its mail. Again: take that back"),
    _SELECT,
    key("fold_all", "z", "Fold all", "Fold or unfold all folders"),
]
MESSAGES: Table = [
    key("move", "m", "Move", "Move the message, its thread, its sender's mail or the results", show=True),
    key("miscellaneous", "b", "To miscellaneous", "Send the thread to miscellaneous"),
    key("leave", "x", "Leave", "Leave the thread where it is", show=True),
    _SELECT,
]
_QUESTION: Table = [
    *_CHOICES,
    key("open", "enter", "First choice", "Take the first folder. The digits take any", do="choose(1)"),
    key("move", "m", "Other folder", "Find another folder, or name a new one"),
    key("leave", "x", "Leave", "Leave this message, and mail like it, where it is"),
    key("skip", "s,space", "Skip", "Ask about something else"),
    key("down", "down,j", "", "Scroll the message", do="scroll(3)"),
    key("up", "up,k", do="scroll(-3)"),
    key("undo", "u,ctrl+z", "Undo", "Take back the last answer", show=True),
]
TEACHING: Table = [
    *_QUESTION,
    key("miscellaneous", "b", "Miscellaneous", "It fits no folder", show=True),
    _REDO,
    _UNSPREAD,
    key("back", "escape", "Done", "Go back to the review", show=True),
    *_PAGE,
]
LEFTOVERS: Table = [
    *_QUESTION,
    key("rules", "R", "Make a rule", "Make a rule from this message", show=True),
    _BACK,
    *_PAGE,
]
RULES: Table = [
    key("new_rule", "n", "New rule", "Make a rule from a message", show=True),
    key("leave", "x", "Remove", "Remove the rule from the config file, after asking", do="remove", show=True),
    _BACK,
    *_PAGE,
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

_TOGETHER = cast(
    list[list[Binding]],
    [
        ROWS + HOME + OWN_FOLDERS,
        ROWS + REVIEW + FOLDERS,
        ROWS + REVIEW + MESSAGES,
        TEACHING,
        LEFTOVERS,
        ROWS + RULES,
    ],
)
"""The bindings that are in force at the same time."""
_NAMED = {each.value for each in Keys}
_DEFAULTS = {binding.id: binding.key for table in _TOGETHER for binding in table if binding.id}
_remapped: dict[str, str] = {}


def named(id: str) -> str:
    """The first key of an action, for a sentence that mentions it."""
    return spelt(_remapped.get(id, _DEFAULTS[id]).partition(",")[0].strip())


def spelt(key: str) -> str:
    return key if key == "enter" else format_key(key)


def remap(keymap: Mapping[str, str]) -> Mapping[str, str]:
    """Takes on the config's `keys`, if every id and key exists and no key has two uses on one screen."""
    ids = _DEFAULTS.keys()
    for id, keys in keymap.items():
        if id not in ids:
            close = "".join(f" Did you mean `{each}`?" for each in difflib.get_close_matches(id, ids, 1))
            raise _refusal(f"there is no action `{id}`.{close}", f"The actions are {', '.join(sorted(ids))}.")
        for name in map(str.strip, keys.split(",")):
            if not _is_key(name):
                advice = 'Write a character, or a name such as "f2", "comma" or "ctrl+s", in lower case.'
                raise _refusal(f"`{id}` has {name!r}, which is not a key.", advice)
    for table in _TOGETHER:
        uses: dict[str, str | None] = {}
        for each in Binding.make_bindings(one.with_key(keymap.get(one.id or "", one.key)) for one in table):
            if (other := uses.setdefault(each.key, each.id)) != each.id:
                clash = f"{format_key(each.key)} is both `{other}` and `{each.id}`."
                raise _refusal(clash, "Give one of them another key.")
    _remapped.clear()
    _remapped.update(keymap)
    return keymap


def _is_key(name: str) -> bool:
    *modifiers, base = name.split("+") if len(name) > 1 else [name]
    known = base in _NAMED or (base in (base.lower(), base[:1]) and key_to_character(base) is not None)
    return name == "+" or (known and set(modifiers) <= {"ctrl", "alt", "shift", "super"})


def _refusal(problem: str, advice: str) -> MailsortError:
    return MailsortError(f"In the `keys` table of the config file, {problem}", advice)
