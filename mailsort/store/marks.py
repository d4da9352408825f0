"""The special-use marks that a server has given its folders."""

from collections.abc import Mapping
from sqlite3 import Connection


def set_special_use(state: Connection, uses: Mapping[str, str]) -> None:
    """Notes each folder's use, such as "trash". An empty one clears the folder's mark."""
    state.executemany("REPLACE INTO special_uses VALUES (?, ?)", uses.items())
    state.execute("DELETE FROM special_uses WHERE use = ''")


def special_uses(state: Connection) -> dict[str, str]:
    """The use of each marked folder."""
    return dict(state.execute("SELECT folder, use FROM special_uses"))
