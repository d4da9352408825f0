"""The review screen's keys, and what the help says about its marks."""

from textual.binding import BindingType

from mailsort.tui.hints import Hint
from mailsort.tui.widgets import key

BINDINGS: list[BindingType] = [
    key("a", "accept", "Accept", "Show what would move, and ask"),
    key("A", "accept(True)", "Accept one folder", "Accept the selected folder alone, after asking"),
    key("r", "rename", "Rename", "Rename the folder. 1, 2 and 3 take a suggested name at once"),
    key(
        "m",
        "move",
        "Merge or move",
        "Merge the folder into another, or move a message, thread, sender or search result",
    ),
    key("s", "split", "Split", "Split the folder in two"),
    key("x", "reject", "Reject", "Leave the folder's mail, or the message's thread, where it is"),
    key("b", "bin", "To the bin", "Send the message's thread to the bin"),
    key("minus", "fewer", "Fewer folders", "Join the two most alike of the folders that you have not edited"),
    key(
        "plus,equals_sign",
        "more",
        "More folders",
        "Split the loosest of the folders that you have not edited",
    ),
    key("left_square_bracket", "looser", "Less strict", "File more mail, with less certainty"),
    key("right_square_bracket", "stricter", "Stricter", "Send more of the doubtful mail to the bin"),
    key("u,ctrl+z", "undo", "Undo", "Undo the last edit"),
    key("U,ctrl+r", "redo", "Redo", "Redo the last edit that was undone"),
    key("slash", "search", "Search", "Search the mail of all folders as you type"),
    key("o", "order", "Order", "List the most typical, least certain or newest mail first"),
    key("enter", "open", "Open", "Go to the folder's messages, or read the message in full"),
    key("escape", "back", "Back", "End the search, leave the messages, or go to the home screen"),
    key("left,h", "to_folders"),
    key("right,l", "to_messages"),
    key("tab,shift+tab", "to_other"),
    *(key(str(number), f"suggestion({number})") for number in (1, 2, 3)),
]
LEGEND = {
    "cohesion": "Also coh. How alike a folder's messages are. A low figure suggests a split",
    "bits": "How much a term tells about being in the folder (mutual information)",
    "strictness": "The certainty that a message needs to be filed. The plot shows the bin at each setting",
    "votes": "The folder that each member of the ensemble chose",
    "+12": "A folder that exists already gains this mail",
    "*": "Edited or placed by you",
    "●  !": "Unread, and flagged. Flagged mail never moves",
}

_ACCEPT, _UNDO, _SEARCH = (
    Hint("a", "Accept", "accept"),
    Hint("u", "Undo", "undo"),
    Hint("/", "Search", "search"),
)
ON_FOLDERS = [
    _ACCEPT,
    Hint("r", "Rename", "rename"),
    Hint("m", "Merge", "move"),
    Hint("s", "Split", "split"),
    Hint("x", "Reject", "reject"),
    _UNDO,
    _SEARCH,
    Hint("-", "Fewer", "fewer"),
    Hint("+", "More", "more"),
    Hint("tab", "Messages", "to_messages"),
    Hint("esc", "Home", "back"),
]
ON_MESSAGES = [
    _ACCEPT,
    Hint("m", "Move", "move"),
    Hint("b", "Bin", "bin"),
    Hint("x", "Leave", "reject"),
    _UNDO,
    _SEARCH,
    Hint("esc", "Back", "back"),
    Hint("enter", "Read", "open"),
    Hint("o", "Order", "order"),
]
ON_SEARCH = [Hint("enter", "Go to the results", "to_other"), Hint("esc", "Cancel", "back")]
